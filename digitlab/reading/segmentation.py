"""From ink to its parts: digits, points, minus signs, and whatever cannot be read.

Every stroke ends up in a part. Scores are log probabilities.
"""

import math
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from digitlab.arrays import Array
from digitlab.ink.cut import halvings
from digitlab.ink.rows import Row, digit_height, find_rows
from digitlab.ink.sample import Sample
from digitlab.ink.split import SPECK, Candidate, best_split, split_row, split_score
from digitlab.ink.strokes import Box, bounds, boxes_of, form_a_chain, gaps_between, union
from digitlab.models.model import Model
from digitlab.reading.rejection import (
    MOST_STROKES,
    Prediction,
    is_rejected,
    is_rejected_among_digits,
    predict,
)

Kind = Literal["digit", "point", "minus", "unread", "stray"]

CONFIDENT = 0.9
WIDEST_BREAK = 0.12  # where faint ink fades in a picture, as a share of the ink's height
MANY_STROKES, MOST_OVERLAPS = 50, 2
TRIAL_STEP = 6  # rows
UNREAD_SCORE = -3.5
LOST_SPECK_COST = 2.0  # a digit's picture leaves out a dot beside it, which may be a decimal point
USUAL_STROKES, STROKE_COST = 3, 1.0
ROW_COST = 1.5
WORST_MARK, CLEAR_POINT = -3.0, -1.0
WORST_AVERAGE = -1.2  # for each digit; below this, a K is a K and not two digits
SPARE_STRAYS = 3  # more specks than digits, by over this many, make a drawing of dots
MOST_CUTS = 8
NARROWEST_PAIR, NARROWEST_PAIR_ALONE = 0.65, 1.0  # width over height; digits beside it make a pair likelier


class Part(NamedTuple):
    kind: Kind
    strokes: list[int]  # places in the sample's strokes
    box: Box
    row: int
    score: float = 0  # for what it is
    split: float = 0  # for its parting from the ink before it
    prediction: Prediction | None = None


def segment(whole: Prediction, model: Model) -> list[Part]:
    """The parts in reading order, or none if the ink is better taken whole: as one digit, or as none."""
    strokes = whole.sample.drawn or []
    may_be_joined = whole.sample.traced and is_rejected(whole)
    if not (1 if may_be_joined else 2) <= len(strokes) <= MOST_STROKES:
        return []
    boxes = boxes_of(strokes)
    slack = WIDEST_BREAK * bounds(strokes).height if whole.sample.traced else 0
    if (whole.confidence > CONFIDENT and form_a_chain(boxes, slack)) or not digit_height(boxes):
        return []
    if _is_scribble(boxes):
        return []
    parts = _read_rows(whole, boxes, model)
    if whole.sample.traced:  # a pen lifts between digits that touch, but a picture keeps no trace of that
        parts = _with_pairs_cut(parts, model)
    if len(parts) < 2 or not _is_writing(parts):
        return []
    if is_rejected(whole):
        return parts
    is_all_read = all(part.kind != "unread" for part in parts)
    return parts if is_all_read and _total_score(parts, digit_height(boxes)) > _digit_score(whole) else []


