"""Is this ink a digit at all? A model with a "not a digit" output has most of the say."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from digitlab.arrays import NOT_A_DIGIT, Array, Grey, Strokes
from digitlab.ink.sample import Sample
from digitlab.ink.strokes import bounds, boxes_of, form_a_chain
from digitlab.models.model import Model

# The probability of "not a digit" that is too much, by the number of strokes. A model cannot see
# those, yet few digits take more than two and most doodles do. A picture counts as none.
REJECT_ABOVE = (0.7, 0.65, 0.6, 0.15, 0.1)
LEAST_CONFIDENCE = 0.3  # among digits, where ink is most likely one too, and a `?` beats a guess
WIDEST_GAP = 0.6  # within one digit, as a share of its largest stroke
SPARE_STRAYS = 3  # more specks than digits, by over this many, make a drawing of dots
MOST_STROKES = 1000  # every pair of them is compared
LEAST_CORRELATION = 0.3  # between a pixel and the next: near 0 in noise, and near 0.7 in a digit
TINY = 1e-9  # keeps a logarithm finite


class Prediction(NamedTuple):
    """A model's outputs for some ink, taken as one digit."""

    sample: Sample
    outputs: Array

    @property
    def digit(self) -> int:
        return int(self.outputs[:NOT_A_DIGIT].argmax())

    @property
    def confidence(self) -> float:
        """The probability of its likeliest digit."""
        return float(self.outputs[:NOT_A_DIGIT].max()) + TINY

    @property
    def not_a_digit(self) -> float:
        return float(self.outputs[NOT_A_DIGIT])


def outputs_for(model: Model, samples: Sequence[Sample]) -> Array:
    return model.outputs(np.array([sample.input(model.side) for sample in samples]))


def predict(model: Model, samples: Sequence[Sample]) -> list[Prediction]:
    return list(map(Prediction, samples, outputs_for(model, samples), strict=True)) if samples else []


def is_rejected(prediction: Prediction) -> bool:
    """For ink that stands alone."""
    sample = prediction.sample
    if prediction.not_a_digit > REJECT_ABOVE[min(sample.pen_strokes, len(REJECT_ABOVE) - 1)]:
        return True
    if sample.grid is None:
        return len(sample.specks) > 1 + SPARE_STRAYS or _is_scattered(sample.strokes)
    return len(sample.grid) == 8 and _is_noise(sample.grid)


def is_rejected_among_digits(prediction: Prediction) -> bool:
    return prediction.confidence < LEAST_CONFIDENCE


def _is_scattered(strokes: Strokes) -> bool:
    """Taps of the pen, or shapes far apart. Shrunk to fit, they could pass for the scraps of some digit."""
    if len(strokes) == 1:
        return not bounds(strokes).size
    if len(strokes) > MOST_STROKES:
        return True
    boxes = boxes_of(strokes)
    largest = (boxes[:, 2:] - boxes[:, :2]).max()
    return not largest or not form_a_chain(boxes, WIDEST_GAP * largest)


def _is_noise(grid: Grey) -> bool:
    """Tracing makes strokes even of noise, so the model never sees that it was."""
    pixels = grid - grid.mean()
    return bool((pixels[1:] * pixels[:-1]).mean() <= LEAST_CORRELATION * pixels.var())
