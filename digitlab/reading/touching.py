"""Digits that touch. A pen lifts between them, but a picture keeps no trace of that."""

from digitlab.ink.cut import halvings
from digitlab.ink.sample import Sample
from digitlab.ink.strokes import bounds
from digitlab.models.model import Model
from digitlab.reading.parts import Part, digit_score
from digitlab.reading.rejection import (
    Prediction,
    is_rejected,
    predict,
)

MOST_CUTS, CUT_SHARE = 8, 0.25  # parts to try: this many, or this share of a sheet's
NARROWEST_PAIR, NARROWEST_PAIR_ALONE = 0.65, 1.0  # width over height; digits beside it make a pair likelier
CLEAR_HALF = 0.9


def with_pairs_cut(parts: list[Part], model: Model) -> list[Part]:
    doubtful = [
        part
        for part in parts
        if part.prediction and part.kind in ("unread", "digit") and is_rejected(part.prediction)
    ]
    if len(doubtful) > max(MOST_CUTS, CUT_SHARE * len(parts)):
        return parts
    narrowest = NARROWEST_PAIR if len(parts) > 1 else NARROWEST_PAIR_ALONE
    halves = {id(part): _cut_in_two(part, narrowest, model) for part in doubtful}
    return [each for part in parts for each in halves.get(id(part)) or [part]]


def _cut_in_two(part: Part, narrowest: float, model: Model) -> list[Part]:
    """Its halves, if both are confident digits: halves of anything can look somewhat like one."""
    cuts = halvings(part.prediction.sample.strokes, narrowest) if part.prediction else ()
    halves = predict(model, [Sample(half, traced=True) for cut in cuts for half in cut])
    pair = max(zip(halves[::2], halves[1::2], strict=True), key=_least_confidence, default=None)
    if pair is None or _least_confidence(pair) < CLEAR_HALF:
        return []
    return [
        Part("digit", part.strokes, bounds(half.sample.strokes), digit_score(half), split, half, part.row)
        for half, split in zip(pair, (part.split, 0), strict=True)
    ]


def _least_confidence(pair: tuple[Prediction, Prediction]) -> float:
    both_ones = all(half.digit == 1 for half in pair)  # as any H, N or U is, once cut
    return 0 if both_ones else min(half.confidence for half in pair)
