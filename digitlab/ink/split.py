"""Where a row of writing might be split. Geometry proposes parts, and a model scores each as a digit.

Scores are log probabilities, and lengths are in digit heights.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from digitlab.arrays import Array, Strokes
from digitlab.ink.marks import Neighbours, dash_score, point_score
from digitlab.ink.rows import TALL, Row
from digitlab.ink.strokes import Box, gaps_between, resampled, union

SPECK, SPECK_DISTANCE = 0.16, 0.12  # ink this small and this far from other ink is stray, or a point
WORST_POINT = -2.0
ISOLATION_DISTANCES, ISOLATION_SCORES = (0.04, 0.14), (-4.0, 1.5)
BAR_REACH = 0.3  # a long bar belongs to whatever is this near its left end
BANDS = 16  # a row is sliced into these, so that a gap can follow a slant or an overhang
POINTS_A_STROKE = 48
DEEPEST_OVERLAP, WIDEST_GAP = 0.3, 0.5  # beyond these, a split is impossible or no more certain
GAP_WEIGHT, SPLIT_COST = 7.0, 1.0  # strokes that just touch are more often one digit than two
BOX_SHARE = 0.4  # of a gap is measured between boxes, and the rest between the ink itself
LONGEST_OVERHANG = 0.4
WORD_GAP = 0.6  # a sign with this much room before it begins a new number
MOST_PIECES = 5  # in one part
LOOKAROUND = 6  # strokes on each side, in which to find a mark's neighbours
SHORTEST_DIGIT, SHORT_DIGIT, SHORT_PENALTY = 0.28, 0.65, 8.0
WIDEST_DIGIT, WIDEST_PART = 2.6, 1.7  # as a multiple of its own height, and of several pieces in the row's


class Candidate(NamedTuple):
    """A run of neighbouring strokes, and how well its size and place suit each thing that it might be."""

    start: int
    end: int
    strokes: list[int]
    box: Box
    split: float  # the score of the split to its left
    as_digit: float
    as_point: float
    as_dash: float
    begins_number: bool


def split_row(strokes: Strokes, boxes: Array, row: Row) -> tuple[list[Candidate], list[int]]:
    """The row's candidate parts from left to right, and the stray specks that are in none of them."""
    left, _, right, _ = boxes.T
    order = sorted(row.strokes, key=lambda n: min((left[n] + right[n]) / 2, left[n] + BAR_REACH * row.height))
    strays = [order[place] for place in _strays(boxes[order], row.height)]
    order = [n for n in order if n not in strays]
    if not order:
        return [], strays
    edges = [Box(*box) for box in boxes[order].tolist()]
    points = np.array([resampled(strokes[n], POINTS_A_STROKE) for n in order])  # (strokes, points, 2)
    gaps = _gaps(points, boxes[order], row.height)
    splits = {n: split_score(gap) for n, gap in enumerate(gaps.tolist(), 1) if gap > -DEEPEST_OVERLAP}
    stops = [0, *splits, len(order)]
    candidates = []
    for first, start in enumerate(stops[:-1]):
        for end in stops[first + 1 : first + 1 + MOST_PIECES]:
            box = union(edges[start:end])
            if end > stops[first + 1] and box.width > WIDEST_PART * max(row.height, box.height):
                break
            beside = _neighbours(edges, start, end, row.height)
            as_point = point_score(box, beside)
            if as_point > WORST_POINT:
                as_point += _isolation(points, start, end, row.height)
            split = splits.get(start, 0)
            if as_point > 0:  # it stands clear of other ink, so it may lie under a digit, as a comma does
                split = max(split, 0)
            scores = _digit_score(box, row.height), as_point, dash_score(box, beside), not beside.before
            candidates.append(Candidate(start, end, order[start:end], box, split, *scores))
            if splits.get(end, 0) >= split_score(WIDEST_GAP):
                break
    return candidates, strays


def split_score(gap: float) -> float:
    """A clear gap speaks for a split, and an overlap against it."""
    return GAP_WEIGHT * min(gap, WIDEST_GAP) - SPLIT_COST


