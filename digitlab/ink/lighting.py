"""How much each pixel stands out from the paper, whatever their colours or the lighting."""

from functools import reduce

import cv2
import numpy as np

from digitlab.arrays import Array, Grey
from digitlab.ink.masks import FAINTEST_INK, Blobs, as_mask, is_tiny, shrunk, square

SKETCH_SIDE = 128  # lighting is judged on a copy this small
# These are shares of the picture.
BRUSHES = (1 / 3, 1 / 16, 1 / 32)  # wider than any pen, than most, and than a fine one
NARROWEST_SHADOW, SHORTEST_STROKE = 0.1, 0.25

PLAIN_INK = 2 * FAINTEST_INK
DARKEST_PAPER = 70  # of 255; dividing by less would make ink of noise
SAME_INK = (0.8, 1.25)  # contrasts in this ratio may come from one pen
TIGHT_ONE = 3  # height over width
CORNERS = np.ix_([0, -1], [0, -1])
SAME_GREY = 40


def contrast_with_paper(pixels: Array, small: Array) -> Grey:
    """For an RGB picture, given a smaller copy too. Each pixel counts in the colour where it differs most."""
    small = shrunk(small, SKETCH_SIDE)
    if _ink_is_lighter(cv2.cvtColor(small, cv2.COLOR_RGB2GRAY)):
        pixels, small = 255 - pixels, 255 - small
    if is_tiny(small):  # too few pixels to tell a shadow from a stroke
        return _darker(pixels, np.full_like(pixels, pixels.max(axis=(0, 1))))
    # Erring on the dark side keeps the edge of a shadow from showing as a line.
    paper = cv2.erode(_paper(small), square(3))
    return _darker(pixels, cv2.resize(paper, pixels.shape[1::-1], interpolation=cv2.INTER_LINEAR))


def _darker(pixels: Array, paper: Array) -> Grey:
    """Ink in a shadow is darker by the same share, not by the same amount."""
    divisor = paper if paper.min() >= DARKEST_PAPER else np.maximum(paper, DARKEST_PAPER)
    shares = cv2.divide(cv2.subtract(paper, pixels), divisor, scale=255)
    return reduce(cv2.max, cv2.split(shares))


def _paper(sharp: Array) -> Array:
    """The picture without its ink. Morphological closing paints over all that is narrower than its brush."""
    smooth = cv2.medianBlur(sharp, 3)
    broad, fine, finest = (
        cv2.morphologyEx(smooth, cv2.MORPH_CLOSE, square(round(max(smooth.shape) * share) | 1))
        for share in BRUSHES
    )
    # What only the broad brush covers is a fat stroke, or else a narrow shadow.
    patches = _darker(fine, broad)
    mask = as_mask(patches > FAINTEST_INK)
    if not mask.any():
        return broad
    blobs = Blobs(mask)
    is_corner_of_shadow = blobs.under(
        (patches > PLAIN_INK) & (_darker(fine, cv2.erode(broad, square(5))) < FAINTEST_INK)
    )
    reaches_in = blobs.at_edge() & _has_other_ink(
        patches * (blobs.mask_of(blobs.at_edge()) > 0), _darker(sharp, fine), _darker(sharp, finest)
    )
    return cv2.copyTo(fine, blobs.mask_of(is_corner_of_shadow | reaches_in), broad)


def _has_other_ink(patches: Grey, fine_ink: Grey, finest_ink: Grey) -> bool:
    """Whether the picture has ink that is darker, paler or far thinner than these patches."""
    if fine_ink.max() < PLAIN_INK:
        return False
    if not SAME_INK[0] < patches.max() / fine_ink.max() < SAME_INK[1]:
        return True
    side, mask = max(patches.shape), as_mask(patches > FAINTEST_INK)
    is_wide = cv2.distanceTransform(mask, cv2.DIST_L2, cv2.DIST_MASK_3).max() > NARROWEST_SHADOW * side / 2
    thin_ink = (finest_ink > PLAIN_INK) & (cv2.dilate(mask, square(5)) == 0)
    return bool(is_wide and np.count_nonzero(thin_ink) > SHORTEST_STROKE * side)


def _ink_is_lighter(grey: Grey) -> bool:
    """Paper is what most of a neighbourhood looks like; ink is what stands out from it."""
    height, width = grey.shape
    corners = grey[CORNERS]
    # Cropped tight, a picture may have paper only in its corners.
    if height > TIGHT_ONE * width:
        return bool(grey[height // 2].mean() > corners.mean())
    if is_tiny(grey) and np.ptp(corners) < SAME_GREY:
        return bool(grey.max() - corners.mean() > corners.mean() - grey.min())
    reach = max(height, width) // 2
    padded = cv2.copyMakeBorder(grey, reach, reach, reach, reach, cv2.BORDER_REFLECT)
    # The median is slow and changes slowly, so every other pixel will do.
    paper = cv2.resize(cv2.medianBlur(padded[::2, ::2].copy(), reach | 1), padded.shape[::-1])
    difference = grey.astype(np.float32) - paper[reach : reach + height, reach : reach + width]
    # Ink is thin, so weigh each difference by the fine detail there: a shadow has none.
    detail = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, square(3))
    return bool((difference * np.abs(difference) * detail).sum() > 0)
