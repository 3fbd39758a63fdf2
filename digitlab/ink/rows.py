"""Which strokes lie on one line of writing, and which are stray specks."""

from typing import NamedTuple

import numpy as np

from digitlab.arrays import Array
from digitlab.ink.strokes import gaps_between, weighted_median

# Lengths are in digit heights.
TALL = 0.4  # shorter strokes are marks, or bits of digits, and join the row nearest to them
REACH = 0.45  # how far above or below a row its marks can be
SMALLEST_ROW = 0.5  # a row of smaller ink is still measured as if it were this tall
LEAST_OVERLAP = 0.1  # of neighbours on one row, as a share of the shorter
STACKED = 1.5  # two strokes, one above the other, that span more than this are not one digit
DROP_WEIGHT = 3  # a neighbour that is higher or lower counts as this much further off
ROW_GAP = 0.13  # rows are further apart than this, for most of their length
LINKS = 3  # neighbours to try on each side


class Row(NamedTuple):
    strokes: list[int]  # places in the list of all strokes
    height: float  # of its digits


def digit_height(boxes: Array) -> float:
    """The height of a typical digit among boxes (n, 4). Dots and dashes count for little."""
    heights = boxes[:, 3] - boxes[:, 1]
    return weighted_median(heights, heights)


def find_rows(boxes: Array) -> list[Row]:
    """Every stroke in one row, and the rows from top to bottom. Rows may slope and wander."""
    heights, middles = boxes[:, 3] - boxes[:, 1], (boxes[:, 3] + boxes[:, 1]) / 2
    height = digit_height(boxes)
    row_of, waiting = np.zeros(len(boxes), int), np.arange(len(boxes))
    while len(waiting):  # the largest writing first
        size = digit_height(boxes[waiting])
        is_tall = heights[waiting] >= TALL * size
        tall, short = waiting[is_tall], waiting[~is_tall]
        row_of[tall] = tall[_linked(boxes[tall], size)]  # a row goes by the number of one of its strokes
        nearest, is_near = _nearest(boxes[short], boxes[tall], size)
        row_of[short] = row_of[tall[nearest]]
        waiting = short[~is_near]
    _join_rows_that_touch(row_of, boxes, height)
    rows = [np.flatnonzero(row_of == row) for row in np.unique(row_of)]
    rows.sort(key=lambda row: middles[row].mean())
    return [Row(row.tolist(), max(digit_height(boxes[row]), SMALLEST_ROW * height)) for row in rows]


def _linked(boxes: Array, height: float) -> Array:
    """A row number for each box. As in Kruskal's algorithm the nearest join first, unless that stacks two."""
    left, top, right, bottom = boxes.T
    across, down = gaps_between(boxes, boxes)
    heights = bottom - top
    side_by_side = -down >= LEAST_OVERLAP * np.minimum.outer(heights, heights)
    if side_by_side.all():
        return np.zeros(len(boxes), int)
    span = np.maximum.outer(bottom, bottom) - np.minimum.outer(top, top)
    is_stacked = (across < 0) & ~side_by_side & (span > STACKED * height)
    middle = (top + bottom) / 2
    distance = np.maximum(across, 0) + DROP_WEIGHT * np.abs(middle[:, None] - middle)
    distance[~side_by_side] = np.inf
    links = []
    is_after = np.less.outer(left + right, left + right)
    for one_side in (np.where(is_after, distance, np.inf), np.where(is_after, np.inf, distance)):
        for first, others in enumerate(one_side.argsort(axis=1)[:, :LINKS].tolist()):
            links += [(one_side[first, other], first, other) for other in others]
    row_of = np.arange(len(boxes))
    for length, first, other in sorted(links):
        kept, joined = row_of[first], row_of[other]
        if length < np.inf and kept != joined and not is_stacked[kept, row_of == joined].any():
            row_of[row_of == joined] = kept
            is_stacked[kept] |= is_stacked[joined]  # now true of whatever is stacked on any of the row
    return row_of


def _join_rows_that_touch(row_of: Array, boxes: Array, height: float) -> None:
    """Ink that mostly rests on another row is part of it: the cap of a 5, or the wheels of a car."""
    rows, sizes = np.unique(row_of, return_counts=True)
    if len(rows) == 1:
        return
    is_touching = np.maximum(*gaps_between(boxes, boxes)) < ROW_GAP * height
    for row in rows[sizes.argsort()]:
        inside = row_of == row
        touched = is_touching[inside] & ~inside  # (strokes of this row, all strokes)
        if touched.any(axis=1).mean() >= 0.5:
            row_of[inside] = np.bincount(row_of[touched.any(axis=0)]).argmax()


def _nearest(marks: Array, tall: Array, height: float) -> tuple[Array, Array]:
    """For each mark, its nearest tall stroke, and whether that is near enough to share a row."""
    across, down = gaps_between(marks, tall)
    nearest = (np.maximum(across, 0) + DROP_WEIGHT * np.maximum(down, 0)).argmin(axis=1)
    return nearest, down[np.arange(len(marks)), nearest] <= REACH * height
