"""What happens to the answers when the picture is moved, turned, thickened or noisy."""

import numpy as np

from digitlab.arrays import Array, Grey, Images
from digitlab.ink.distort import DISTORTIONS
from digitlab.models.model import Model


def distorted(images: Images) -> dict[str, list[Images]]:
    """For each distortion, the pictures at each of its amounts."""
    return {
        name: [np.rint(distortion.apply(images, amount)).astype(np.uint8) for amount in distortion.amounts]
        for name, distortion in DISTORTIONS.items()
    }


def accuracy_under_distortion(
    model: Model, series: dict[str, list[Images]], labels: Array
) -> dict[str, Array]:
    """The accuracy on each set of pictures that `distorted` made."""
    return {
        name: np.array([(model.predict(images) == labels).mean() for images in amounts])
        for name, amounts in series.items()
    }


def variations(picture: Grey, name: str) -> Images:
    """One picture at each amount of a distortion."""
    distortion = DISTORTIONS[name]
    return np.concatenate([distortion.apply(picture[None], amount) for amount in distortion.amounts])
