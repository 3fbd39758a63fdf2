"""Things that are not digits, built at random from a few shapes."""

import cv2
import numpy as np

from digitlab.arrays import Random, Stroke, Strokes
from digitlab.data.handwriting.pen import spline


def doodle(random: Random) -> Strokes:
    """A body with details on it, which is how most quick sketches are made."""
    size = random.uniform(22, 60, 2)
    body = SHAPES[random.integers(len(SHAPES))](random) * size
    strokes = [body, *details(body, int(random.integers(2, 6)), random)]
    return [stroke + (30, 50) for stroke in strokes]


def details(body: Stroke, count: int, random: Random) -> Strokes:
    """Lines and small shapes on a body that lies round (0, 0)."""
    strokes = []
    for _ in range(count):
        anchor = body[random.integers(len(body))]
        luck = random.random()
        if luck < 0.3:  # a leg, ray or handle
            reach = anchor * random.uniform(0.3, 1.2) + random.normal(0, 12, 2)
            strokes.append(np.array([anchor, anchor + reach]))
        elif luck < 0.5:  # a line across
            strokes.append(np.array([anchor, body[random.integers(len(body))]]))
        else:  # a part inside or on the edge: an eye, a window, a wheel
            part = SHAPES[random.integers(len(SHAPES))](random) * random.uniform(6, 32, 2)
            strokes.append(part + anchor * random.choice((0.3, 0.5, 1.0, 1.4)))
    return strokes


def tool(random: Random) -> Strokes:
    """A head on a handle with two edges, as of a spoon, a tree, a broom or a lamp."""
    size = random.uniform(12, 40, 2)
    head = (_ring, _rectangle, _blob, _spiky)[random.integers(4)](random) * size
    half_width, end = random.uniform(3, 9), size[1] + random.uniform(30, 80)
    edge = np.array([[half_width, 0.9 * size[1]], [half_width * random.uniform(0.8, 1.6), end]])
    handle = spline((True,) * 4) @ np.vstack((edge, edge[::-1] * (-1, 1)))
    strokes = [head, handle, *details(head, int(random.integers(3)), random)]
    turn = random.choice((0, np.pi, random.uniform(0, 2 * np.pi)))
    rotation = np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])
    return [(stroke - (0, end / 3)) @ rotation + (30, 50) for stroke in strokes]


def silhouette(random: Random) -> Strokes:
    """The outline of a few shapes stuck together, as of a bottle, a tool or an animal."""
    canvas = np.zeros((200, 200), np.uint8)
    body = (_ring, _rectangle)[random.integers(2)](random) * random.uniform(14, 42, 2)
    shapes = [body]
    for _ in range(random.integers(1, 5)):
        limb = (_ring, _rectangle)[random.integers(2)](random) * random.permutation(
            (random.uniform(4, 13), random.uniform(14, 40))
        )
        shapes.append(limb + body[random.integers(len(body))] * random.uniform(1, 1.25))
    if random.random() < 0.35:  # left as separate outlines
        return [shape + (30, 50) for shape in shapes]
    for shape in shapes:
        cv2.fillPoly(canvas, [np.rint(shape + 100).astype(np.int32)], (255,))
    outlines, _ = cv2.findContours(canvas, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    return [np.vstack((outline[::5, 0], outline[0])) - (70.0, 50.0) for outline in outlines]


def scribble(random: Random) -> Strokes:
    """One long line that is too busy, or too wide, to be a digit."""
    shape = (_tangle, _zigzag, _spiral, _spiky, _flat)[random.integers(5)](random)
    return [shape * 50 + (30, 50)]


def _ring(random: Random) -> Stroke:
    angles = np.linspace(0, 2 * np.pi, 20) + random.uniform(0, 7)
    return _polar(angles, np.ones(20))


def _rectangle(random: Random) -> Stroke:
    corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]]) + random.normal(0, 0.1, (5, 2))
    return spline((True,) * 5) @ corners


def _blob(random: Random) -> Stroke:
    count = int(random.integers(4, 13))
    radii = random.uniform(0.45, 1.2, count)
    radii[-1] = radii[0]
    aims = _polar(np.linspace(0, 2 * np.pi, count) + random.uniform(0, 7), radii)
    return spline((bool(random.random() < 0.4),) * count) @ aims


def _arc(random: Random) -> Stroke:
    return _ring(random)[: random.integers(7, 14)]


def _tangle(random: Random) -> Stroke:
    count = int(random.integers(10, 24))
    return spline((bool(random.random() < 0.3),) * count) @ random.uniform(-1, 1, (count, 2))


def _zigzag(random: Random) -> Stroke:
    count = int(random.integers(5, 14))
    aims = np.c_[np.linspace(-1, 1, count), (-1) ** np.arange(count) * random.uniform(0.2, 0.9)]
    aims += random.normal(0, 0.09, aims.shape)
    upright = count > 8 and random.random() < 0.4  # with fewer turns that would be a 3
    return spline((bool(random.random() < 0.5),) * count) @ (aims[:, ::-1] if upright else aims)


def _spiral(random: Random) -> Stroke:
    return _polar(np.linspace(0, random.uniform(14, 26), 70) + random.uniform(0, 7), np.linspace(0.1, 1, 70))


def _spiky(random: Random) -> Stroke:
    """A star, a cloud or a flower."""
    angles = np.linspace(0, 2 * np.pi, 80)
    petals = np.abs(np.sin(angles * random.integers(4, 10) / 2))
    depth = random.uniform(0.35, 0.7)
    return _polar(
        angles + random.uniform(0, 7), 1 - depth * (petals if random.random() < 0.5 else 1 - petals)
    )


def _flat(random: Random) -> Stroke:
    return SHAPES[random.integers(len(SHAPES))](random) * (1, random.uniform(0.15, 0.42))


def _polar(angles: Stroke, radii: Stroke) -> Stroke:
    return np.c_[np.cos(angles), np.sin(angles)] * radii[:, None]


SHAPES = (_ring, _rectangle, _rectangle, _blob, _blob, _arc, _zigzag)