def best_split(candidates: Sequence[Candidate], scores: Sequence[float]) -> list[int]:
    """The places of the candidates that cover the row with the best total, by Viterbi's algorithm."""
    best: dict[int, tuple[float, list[int]]] = {0: (0.0, [])}
    for n, (candidate, score) in enumerate(zip(candidates, scores, strict=True)):
        before, chosen = best[candidate.start]
        total = before + candidate.split + score
        if candidate.end not in best or total > best[candidate.end][0]:
            best[candidate.end] = total, [*chosen, n]
    return best[max(best)][1]


def _digit_score(box: Box, height: float) -> float:
    if box.height < SHORTEST_DIGIT * height or box.width > WIDEST_DIGIT * box.height:
        return -np.inf
    return -SHORT_PENALTY * max(0, SHORT_DIGIT - box.height / height)


def _strays(boxes: Array, height: float) -> list[int]:
    is_speck = (boxes[:, 2:] - boxes[:, :2]).max(axis=1) < SPECK * height
    if not is_speck.any():
        return []
    distances = np.maximum(*gaps_between(boxes, boxes[~is_speck])).min(axis=1, initial=np.inf)
    edges = [Box(*box) for box in boxes.tolist()]
    return [
        n
        for n in np.flatnonzero(is_speck & (distances > SPECK_DISTANCE * height)).tolist()
        if point_score(edges[n], _neighbours(edges, n, n + 1, height)) < WORST_POINT
    ]


def _neighbours(boxes: list[Box], start: int, end: int, height: float) -> Neighbours:
    before = _nearest_shape(boxes[max(0, start - LOOKAROUND) : start][::-1], height)
    after = _nearest_shape(boxes[end : end + LOOKAROUND], height)
    if before and after:
        room_before, room_after = boxes[start].left - before.right, after.left - boxes[end - 1].right
        if room_before > max(room_after, 0) + WORD_GAP * height:
            before = None
    return Neighbours(before, after, height)


def _nearest_shape(boxes: list[Box], height: float) -> Box | None:
    """The first tall stroke, with any that lie above or below it, as the two rings of an 8 do."""
    tall = [box for box in boxes if box.height >= TALL * height]
    if not tall:
        return None
    return union([box for box in tall if tall[0].left <= box.centre[0] <= tall[0].right])


def _isolation(points: Array, start: int, end: int, height: float) -> float:
    """A point stands clear of other ink. A dot on a stroke is where the pen came down."""
    nearby = np.concatenate((points[:start][-LOOKAROUND:], points[end:][:LOOKAROUND]))
    offsets = nearby - points[start:end].mean(axis=(0, 1))
    distance = float(np.linalg.norm(offsets, axis=2).min()) / height
    return float(np.interp(distance, ISOLATION_DISTANCES, ISOLATION_SCORES))


def _gaps(points: Array, boxes: Array, height: float) -> Array:
    """The clear distance between each stroke, with all before it, and all that come after."""
    x, y = points[..., 0], points[..., 1]  # (strokes, points)
    bands = ((y - y.min()) / (np.ptp(y) or 1) * (BANDS - 1)).round().astype(int)
    places = np.arange(len(points))[:, None], bands
    lefts, rights = np.full((len(points), BANDS), np.inf), np.full((len(points), BANDS), -np.inf)
    np.minimum.at(lefts, places, x)
    np.maximum.at(rights, places, x)
    between_boxes = _clearance(boxes[:, 0], boxes[:, 2])
    between_ink = _clearance(lefts, rights).min(axis=1)
    between_ink = np.where(np.isfinite(between_ink), between_ink, between_boxes)  # they share no band
    between_ink = np.minimum(between_ink, between_boxes + LONGEST_OVERHANG * height)
    return (BOX_SHARE * between_boxes + (1 - BOX_SHARE) * between_ink) / height


def _clearance(lefts: Array, rights: Array) -> Array:
    return np.minimum.accumulate(lefts[::-1])[::-1][1:] - np.maximum.accumulate(rights)[:-1]
