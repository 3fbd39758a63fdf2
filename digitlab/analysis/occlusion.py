"""Why this digit and not that one?"""

from collections.abc import Sequence

import cv2
import numpy as np

from digitlab.arrays import Array, Grey, Images
from digitlab.ink.sample import Sample
from digitlab.models.model import Model

PATCH = {28: 3, 8: 1}


def logit_margin(model: Model, images: Images, this: int, that: int) -> Array:
    """By how much the model prefers `this` to `that`, in its own units."""
    # Logits, since a probability near 0 or 1 hides every change.
    outputs = model.in_batches(model.estimator.logits, images)
    if model.card.output == "value":
        return np.abs(outputs[:, 0] - that) - np.abs(outputs[:, 0] - this)
    return outputs[:, this] - outputs[:, that]


def occlusion_map(model: Model, picture: Grey, average: Grey, this: int, that: int) -> Array:
    """Cover each patch with the average digit, and see how much of the logit margin is lost.

    Covering with the average, and not with blank paper, lets a gap count as evidence too.
    """
    side = model.side
    near = np.abs(np.arange(side)[:, None] - np.arange(side)) <= PATCH[side] // 2  # (centre, pixel)
    patches = (near[:, None, :, None] & near[None, :, None, :]).reshape(-1, side, side)
    covered = np.where(patches, average, picture)  # (side², side, side)
    changed = (covered != picture).any(axis=(1, 2))
    margins = logit_margin(model, np.concatenate((picture[None], covered[changed])), this, that)
    lost = np.zeros(side * side)
    lost[changed] = margins[0] - margins[1:]
    return lost.reshape(side, side)


def runner_up(models: Sequence[Model], sample: Sample, digit: int) -> int:
    """The other digit that the models, taken together, like best."""
    scores = np.sum([model.scores(sample.input(model.side))[0] for model in models], axis=0)
    scores[digit] = -np.inf
    return int(scores.argmax())


def nearest_rows(images: Images, picture: Grey, how_many: int) -> Array:
    """Rows of `images`, by the distance between their pixels and these."""
    wanted = picture.astype(np.uint8).reshape(1, -1)
    _, rows = cv2.batchDistance(
        wanted, images.reshape(len(images), -1), cv2.CV_32F, normType=cv2.NORM_L2SQR, K=how_many
    )
    return rows[0]
