"""From a picture of ink back to strokes, so that pictures are read like drawings.

Only a pen's width is peeled off the ink. Thin ink leaves its centre line, and thick or filled ink
leaves its shape, which the data set's pen then paints as it was.
"""

from collections import defaultdict

import cv2
import numpy as np

from digitlab.arrays import FULL_INK, Array, Grey, Stroke, Strokes
from digitlab.ink.masks import Blobs, as_mask
from digitlab.ink.strokes import MAX_POINTS
from digitlab.ink.thinning import thin

DIGIT_HEIGHT = 64  # in pixels while tracing: enough for any loop to stay open
LONGEST_SIDE = 2400
MOST_ENLARGEMENT = 6
PEN_RADIUS = 4
FILL_STEP = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (9, 9))  # outlines this far apart paint solid
MOST_OUTLINES = 40  # in one blob; more make a mesh, which is no digit with them or without
POINT_SPACING = 2
HALF_INK = 127
HAIRLINE_COVER = 100  # what a line one pixel wide surely leaves in a pixel, before shrinking
GRID_SIDE = 56
FAINTEST_GRID = 0.1  # as a share of full ink


def trace(ink: Grey) -> Strokes:
    """A stroke for each blob of ink, in the picture's own pixels. Ink is whatever is over half of 255."""
    left, top, width, height = cv2.boundingRect(ink)
    if not width:
        return []
    cropped = ink[top : top + height, left : left + width]
    scale = min(
        DIGIT_HEIGHT / Blobs(cropped).digit_height(), LONGEST_SIDE / max(width, height), MOST_ENLARGEMENT
    )
    size = max(1, round(width * scale)), max(1, round(height * scale))
    cover = cv2.resize(cropped, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    core = thin(cover > min(HALF_INK, HAIRLINE_COVER * scale if scale < 1 else HALF_INK), PEN_RADIUS)
    blobs = _outlines_by_blob(core)
    points = sum(len(outline) for outlines in blobs for outline in outlines)
    spacing = max(POINT_SPACING, 2 * points // MAX_POINTS)  # so that the pad can send them back
    pixel = np.divide((width, height), size)
    return [(_joined(outlines, spacing) + 0.5) * pixel + (left - 0.5, top - 0.5) for outlines in blobs]


def trace_grid(grid: Grey) -> Strokes:
    """Centre lines of a data-set picture, so that a model of the other size can read it."""
    large = cv2.resize(grid.astype(np.float32), (GRID_SIDE, GRID_SIDE), interpolation=cv2.INTER_CUBIC)
    ink = as_mask(large > max(float(grid.max()), FAINTEST_GRID * FULL_INK[len(grid)]) / 2)
    ink = cv2.copyMakeBorder(ink, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=(0,))
    skeleton = thin(ink)
    if not skeleton.any():
        return []
    # A fat pen fills small loops. Ink deeper than the pen's radius is where such a loop was.
    depth = cv2.distanceTransform(ink, cv2.DIST_L2, cv2.DIST_MASK_5)
    depths = np.sort(depth[skeleton > 0])
    pen_radius = depths[len(depths) * 2 // 5]
    skeleton[depth > pen_radius + 1] = 1
    outlines, _ = cv2.findContours(skeleton, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    return [_closed(outline[:, 0]) - 1.0 for outline in outlines]


def _outlines_by_blob(core: Grey) -> list[list[Array]]:
    """Each blob's edges, and then smaller and smaller ones within it until it is filled."""
    _, blob_at = cv2.connectedComponents(core)
    blobs = defaultdict(list)
    while core.any():
        outlines, _ = cv2.findContours(core, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
        for outline in sorted(outlines, key=len, reverse=True):
            x, y = outline[0, 0]
            blobs[blob_at[y, x]].append(outline[:, 0])
        core = cv2.erode(core, FILL_STEP, borderValue=(0,))
    return [outlines[:MOST_OUTLINES] for outlines in blobs.values()]


def _joined(outlines: list[Array], spacing: int) -> Stroke:
    """One path round all the outlines, with a detour to each from the nearest point so far."""
    path, *others = (_closed(outline[::spacing]) for outline in outlines)
    for other in others:
        nearest = int(np.square(path - other[0]).sum(axis=1).argmin())
        path = np.concatenate((path[: nearest + 1], other, path[nearest:]))
    return path


def _closed(points: Array) -> Array:
    return np.concatenate((points, points[:1]))
