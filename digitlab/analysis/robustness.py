"""What happens to the answers when the picture is moved, turned, thickened or noisy."""

from functools import lru_cache

import numpy as np

from digitlab.analysis.cache import remembered
from digitlab.arrays import Array, Grey, Images
from digitlab.data.shipped import common_test_set
from digitlab.ink.distort import DISTORTIONS
from digitlab.models.model import Model

PICTURES = 500


@remembered
def robustness(model: Model) -> dict[str, Array]:
    """For each distortion, the accuracy at each of its amounts."""
    labels = common_test_set(model.side).subsample(PICTURES).labels
    return {
        name: np.array([(model.predict(images) == labels).mean() for images in series])
        for name, series in _distorted_test_digits(model.side).items()
    }


def variations(picture: Grey, name: str) -> Images:
    """One picture at each amount of a distortion."""
    distortion = DISTORTIONS[name]
    return np.concatenate([distortion.apply(picture[None], amount) for amount in distortion.amounts])


@lru_cache(2)
def _distorted_test_digits(side: int) -> dict[str, list[Images]]:
    images = common_test_set(side).subsample(PICTURES).images
    return {
        name: [np.rint(distortion.apply(images, amount)).astype(np.uint8) for amount in distortion.amounts]
        for name, distortion in DISTORTIONS.items()
    }
