"""Is this ink one digit, several, or none? A model with a "not a digit" output decides."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from digitlab.arrays import NOT_A_DIGIT, Array
from digitlab.ink.cut import halvings
from digitlab.ink.sample import Sample
from digitlab.ink.split import best_split, candidate_parts
from digitlab.models.model import Model

# The probability of "not a digit" that is too much, by the number of strokes. A model cannot see
# those, yet few digits take more than two and most doodles do.
REFUSE_ABOVE = (0.6, 0.6, 0.6, 0.25, 0.1)
WORST_SPLIT = -2.0  # below this score, a K is a K and not two digits
SURE = 0.9  # a cut through ink must leave digits this probable, since halves of anything can look like one
MOST_CUTS = 3
NARROWEST_PAIR, NARROWEST_PAIR_ALONE = 0.65, 1.0  # width over height; digits beside it make a pair likelier


class Judged(NamedTuple):
    sample: Sample
    outputs: Array

    @property
    def is_refused(self) -> bool:
        limit = REFUSE_ABOVE[min(self.sample.pen_strokes, len(REFUSE_ABOVE) - 1)]
        return bool(self.outputs[NOT_A_DIGIT] > limit) or self.sample.is_dots

    @property
    def confidence(self) -> float:
        """The probability of its likeliest digit."""
        return float(self.outputs[:NOT_A_DIGIT].max()) + 1e-9


def outputs_for(model: Model, samples: Sequence[Sample]) -> Array:
    return model.outputs(np.array([sample.input(model.side) for sample in samples]))


def judge(model: Model, samples: Sequence[Sample]) -> list[Judged]:
    return list(map(Judged, samples, outputs_for(model, samples))) if samples else []


def digits_in(whole: Judged, model: Model) -> list[Judged]:
    """The digits of a number from left to right, or none if the ink is better taken whole."""
    if whole.sample.grid is not None:
        return []
    row = [whole]
    if parts := candidate_parts(whole.sample.strokes):
        judged = judge(model, [Sample(part.strokes, traced=whole.sample.traced) for part in parts])
        score, split = best_split(parts, [math.log(each.confidence) for each in judged])
        row = [judged[n] for n in split]
        if not any(each.is_refused for each in row):
            if score > max(math.log(whole.confidence), WORST_SPLIT):
                return row
            row = [whole]
    # A pen lifts between digits that touch, but a picture keeps no trace of that.
    return _cut_apart(row, model) if whole.is_refused and not whole.sample.pen_strokes else []


def _cut_apart(row: list[Judged], model: Model) -> list[Judged]:
    """The row with each refused part cut in two, if that makes digits of them all."""
    if sum(each.is_refused for each in row) > MOST_CUTS:
        return []
    digits, narrowest = [], NARROWEST_PAIR if len(row) > 1 else NARROWEST_PAIR_ALONE
    for each in row:
        if not each.is_refused:
            digits.append(each)
            continue
        halves = judge(
            model,
            [Sample(half, traced=True) for cut in halvings(each.sample.strokes, narrowest) for half in cut],
        )
        best = max(zip(halves[::2], halves[1::2], strict=True), key=_least_sure, default=None)
        if best is None or _least_sure(best) < SURE:
            return []
        digits += best
    return digits


def _least_sure(pair: tuple[Judged, Judged]) -> float:
    both_ones = all(each.outputs.argmax() == 1 for each in pair)  # as any H, N or U is, once cut
    return 0 if both_ones else min(each.confidence for each in pair)
