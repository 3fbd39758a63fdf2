"""How much some ink looks like a decimal point or a minus sign, as a log probability.

A model cannot tell, since it sees every shape at one size: marks are known by their size and place.
Lengths are in digit heights. A level is 0 at the top of the digits beside a mark, and 1 at their foot.
"""

import math
from typing import NamedTuple

from digitlab.ink.strokes import Box

PENALTY = 14.0  # for each digit height by which a measure is out of its range
POINT_COST, DASH_COST, LEADING_POINT_COST = 0.3, 0.3, 0.6
POINT_SIZE, POINT_LEVELS, LEADING_POINT_LEVELS = 0.3, (0.42, 1.35), (0.75, 1.15)
COMMA_SIZE, COMMA_TOPS, COMMA_FEET = 0.9, (0.62, 1.2), (1.12, 2.0)
RAISED, CLEARANCE = 0.7, 0.04
FURTHEST_POINT, FURTHEST_LEADING_POINT = 1.2, 0.5  # from the digit after it
DASH_WIDTHS, TALLEST_DASH, STEEPEST_DASH = (0.2, 2.0), 0.3, 0.45
MINUS_LEVELS, DASH_LEVELS = (0.08, 1.15), (0.3, 0.7)  # after a digit, a higher dash is the cap of a 5
FURTHEST_MINUS, DEEPEST_MINUS = 2.0, 0.15  # the second is a share of its own width
CLEAR_MINUS, HIGHEST_CLEAR_MINUS = 1.2, 0.18


class Neighbours(NamedTuple):
    """The nearest tall ink on each side of a mark."""

    before: Box | None  # none where a number begins
    after: Box | None
    height: float

    def level(self, y: float) -> float:
        boxes = [box for box in (self.before, self.after) if box]
        return sum((y - box.top) / box.height for box in boxes) / len(boxes)

    def reach(self, x: float) -> bool:
        """Whether either of them lies above or below this place."""
        margin = CLEARANCE * self.height
        return any(box.left - margin < x < box.right + margin for box in (self.before, self.after) if box)


def point_score(box: Box, beside: Neighbours) -> float:
    """A dot or comma that is low, with a digit after it."""
    if not beside.after:
        return -math.inf
    size, distance = box.size / beside.height, (beside.after.left - box.right) / beside.height
    levels = POINT_LEVELS if beside.before else LEADING_POINT_LEVELS
    as_dot = _outside(size, (0, POINT_SIZE)) + _outside(beside.level(box.centre[1]), levels)
    if beside.reach(box.centre[0]) and (not beside.before or beside.level(box.centre[1]) < RAISED):
        return -math.inf  # a slip of the pen: only between digits, and low, is a point tucked under one
    if not beside.before:
        too_far = max(0, distance - FURTHEST_LEADING_POINT)
        return -POINT_COST - LEADING_POINT_COST - PENALTY * (as_dot + too_far)
    as_comma = (
        _outside(size, (0, COMMA_SIZE))
        + _outside(beside.level(box.top), COMMA_TOPS)
        + _outside(beside.level(box.bottom), COMMA_FEET)
    )
    return -POINT_COST - PENALTY * (min(as_dot, as_comma) + max(0, distance - FURTHEST_POINT))


def dash_score(box: Box, beside: Neighbours) -> float:
    """A flat line beside digits. Only where a number begins is it a minus sign."""
    if not box.width or not (beside.before or beside.after):
        return -math.inf
    faults = (
        _outside(box.width / beside.height, DASH_WIDTHS)
        + max(0, box.height / box.width - STEEPEST_DASH)
        + max(0, box.height / beside.height - TALLEST_DASH)
        + _outside(beside.level(box.centre[1]), DASH_LEVELS if beside.before else MINUS_LEVELS)
    )
    if beside.before or not beside.after:
        return -DASH_COST - PENALTY * faults
    distance = beside.after.left - box.right
    faults += max(0, distance / beside.height - FURTHEST_MINUS)
    # A model overlooks a dash close to a digit, so its place must speak for it. A 7's bar reaches further in.
    stands_out = distance > -DEEPEST_MINUS * box.width and beside.level(box.centre[1]) > HIGHEST_CLEAR_MINUS
    return (CLEAR_MINUS if stands_out else -DASH_COST) - PENALTY * faults


def _outside(value: float, limits: tuple[float, float]) -> float:
    return max(limits[0] - value, value - limits[1], 0)