def _is_scribble(boxes: Array) -> bool:
    """Many strokes, and most of them on top of several others. Reading each would take long, for nothing."""
    if len(boxes) < MANY_STROKES:
        return False
    overlaps = (np.maximum(*gaps_between(boxes[:: len(boxes) // MANY_STROKES], boxes)) <= 0).sum(axis=1) - 1
    return bool(np.median(overlaps) > MOST_OVERLAPS)


def _read_rows(whole: Prediction, boxes: Array, model: Model) -> list[Part]:
    """Of many rows a few are read first, and the rest only if those are writing."""
    rows = find_rows(boxes)
    tried = range(TRIAL_STEP // 2, len(rows), TRIAL_STEP) if len(rows) >= 2 * TRIAL_STEP else ()
    read = {n: _read_row(whole, boxes, rows[n], n, model) for n in tried}
    if read and not _is_writing([part for parts in read.values() for part in parts]):
        return []
    return [
        part for n, row in enumerate(rows) for part in read.get(n) or _read_row(whole, boxes, row, n, model)
    ]


def _read_row(whole: Prediction, boxes: Array, row: Row, number: int, model: Model) -> list[Part]:
    drawn = whole.sample.drawn or []
    candidates, strays = split_row(drawn, boxes, row)
    samples = {
        place: Sample([drawn[n] for n in each.strokes], traced=whole.sample.traced)
        for place, each in enumerate(candidates)
        if each.box.height and len(each.strokes) < len(drawn)
        if each.as_digit > -math.inf or (whole.sample.traced and each.box.height > row.height / 2)
    }
    predictions = dict(zip(samples, predict(model, list(samples.values())), strict=True))
    options = [
        _likeliest(each, whole if len(each.strokes) == len(drawn) else predictions.get(place), number)
        for place, each in enumerate(candidates)
    ]
    parts = [options[place] for place in best_split(candidates, [each.score for each in options])]
    parts += [Part("stray", [n], Box(*boxes[n].tolist()), number) for n in strays]
    return [
        part._replace(kind="stray") if part.kind == "unread" and part.box.size < SPECK * row.height else part
        for part in parts
    ]


def _likeliest(candidate: Candidate, prediction: Prediction | None, row: int) -> Part:
    scores: dict[Kind, float] = {"unread": UNREAD_SCORE}
    if prediction and not is_rejected_among_digits(prediction):
        scores["digit"] = candidate.as_digit + _digit_score(prediction)
    if candidate.as_point > CLEAR_POINT:  # whatever the model says: to it, a comma is a 1
        scores.pop("digit", None)
    if candidate.as_point > WORST_MARK:
        scores["point"] = candidate.as_point
    if candidate.as_dash > WORST_MARK:
        scores["minus" if candidate.begins_number else "unread"] = candidate.as_dash
    kind = max(scores, key=lambda each: scores[each])
    return Part(kind, candidate.strokes, candidate.box, row, scores[kind], candidate.split, prediction)


def _digit_score(prediction: Prediction) -> float:
    lost_specks = len(prediction.sample.drawn or []) - len(prediction.sample.strokes)
    extra_strokes = max(0, prediction.sample.pen_strokes - USUAL_STROKES)
    return math.log(prediction.confidence) - LOST_SPECK_COST * lost_specks - STROKE_COST * extra_strokes


def _total_score(parts: list[Part], height: float) -> float:
    rows: dict[int, list[Box]] = {}
    for part in parts:
        if part.kind != "stray":
            rows.setdefault(part.row, []).append(part.box)
    gaps = [(below.top - above.bottom) / height for above, below in pairwise(map(union, rows.values()))]
    return sum(part.score + part.split for part in parts) + sum(split_score(gap) - ROW_COST for gap in gaps)


def _is_writing(parts: list[Part]) -> bool:
    """Mostly digits, and clear ones: pieces of any doodle can pass for a 1 or a 0."""
    kinds = [part.kind for part in parts]
    digits = kinds.count("digit")
    if digits <= kinds.count("unread") or kinds.count("stray") > digits + SPARE_STRAYS:
        return False
    if _amount(parts, "digit") <= _amount(parts, "unread"):
        return False
    read = [part for part in parts if part.kind not in ("unread", "stray")]
    if digits == 1 and any(
        is_rejected(part.prediction) for part in read if part.kind == "digit" and part.prediction
    ):
        return False
    return sum(part.score + min(part.split, 0) for part in read) > WORST_AVERAGE * digits


def _amount(parts: list[Part], kind: Kind) -> float:
    return sum(part.box.width + part.box.height for part in parts if part.kind == kind)


def _with_pairs_cut(parts: list[Part], model: Model) -> list[Part]:
    doubtful = [
        part
        for part in parts
        if part.prediction and part.kind in ("unread", "digit") and is_rejected(part.prediction)
    ]
    if len(doubtful) > max(MOST_CUTS, len(parts) // 4):
        return parts
    narrowest = NARROWEST_PAIR if len(parts) > 1 else NARROWEST_PAIR_ALONE
    halves = {id(part): _cut_in_two(part, narrowest, model) for part in doubtful}
    return [each for part in parts for each in halves.get(id(part)) or [part]]


def _cut_in_two(part: Part, narrowest: float, model: Model) -> list[Part]:
    """Its halves, if both are confident digits: halves of anything can look somewhat like one."""
    cuts = halvings(part.prediction.sample.strokes, narrowest) if part.prediction else ()
    halves = predict(model, [Sample(half, traced=True) for cut in cuts for half in cut])
    pair = max(zip(halves[::2], halves[1::2], strict=True), key=_least_confidence, default=None)
    if pair is None or _least_confidence(pair) < CONFIDENT:
        return []
    return [
        Part("digit", part.strokes, bounds(half.sample.strokes), part.row, _digit_score(half), split, half)
        for half, split in zip(pair, (part.split, 0), strict=True)
    ]


def _least_confidence(pair: tuple[Prediction, Prediction]) -> float:
    both_ones = all(half.digit == 1 for half in pair)  # as any H, N or U is, once cut
    return 0 if both_ones else min(half.confidence for half in pair)
