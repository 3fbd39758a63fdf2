"""Which blobs of a picture may be writing. Dust, long lines and bits of the surroundings are not.

Whatever is in doubt stays, to be read or marked as unread.
"""

import numpy as np

from digitlab.arrays import Array, Grey
from digitlab.ink.masks import Blobs
from digitlab.ink.rows import DROP_WEIGHT, TALL
from digitlab.ink.strokes import gaps_between, weighted_median

MOST_BLOBS = 2000  # of each kind to compare, since every pair is
SLENDER = 4  # a stroke is this many times as long as it is wide
LEAST_WRITING = 0.03  # its height, as a share of the largest blob
WIDEST_DIGIT = 2  # as a multiple of its height
STRAIGHT = 2  # a line's area is under this many times its length by its width
CRUMB = 0.5  # an area, as a share of the square of the pen's width
THICKER, THINNER = 1.8, 0.7  # than the writing's pen, by enough to be something else
EDGE_BAND = 0.08  # as a share of the picture
# Lengths are in digit heights.
LONGEST_STROKE, LONGEST_AT_EDGE, LONGEST_ACROSS = 5.0, 3.0, 1.6
ONE_HEIGHTS = (0.6, 1.5)
MARK, MARK_AT_EDGE = 0.2, 0.5
DASH_REACH, REACH, REACH_AT_EDGE, CRUMB_REACH = 1.5, 1.0, 0.3, 0.1


def writing_in(mask: Grey) -> Grey:
    blobs = Blobs(mask)
    if len(blobs.stats) < 2:
        return mask
    _, _, widths, heights, areas = blobs.stats.T
    sizes, pens, at_edge = np.maximum(widths, heights), blobs.pen_widths(), blobs.at_edge()
    # What lies clear of the edges shows how the writing looks, unless the picture is cropped tight.
    is_upright = heights >= np.maximum(SLENDER * pens, LEAST_WRITING * sizes.max())
    at_edge &= (is_upright & (widths < WIDEST_DIGIT * heights) & ~at_edge).any()
    weights = np.minimum(heights, SLENDER * widths) * np.sqrt(areas) * ~at_edge
    height, pen = weighted_median(heights, weights), weighted_median(pens, weights)

    is_straight = areas < STRAIGHT * sizes * pens
    goes_across = (widths == mask.shape[1]) | (heights == mask.shape[0])
    is_rule = goes_across & ((sizes > LONGEST_ACROSS * height) | (pens < THINNER * pen))
    is_line = is_straight & ((sizes > LONGEST_STROKE * height) | (at_edge & is_rule))
    is_foreign = at_edge & ((sizes > LONGEST_AT_EDGE * height) | (pens > THICKER * pen))
    is_small = sizes < np.where(at_edge, MARK_AT_EDGE, MARK) * height
    is_dash = SLENDER * heights < np.minimum(widths, height)
    possible = ~is_line & ~is_foreign

    # Small blobs, dashes, and blobs at the edge, count only near the rest.
    reach = np.where(at_edge & is_small, REACH_AT_EDGE, REACH)
    reach[is_dash] = DASH_REACH
    may_be_one = (heights > ONE_HEIGHTS[0] * height) & (heights < ONE_HEIGHTS[1] * height)
    is_sliver = at_edge & _lies_along_edge(blobs.boxes, mask.shape)
    reach[is_sliver] = np.where(may_be_one, DASH_REACH, REACH_AT_EDGE)[is_sliver]
    reach[areas < CRUMB * pen**2] = CRUMB_REACH
    is_tall = heights >= TALL * height
    body = blobs.boxes[possible & is_tall & ~at_edge][:MOST_BLOBS]
    doubtful = np.flatnonzero(possible & (is_small | is_dash | at_edge))
    kept = possible & ~is_small & ~is_dash & ~at_edge
    doubtful = doubtful[areas[doubtful].argsort()[-MOST_BLOBS:]]
    _, down = gaps_between(blobs.boxes[doubtful], body)
    kept[doubtful] = (is_tall & (reach == REACH))[doubtful] & (down < -TALL * height).any(axis=1)  # on a row
    body = blobs.boxes[kept & is_tall][:MOST_BLOBS]
    across, down = gaps_between(blobs.boxes[doubtful], body)
    down[at_edge[doubtful]] *= DROP_WEIGHT
    distances = np.maximum(across, down).min(axis=1, initial=mask.size)
    kept[doubtful] |= distances < reach[doubtful] * height
    return blobs.mask_of(kept) if kept.any() else mask


def _lies_along_edge(boxes: Array, shape: tuple[int, ...]) -> Array:
    corners, ends, picture = boxes[:, :2], boxes[:, 2:], np.array(shape[::-1])
    sizes = ends - corners  # (blobs, 2) as width and height
    is_sliver = (sizes < EDGE_BAND * picture) & (SLENDER * sizes < sizes[:, ::-1])
    return (is_sliver & ((corners == 0) | (ends == picture))).any(axis=1)
