"""Telling ink from paper, whatever their colours or the lighting."""

from functools import reduce

import cv2
import numpy as np

from digitlab.arrays import Array, Grey
from digitlab.ink.clutter import FAINTEST_INK, border_of, ruling, without_desk
from digitlab.ink.masks import Blobs, as_mask, touches_edge

SKETCH_SIDE = 128  # lighting is judged on a copy this small


def find_ink(pixels: Array) -> Grey:
    """A 0/255 mask of the writing in an RGB picture."""
    contrast = _contrast_with_paper(without_desk(pixels, _shrunk(pixels, 3 * SKETCH_SIDE)))
    contrast = cv2.subtract(contrast, ruling(contrast))
    if min(contrast.shape) >= 64:  # close the gaps in dithering and chalk
        contrast = cv2.GaussianBlur(contrast, (0, 0), 0.9)
    mask = _threshold(contrast)
    border = border_of(mask)
    if border.any():  # unless it is the writing itself, cropped tight
        inner = _writing(_threshold(cv2.subtract(contrast, border)))
        if max(cv2.boundingRect(inner)[2:]) > 0.05 * max(inner.shape) and not touches_edge(inner):
            return inner
    return _writing(mask)


def _contrast_with_paper(pixels: Array) -> Grey:
    """How much each pixel differs from the paper round it, in the colour where it differs most."""
    small = _shrunk(pixels, SKETCH_SIDE)
    if _ink_is_lighter(small):
        pixels, small = 255 - pixels, 255 - small
    # Closing paints over anything narrower than its brush, leaving the paper and its shadows.
    reach = max(small.shape[:2]) // 6 + 1
    brush = np.ones((2 * reach + 1, 2 * reach + 1), np.uint8)
    paper = cv2.morphologyEx(cv2.medianBlur(small, 3), cv2.MORPH_CLOSE, brush)
    paper = cv2.resize(paper, pixels.shape[1::-1], interpolation=cv2.INTER_LINEAR)
    # Ink in a shadow is darker by the same share, not by the same amount.
    darker = cv2.divide(cv2.subtract(paper, pixels), np.maximum(paper, 70), scale=255)
    return reduce(cv2.max, cv2.split(darker))


def _ink_is_lighter(small: Array) -> bool:
    """Paper is what most of a neighbourhood looks like; ink is what stands out from it."""
    grey = cv2.cvtColor(small, cv2.COLOR_RGB2GRAY)
    height, width = grey.shape
    if height > 3 * width:  # a 1, cropped so tight that only the corners are paper
        return bool(grey[height // 2].mean() > grey[np.ix_([0, -1], [0, -1])].mean())
    reach = max(height, width) // 2
    paper = cv2.medianBlur(np.pad(grey, reach, "symmetric"), 2 * reach + 1)[reach:, reach:][:height, :width]
    difference = grey.astype(np.float32) - paper
    far = np.abs(difference)
    # Ink is thin, so weigh each difference by the fine detail there: a shadow has none.
    detail = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    return bool((difference * far * detail).sum() > 0)


def _threshold(contrast: Grey) -> Grey:
    """Clear ink, with any fainter ink that is joined to it."""
    counts = cv2.calcHist([contrast], [0], None, [256], [0, 256]).ravel().cumsum()
    paper, grain = np.searchsorted(counts, counts[-1] * np.array([0.3, 0.5])).tolist()
    paper = min(paper, 100)  # a tight crop can be mostly ink
    darkest = int(np.searchsorted(counts, counts[-1] - max(3, counts[-1] ** 0.5 / 20)))
    if darkest - paper < max(FAINTEST_INK, min(12 * (grain - paper), 60)) or _is_smooth(contrast):
        return np.zeros_like(contrast)
    faint = as_mask(contrast > int(paper + 0.38 * (darkest - paper)))
    blobs = Blobs(faint)
    return blobs.mask_of(blobs.under(contrast > int(paper + 0.6 * (darkest - paper))))


def _is_smooth(contrast: Grey) -> bool:
    """Ink has edges. What has none is uneven light."""
    return bool(
        cv2.morphologyEx(contrast, cv2.MORPH_GRADIENT, np.ones((7, 7), np.uint8)).max() < FAINTEST_INK
    )


def _writing(mask: Grey) -> Grey:
    """Leave out dust, and bits of whatever lies beside the writing."""
    blobs = Blobs(mask)
    if len(blobs.stats) < 2:
        return mask
    height, width = mask.shape
    left, top, wide, tall, area = blobs.stats.T
    right, bottom = left + wide, top + tall
    along_side = ((left == 0) | (right == width)) & (wide < 0.08 * width) & (wide < tall / 4)
    along_end = ((top == 0) | (bottom == height)) & (tall < 0.08 * height)
    size = np.maximum(wide, tall)
    edge = along_side | along_end
    if size[~edge].max(initial=0) < 0.1 * size.max():
        edge[:] = False
    main = int(np.argmax(np.where(edge, 0, size * np.sqrt(area))))
    # Other writing is on the same line as the main blob; small bits count only close to it.
    gap_x = np.maximum(left - right[main], left[main] - right)
    gap_y = np.maximum(top - bottom[main], top[main] - bottom)
    large = (size > 0.2 * size[main]) & (gap_y < 0.5 * size[main])
    near = (area > 0.02 * area[main]) & (np.maximum(gap_x, gap_y) < 0.12 * size[main])
    return blobs.mask_of(~edge & (large | near))


def _shrunk(image: Array, side: int) -> Array:
    while min(image.shape[:2]) > 4 and max(image.shape[:2]) >= 2 * side:  # exact halving is much faster
        image = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    scale = min(1, side / max(image.shape[:2]))
    size = max(1, round(image.shape[1] * scale)), max(1, round(image.shape[0] * scale))
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA)
