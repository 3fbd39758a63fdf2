"""Why this digit and not that one?"""

from collections.abc import Sequence

import numpy as np

from digitlab.arrays import FULL_INK, Array, Grey, Images
from digitlab.ink.sample import Sample
from digitlab.models.model import Model

PATCH = {28: 3, 8: 1}
FAINT = 0.04  # of full ink: a coarse map skips patches that covering changes by less, which is most paper


def logit_margin(model: Model, images: Images, this: int, that: int) -> Array:
    """By how much the model prefers `this` to `that`, in its own units."""
    # Logits, since a probability near 0 or 1 hides every change.
    outputs = model.in_batches(model.estimator.logits, images)
    if model.card.output == "value":
        return np.abs(outputs[:, 0] - that) - np.abs(outputs[:, 0] - this)
    return outputs[:, this] - outputs[:, that]


def occlusion_map(
    model: Model, picture: Grey, average: Grey, this: int, that: int, coarse: bool = False
) -> Array:
    """Cover each patch with the average digit, and see how much of the logit margin is lost.

    Covering with the average, and not with blank paper, lets a gap count as evidence too.
    There is a patch round every pixel or, if `coarse`, only as many as lie side by side.
    """
    side, reach = model.side, PATCH[model.side] // 2
    centres = np.arange(0, side, PATCH[side] if coarse else 1)
    distances = np.abs(centres[:, None] - np.arange(side))  # (centre, pixel), along one axis
    near = distances <= reach
    change = near @ np.abs(picture.astype(float) - average) @ near.T  # what covering does to each patch
    differs = change > (FAINT * FULL_INK[side] * PATCH[side] ** 2 if coarse else 0)
    rows, columns = np.nonzero(differs)
    covered = np.where(
        near[rows, :, None] & near[columns, None, :], average, picture
    )  # (patches, side, side)

    margins = logit_margin(model, np.concatenate((picture[None], covered)), this, that)
    lost = np.zeros(differs.shape)
    lost[rows, columns] = margins[0] - margins[1:]
    nearest_centre = distances.argmin(axis=0)
    return lost[np.ix_(nearest_centre, nearest_centre)]


def sway(model: Model, picture: Grey, occlusion: Array, this: int, that: int) -> float:
    """The most that one patch moves the margin, as a share of the margin."""
    margin = abs(float(logit_margin(model, picture[None], this, that)[0]))
    return float(abs(occlusion).max()) / max(margin, 1e-9)


def runner_up(models: Sequence[Model], sample: Sample, digit: int) -> int:
    """The other digit that the models, taken together, like best."""
    scores = np.sum([model.scores(sample.input(model.side))[0] for model in models], axis=0)
    scores[digit] = -np.inf
    return int(scores.argmax())
