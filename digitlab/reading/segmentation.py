"""Is this ink one digit, or writing in several parts? Scores are log probabilities."""

from itertools import pairwise

import numpy as np

from digitlab.arrays import Array
from digitlab.ink.rows import digit_height, find_rows
from digitlab.ink.split import split_score
from digitlab.ink.strokes import Box, bounds, boxes_of, form_a_chain, gaps_between, union
from digitlab.models.model import Model
from digitlab.reading.parts import Kind, Part, digit_score, read_row
from digitlab.reading.rejection import (
    MOST_STROKES,
    SPARE_STRAYS,
    Prediction,
    is_rejected,
)
from digitlab.reading.touching import with_pairs_cut

CONFIDENT = 0.9
WIDEST_BREAK = 0.12  # where faint ink fades in a picture, as a share of the ink's height
MANY_STROKES, MOST_OVERLAPS = 50, 2
TRIAL_STEP = 6  # rows
NARROWEST_NUMBER = 0.6  # width over height
ONES_APART = -0.5  # the least score of a split in a number that is all 1s
ROW_COST = 1.8
WORST_AVERAGE = -1.2  # for each digit; below this, a K is a K and not two digits


def segment(whole: Prediction, model: Model) -> list[Part]:
    """The parts in reading order, or none if all the ink is one digit, or is refused."""
    parts = _as_writing(whole, model)
    if parts or not whole.sample.specks or is_rejected(whole):
        return parts
    drawn, specks = whole.sample.drawn or [], whole.sample.specks
    body = [n for n in range(len(drawn)) if n not in specks]
    digit = Part("digit", body, bounds(whole.sample.strokes), prediction=whole)
    return [digit, *(Part("stray", [n], bounds([drawn[n]])) for n in specks)]


def _as_writing(whole: Prediction, model: Model) -> list[Part]:
    """The parts, if they make writing and explain the ink better than one digit does."""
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
    if whole.sample.traced:
        parts = with_pairs_cut(parts, model)
    if len(parts) < 2 or not _is_writing(parts):
        return []
    if is_rejected(whole):
        return parts
    is_all_read = all(part.kind != "unread" for part in parts)
    return parts if is_all_read and _total_score(parts, digit_height(boxes)) > digit_score(whole) else []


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
    read = {n: read_row(whole, boxes, rows[n], model) for n in tried}
    if read and not _is_writing([part for parts in read.values() for part in parts]):
        return []
    parts: list[Part] = []
    line = -1  # of the text, in which a row of specks has none
    for n, row in enumerate(rows):
        in_row = read.get(n) or read_row(whole, boxes, row, model)
        line += any(part.kind != "stray" for part in in_row)
        parts += [part._replace(row=max(line, 0)) for part in in_row]
    return parts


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
    if digits == 1 and any(is_rejected(part.as_digit) for part in read if part.as_digit):
        return False
    if digits > 1 and _is_one_character(read):
        return False
    return sum(part.score + min(part.split, 0) for part in read) > WORST_AVERAGE * digits


def _is_one_character(parts: list[Part]) -> bool:
    """Strokes that nearly touch, and either take one character's room or are all 1s, as in a K or an H."""
    closest = min(part.split for part in parts)
    if all(part.as_digit and part.as_digit.digit == 1 for part in parts) and closest < ONES_APART:
        return True
    box = union([part.box for part in parts])
    return closest < 0 and box.width < NARROWEST_NUMBER * box.height and parts[-1].row == 0


def _amount(parts: list[Part], kind: Kind) -> float:
    return sum(part.box.width + part.box.height for part in parts if part.kind == kind)
