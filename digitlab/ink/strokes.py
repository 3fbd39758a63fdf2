"""Pen strokes: checking them on the way in, and their geometry."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import orjson

from digitlab.arrays import Array, Stroke, Strokes
from digitlab.errors import InputError, TooLargeError

MAX_POINTS = 20_000
MAX_STROKES = 500
MAX_COORDINATE = 1e12
MAX_DRAWING_BYTES = 2_000_000
TAP_SIZE = 0.08  # as a share of the largest stroke
SHAPE = '{"strokes": [[[x, y], ...], ...]}'


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def size(self) -> float:
        return max(self.width, self.height)

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2


def bounds(strokes: Strokes) -> Box:
    points = strokes[0] if len(strokes) == 1 else np.concatenate(strokes)
    return Box(*points.min(axis=0).tolist(), *points.max(axis=0).tolist())


def union(boxes: Sequence[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def boxes_of(strokes: Strokes) -> Array:
    """Each stroke's left, top, right and bottom: (strokes, 4)."""
    points, starts = np.concatenate(strokes), np.cumsum([0, *map(len, strokes[:-1])])
    return np.hstack((np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)))


def gaps_between(these: Array, those: Array) -> tuple[Array, Array]:
    """The clear distance across and down between boxes, each (these, those). An overlap is negative."""
    gaps = np.maximum(these[:, None, :2], those[:, :2]) - np.minimum(these[:, None, 2:], those[:, 2:])
    return gaps[..., 0], gaps[..., 1]


def form_a_chain(boxes: Array, slack: float) -> bool:
    """Whether one can get from any box to any other, crossing no gap wider than this."""
    is_near = np.maximum(*gaps_between(boxes, boxes)) <= slack
    reached = is_near[0]
    while not reached.all():
        further = is_near[reached].any(axis=0)
        if further.sum() == reached.sum():
            return False
        reached = further
    return True


def distances_along(stroke: Stroke) -> Array:
    """How far the pen has come at each point."""
    steps = stroke[1:] - stroke[:-1]
    return np.concatenate(([0], np.hypot(steps[:, 0], steps[:, 1]).cumsum()))


def resampled(stroke: Stroke, count: int) -> Stroke:
    """The same path, as so many evenly spaced points."""
    along = distances_along(stroke)
    stops = np.arange(count) * (along[-1] / max(count - 1, 1))
    return np.array([np.interp(stops, along, axis) for axis in stroke.T]).T


def parse_drawing(text: str | bytes) -> dict[str, Any]:
    """Decode one drawing's JSON. Its strokes still need `check_strokes`."""
    if len(text) > MAX_DRAWING_BYTES:
        raise TooLargeError(f"a drawing may take at most {MAX_DRAWING_BYTES // 10**6} MB")
    try:
        drawing = orjson.loads(text)  # refuses NaN, Infinity and deep nesting
    except orjson.JSONDecodeError as error:
        raise InputError(f"not valid JSON: {error.msg}") from None
    if not isinstance(drawing, dict):
        raise InputError(f"expected a drawing like {SHAPE}")
    return drawing


def check_strokes(strokes: object) -> Strokes:
    """Turn nested lists into arrays, or say what is wrong with them."""
    if not isinstance(strokes, list | tuple):
        raise InputError(f"expected a drawing like {SHAPE}")
    if len(strokes) > MAX_STROKES:
        raise TooLargeError(f"a drawing may have at most {MAX_STROKES} strokes")
    if not all(isinstance(stroke, list | tuple | np.ndarray) for stroke in strokes):
        raise InputError(f"each stroke must be a list of points, as in {SHAPE}")
    if sum(map(len, strokes)) > MAX_POINTS:
        raise TooLargeError(f"a drawing may have at most {MAX_POINTS:,} points")
    return [_check_stroke(stroke, n) for n, stroke in enumerate(strokes, 1) if len(stroke)]


def _check_stroke(stroke: Any, number: int) -> Stroke:
    try:
        points = np.asarray(stroke)
    except ValueError:  # ragged lists
        points = np.empty(0)
    if points.ndim != 2 or points.shape[1] != 2 or points.dtype.kind not in "iuf":
        raise InputError(f"stroke {number}: each point must be two numbers, [x, y]")
    points = points.astype(np.float64)
    if not np.abs(points).max() <= MAX_COORDINATE:  # also false for NaN
        raise InputError(f"stroke {number}: coordinates must be finite and within ±1e12")
    return points


def without_specks(strokes: Strokes) -> Strokes:
    """Drop stray taps of the pen, which would stretch the crop and shrink the digit."""
    if len(strokes) < 2:
        return strokes
    boxes = [Box(*box) for box in boxes_of(strokes).tolist()]
    tiny = TAP_SIZE * max(box.size for box in boxes)
    body = union([box for box in boxes if box.size >= tiny])
    return [
        stroke
        for stroke, box in zip(strokes, boxes, strict=True)
        if box.size >= tiny or _distance_outside(box.centre, body) < tiny / 2
    ]


def _distance_outside(point: tuple[float, float], box: Box) -> float:
    x, y = point
    return max(box.left - x, x - box.right, box.top - y, y - box.bottom, 0)


def weighted_median(values: Array, weights: Array) -> float:
    order = np.argsort(values)
    running = np.cumsum(weights[order], dtype=float)
    return float(values[order[np.searchsorted(running, running[-1] / 2)]])
