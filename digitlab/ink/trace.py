"""From a picture of ink back to the path of the pen, so that pictures are read like drawings."""

import cv2
import numpy as np

from digitlab.arrays import FULL_INK, Grey, Strokes
from digitlab.ink.masks import as_mask

TRACE_HEIGHT = 64  # enough for any loop to stay open; thinning costs its cube
TRACE_WIDTH = 1024


def trace(mask: Grey) -> Strokes:
    """Strokes along the middle of the ink in a 0/255 mask, in the mask's own pixels."""
    left, top, width, height = cv2.boundingRect(mask)
    if not width:
        return []
    scale = min(TRACE_HEIGHT / height, TRACE_WIDTH / width, 4)
    size = max(1, round(width * scale)), max(1, round(height * scale))
    cropped = mask[top : top + height, left : left + width]
    shrinking = scale < 1
    cover = cv2.resize(cropped, size, interpolation=cv2.INTER_AREA if shrinking else cv2.INTER_LINEAR)
    # A hairline covers little of a shrunken pixel, and must not vanish.
    ink = as_mask(cover > min(127, 100 * scale))
    origin = np.array([left, top]) - 0.5
    return [(path + 0.5) / scale + origin for path in _centre_lines(ink)]


def trace_grid(grid: Grey) -> Strokes:
    """Strokes for a data-set picture, so that a model of the other size can read it."""
    side = len(grid)
    ink = cv2.resize(grid.astype(np.float32), (56, 56), interpolation=cv2.INTER_CUBIC)
    level = 0.5 * max(float(grid.max()), 0.1 * FULL_INK[side])
    return _centre_lines(as_mask(ink > level))


def _centre_lines(ink: Grey) -> Strokes:
    ink = cv2.copyMakeBorder(ink, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=(0,))
    skeleton = cv2.ximgproc.thinning(ink, thinningType=cv2.ximgproc.THINNING_GUOHALL)
    if not skeleton.any():
        return []
    # A fat pen fills small loops. Ink deeper than the pen's radius is where such a loop was.
    depth = cv2.distanceTransform(ink, cv2.DIST_L2, cv2.DIST_MASK_5)
    depths = np.sort(depth[skeleton > 0])
    skeleton[depth > depths[len(depths) * 2 // 5] + 1] = 255
    outlines, _ = cv2.findContours(skeleton, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    return [np.concatenate((path[:, 0], path[:1, 0])) - 1.0 for path in outlines]
