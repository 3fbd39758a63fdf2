"""A pen that follows a written path, in an unsteady hand.

A path is text, in a box about 60 wide and 100 tall, with y down:

    10,0 50,20    points that the pen curves through
    50,20!        a corner
    10:30,0       a coordinate drawn from a range
    ;             lift the pen
    {a|b|}        one of these, or nothing
"""

import re
from functools import cache
from itertools import pairwise

import numpy as np

from digitlab.arrays import Array, Random, Stroke, Strokes

CHOICE = re.compile(r"\{([^{}]*)\}")
POINTS_PER_SPAN = 5


def write(path: str, random: Random) -> Strokes:
    """One attempt at the path: no two are alike."""

    def choose(match: re.Match[str]) -> str:
        options = match[1].split("|")
        return options[int(random.random() * len(options))]

    while "{" in path:
        path = CHOICE.sub(choose, path)
    tremor = random.uniform(0.8, 3.6)
    strokes = []
    for part in path.split(";"):
        if part.strip():
            low, reach, curve = _compile(part)
            aims = low + reach * random.random(low.shape) + random.normal(0, tremor, low.shape)
            strokes.append(curve @ aims + random.normal(0, tremor * 0.6, 2))
    return strokes


@cache
def _compile(part: str) -> tuple[Array, Array, Array]:
    """The ranges of a stroke's points, and the matrix that draws a curve through them."""
    words = part.split()
    ranges = [[axis.split(":") for axis in word.rstrip("!").split(",")] for word in words]
    low = np.array([[float(axis[0]) for axis in point] for point in ranges])
    high = np.array([[float(axis[-1]) for axis in point] for point in ranges])
    return low, high - low, spline(tuple(word.endswith("!") for word in words))


@cache
def spline(corners: tuple[bool, ...]) -> Array:
    """Weights of a Catmull-Rom curve: (points on the curve, points aimed at)."""
    aims, last = np.eye(len(corners)), len(corners) - 1
    t = np.linspace(0, 1, POINTS_PER_SPAN, endpoint=False)[:, None]
    spans = []
    for start, end in pairwise(range(len(corners))):
        a, b = aims[start], aims[end]
        leaving = b - a if corners[start] or start == 0 else (b - aims[start - 1]) / 2
        arriving = b - a if corners[end] or end == last else (aims[end + 1] - a) / 2
        ease = t**2 * (3 - 2 * t)
        spans.append(a + ease * (b - a) + t * (1 - t) ** 2 * leaving - t**2 * (1 - t) * arriving)
    return np.concatenate([*spans, aims[-1:]])


def in_a_hand(strokes: Strokes, random: Random) -> Strokes:
    """Give strokes one writer's habits: proportions, slant, slips, and perhaps a mouse."""
    strokes = [_slip(stroke, random) for stroke in strokes]
    if len(strokes) > 1 and random.random() < 0.05:  # the pen drags between strokes
        strokes = [np.concatenate(strokes[:2]), *strokes[2:]]
    elif random.random() < 0.05:
        strokes = [*_skip(strokes[0], random), *strokes[1:]]
    if random.random() < 0.04:  # a stray dot
        strokes.append(random.uniform((0, 0), (60, 100)) + random.normal(0, 1.5, (2, 2)))
    if random.random() < 0.18:
        strokes = [_with_mouse(stroke, random) for stroke in strokes]

    bend = random.normal(0, random.uniform(0.02, 0.075), (5, 2))
    width = np.exp(random.normal(0.05, 0.24))
    slant, turn = random.normal(0.08, 0.19), random.normal(0, 0.09)
    lean = np.array([[width, turn * width], [-slant - turn, 1]])
    leaning = []
    for stroke in strokes:
        place = (stroke - (30, 50)) / 50
        x, y = place.T
        fields = np.array([x * y * 2, y * y, x * x, np.sin(3 * y) * 0.6, np.sin(4 * x) * 0.4]).T
        leaning.append((place + fields @ bend) @ lean * 50 + (30, 50))
    return leaning


def _slip(stroke: Stroke, random: Random) -> Stroke:
    """Stop short, overshoot, or leave a hook where the pen lands or lifts."""
    for _ in range(2):
        luck = random.random()
        if luck < 0.12 and len(stroke) > 12:
            stroke = stroke[int(random.integers(1, 3)) :]
        elif luck < 0.24 and len(stroke) > 1:
            stroke = np.vstack((stroke[0] + (stroke[0] - stroke[1]) * random.uniform(0, 1.2), stroke))
        elif luck < 0.34:
            stroke = np.vstack((stroke[0] + random.normal(0, 6, 2), stroke))
        stroke = stroke[::-1]
    return stroke


def _skip(stroke: Stroke, random: Random) -> Strokes:
    if len(stroke) < 12:
        return [stroke]
    cut = int(random.integers(3, len(stroke) - 5))
    return [stroke[:cut], stroke[cut + 2 :]]


def _with_mouse(stroke: Stroke, random: Random) -> Stroke:
    """Straight runs and jolts in place of curves."""
    kept = np.vstack((stroke[: -1 : int(random.integers(2, 6))], stroke[-1:]))
    return kept + random.normal(0, random.uniform(0.5, 2.4), kept.shape)
