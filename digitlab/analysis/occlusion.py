"""Why this digit and not that one?"""

from collections.abc import Sequence

import cv2
import numpy as np

from digitlab.arrays import Array, Grey, Images
from digitlab.data.shipped import average_digit, shipped
from digitlab.ink.sample import Sample
from digitlab.models.model import Model

PATCH = {28: 3, 8: 1}


def preference(model: Model, images: Images, this: int, that: int) -> Array:
    """How far the model leans to `this` over `that`, in its own units."""
    # Logits, since a probability near 0 or 1 hides every change.
    outputs = model.in_batches(model.estimator.logits, images)
    if model.card.output == "value":
        return np.abs(outputs[:, 0] - that) - np.abs(outputs[:, 0] - this)
    return outputs[:, this] - outputs[:, that]


def evidence(model: Model, picture: Grey, this: int, that: int) -> Array:
    """Occlusion: cover each patch with the average digit, and see how much preference is lost.

    Covering with the average, and not with blank paper, lets a gap count as evidence too.
    """
    side = model.side
    near = np.abs(np.arange(side)[:, None] - np.arange(side)) <= PATCH[side] // 2  # (centre, pixel)
    patches = (near[:, None, :, None] & near[None, :, None, :]).reshape(-1, side, side)
    covered = np.where(patches, average_digit(side), picture)  # (side², side, side)
    changed = (covered != picture).any(axis=(1, 2))
    leanings = preference(model, np.concatenate((picture[None], covered[changed])), this, that)
    lost = np.zeros(side * side)
    lost[changed] = leanings[0] - leanings[1:]
    return lost.reshape(side, side)


def runner_up(models: Sequence[Model], sample: Sample, digit: int) -> int:
    """The other digit that the models, taken together, like best."""
    liking = np.sum([model.scores(sample.input(model.side))[0] for model in models], axis=0)
    liking[digit] = -np.inf
    return int(liking.argmax())


def nearest_training_digits(picture: Grey, how_many: int) -> Array:
    """Rows of the training set, by the distance between their pixels and these."""
    images = shipped(len(picture), "train").images
    wanted = picture.astype(np.uint8).reshape(1, -1)
    _, rows = cv2.batchDistance(
        wanted, images.reshape(len(images), -1), cv2.CV_32F, normType=cv2.NORM_L2SQR, K=how_many
    )
    return rows[0]
