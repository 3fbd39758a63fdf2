"""Two ways from strokes to a model's input, each true to its own data set.

Both redraw the strokes with the data set's pen, so size, place and pen width drop out.
"""

from typing import NamedTuple

import cv2
import numpy as np

from digitlab.arrays import Array, Grey, Strokes
from digitlab.ink.strokes import Box, bounds

SUBPIXEL_BITS = 4
MNIST_PEN = 8  # on a canvas four times the size, which leaves MNIST's 13% of ink
BITMAP_PEN = 4  # on the 32×32 bitmap, which leaves the 8×8 set's 30% of ink
BITMAP_WIDTHS = (14, 17)  # of the pen's path: those digits vary little in width
STRAIGHTENING = 0.6  # they also lean less than most handwriting


class Skips(NamedTuple):
    """Steps to leave out, as home-made digit apps do. They fall back on the pad and its pen."""

    crop: bool = False
    centre: bool = False
    pen: bool = False
    pad: Box = Box(0, 0, 1, 1)
    pad_pen: float = 0


NO_SKIPS = Skips()


def normalise(strokes: Strokes, side: int) -> Grey:
    """The picture that a model of this side (28 or 8) gets."""
    if not strokes:
        return np.zeros((side, side), np.uint8)
    return STAGES[side](strokes, NO_SKIPS)[-1]


def mnist_stages(strokes: Strokes, skips: Skips) -> tuple[Grey, ...]:
    """Fit the digit in a 20×20 box, then place it by centre of mass in 28×28."""
    box = bounds(strokes)
    scale = (80 - MNIST_PEN) / _at_least_tiny(box.size)
    large = _redraw(strokes, box, (scale, scale), 112, MNIST_PEN, skips)
    small = cv2.resize(large, (28, 28), interpolation=cv2.INTER_AREA)
    return large, small, small if skips.centre else centre_by_mass(small)


def bitmap_stages(strokes: Strokes, skips: Skips) -> tuple[Grey, ...]:
    """Draw nearly upright and at full height in 32×32 bits, then count each 4×4 block's ink."""
    strokes = strokes if skips.crop else _straighten(strokes)
    box = bounds(strokes)
    tall = (31 - BITMAP_PEN) / _at_least_tiny(max(box.height, box.width / 3))
    natural = box.width * tall
    narrowest, widest = BITMAP_WIDTHS
    width = min(max(natural, min(1.5 * natural, narrowest)), widest)
    bits = _redraw(strokes, box, (width / _at_least_tiny(box.width), tall), 32, BITMAP_PEN, skips)
    counts = (bits > 0).reshape(8, 4, 8, 4).sum(axis=(1, 3), dtype=np.uint8)  # (8, 8) in 0-16
    return bits, counts


STAGES = {28: mnist_stages, 8: bitmap_stages}


def centre_by_mass(glyph: Grey) -> Grey:
    """Shift by whole pixels until the centre of mass is at (14, 14), as MNIST's makers did."""
    moments = cv2.moments(glyph)
    mass = moments["m00"] or 1
    dx, dy = round(14 - moments["m10"] / mass), round(14 - moments["m01"] / mass)
    shift = np.array([[1.0, 0, dx], [0, 1, dy]])
    return cv2.warpAffine(glyph, shift, (28, 28), flags=cv2.INTER_NEAREST)


def _straighten(strokes: Strokes) -> Strokes:
    box = bounds(strokes)
    scale = 27 / _at_least_tiny(box.size)
    moments = cv2.moments(_redraw(strokes, box, (scale, scale), 32, BITMAP_PEN, NO_SKIPS))
    slant = STRAIGHTENING * moments["mu11"] / moments["mu02"]  # how far x moves for each step in y
    shear = np.array([[1, 0], [-slant, 1]])
    return [(stroke - box.centre) @ shear + box.centre for stroke in strokes]


def draw(strokes: Strokes, shape: tuple[int, int], pen: float, smooth: bool = False) -> Grey:
    """Paint strokes, given in pixels, with a round pen."""
    canvas = np.zeros(shape, np.uint8)
    # The last point is doubled so that a stroke of one point leaves a dot.
    lines = [
        np.rint(np.concatenate((stroke, stroke[-1:])) * 2**SUBPIXEL_BITS).astype(np.int32)
        for stroke in strokes
    ]
    style = cv2.LINE_AA if smooth else cv2.LINE_8
    cv2.polylines(canvas, lines, False, (255,), max(1, round(pen)), style, SUBPIXEL_BITS)
    return canvas


def _redraw(
    strokes: Strokes, box: Box, scale: tuple[float, float], side: int, pen: float, skips: Skips
) -> Grey:
    if skips.crop:
        scale = (side / skips.pad.size, side / skips.pad.size)
    if skips.pen:
        pen = min(skips.pad_pen * scale[1], side)
    middle: Array = np.full(2, (side - 1) / 2)
    if skips.centre:
        middle += np.subtract(box.centre, skips.pad.centre) * side / skips.pad.size
    return draw([(stroke - box.centre) * scale + middle for stroke in strokes], (side, side), pen)


def _at_least_tiny(length: float) -> float:
    return max(length, 1e-30)  # a dot has no size to divide by
