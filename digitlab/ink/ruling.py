"""The lines of ruled or squared paper: thin, straight and long, at any slant that a camera gives them."""

import math

import cv2
import numpy as np

from digitlab.arrays import Array, Grey
from digitlab.ink.masks import FAINTEST_INK, as_mask, is_tiny, square, touches_edge

SKETCH_SIDE = 400  # lines are looked for on a copy about this small
STEEPEST, ANGLE_STEP = math.radians(35), math.radians(0.5)
# Lengths are shares of the picture's width.
SHORTEST_LINE, NEARLY_ACROSS, RIGHT_ACROSS = 0.4, 0.85, 0.97
ENOUGH_SHORT_LINES, ENOUGH_LINES_ACROSS = 4, 3  # fewer might be strokes of a digit
THICKEST_LINE, BLUR = 0.03, 4  # a share of the picture's height, and the pixels that a sketch adds
LONGEST_BREAK = 5  # in pixels of the sketch
STRONGER = 1.6  # ink has this many times a line's contrast, or else it is told by its shape


def without_ruling(contrast: Grey) -> Grey:
    if is_tiny(contrast):
        return contrast
    step = math.ceil(max(contrast.shape) / SKETCH_SIDE)
    sketch = cv2.dilate(contrast, square(step))[step // 2 :: step, step // 2 :: step]  # max pooling
    grain = min(255, 2 * int(np.median(sketch[::4, ::4])))
    sketch = cv2.subtract(sketch, np.full_like(sketch, grain))
    across = _find_lines(sketch, may_be_few=True)
    # Upright strokes are far commoner than flat ones, so lines down need more proof, as squares give.
    down = _find_lines(cv2.transpose(sketch), may_be_few=across is not None)
    if across is not None:
        contrast = _erased(contrast, across)
    if down is not None:
        contrast = cv2.transpose(_erased(cv2.transpose(contrast), down))
    return contrast


def _find_lines(sketch: Grey, may_be_few: bool) -> Grey | None:
    """A mask of the lines that run across, if they are ruling."""
    height, width = sketch.shape
    marked = as_mask(sketch > FAINTEST_INK)
    slope = _commonest_slope(marked)
    if slope is None:
        return None
    margin = math.ceil(abs(slope) * width / 2)
    shear = np.array([[1, 0, 0], [-slope, 1, slope * width / 2 + margin]])
    level = cv2.warpAffine(marked, shear, (width, height + 2 * margin), flags=cv2.INTER_NEAREST)
    level = cv2.morphologyEx(cv2.dilate(level, _upright(3)), cv2.MORPH_CLOSE, _upright(LONGEST_BREAK).T)
    long_brush = _upright(round(SHORTEST_LINE * width) | 1).T
    level = cv2.morphologyEx(level, cv2.MORPH_OPEN, long_brush, borderValue=(0,))
    cover = level.mean(axis=1) / 255
    count = _runs(np.convolve(cover, np.ones(BLUR), "same") > 0)  # a ragged line is still one
    if not count or np.count_nonzero(cover) / count > THICKEST_LINE * max(height, width) + BLUR:
        return None
    are_many = _runs(cover > NEARLY_ACROSS) >= ENOUGH_LINES_ACROSS or (
        may_be_few and count >= ENOUGH_SHORT_LINES
    )
    if not are_many:  # then only a line from edge to edge is surely not a stroke
        level[cv2.dilate(as_mask(cover[:, None] > RIGHT_ACROSS), _upright(BLUR + 1))[:, 0] == 0] = 0
    lines = cv2.warpAffine(level, shear, (width, height), flags=cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP)
    if are_many:
        return lines
    rest = as_mask((sketch > sketch.max() / 2) & (cv2.dilate(lines, square(BLUR + 1)) == 0))
    is_beside_writing = rest.any() and not touches_edge(rest)
    return lines if may_be_few and lines.any() and is_beside_writing else None


def _commonest_slope(marked: Grey) -> float | None:
    """By the Hough transform of the upper edges of whatever is marked."""
    outlines, _ = cv2.findContours(cv2.dilate(marked, square(3)), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if not any(cv2.boundingRect(outline)[2] >= SHORTEST_LINE * marked.shape[1] for outline in outlines):
        return None
    edges = cv2.dilate(cv2.subtract(marked[1:], marked[:-1]), _upright(2))
    votes = round(SHORTEST_LINE * marked.shape[1])
    flat = math.pi / 2
    found = cv2.HoughLines(edges, 1, ANGLE_STEP, votes, min_theta=flat - STEEPEST, max_theta=flat + STEEPEST)
    return None if found is None or not len(found) else math.tan(float(found.reshape(-1, 2)[0, 1]) - flat)


def _erased(contrast: Grey, lines: Grey) -> Grey:
    """Ink that crosses a line stays: it goes on above and below, and the line does not."""
    on_line = cv2.resize(lines, contrast.shape[::-1], interpolation=cv2.INTER_NEAREST) > 0
    crossings = np.count_nonzero(on_line[1:] & ~on_line[:-1]) + np.count_nonzero(on_line[0])
    thickness = round(np.count_nonzero(on_line) / (crossings or 1))
    brush = _upright(thickness + 2 | 1)
    strength = np.median(cv2.dilate(contrast, brush)[on_line])
    erased = (cv2.dilate(as_mask(on_line), _upright(3)) > 0) & (contrast < STRONGER * strength)
    return np.where(erased, cv2.morphologyEx(contrast, cv2.MORPH_OPEN, brush), contrast)


def _runs(flags: Array) -> int:
    return int(np.count_nonzero(flags[1:] & ~flags[:-1]) + flags[0])


def _upright(length: int) -> Array:
    return np.ones((length, 1), np.uint8)
