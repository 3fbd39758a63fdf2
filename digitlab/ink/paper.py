"""Telling ink from paper."""

import cv2
import numpy as np

from digitlab.arrays import Array, Grey
from digitlab.ink.clutter import border_of, without_desk
from digitlab.ink.lighting import contrast_with_paper
from digitlab.ink.masks import FAINTEST_INK, Blobs, as_mask, is_tiny, shrunk, square, touches_edge
from digitlab.ink.ruling import without_ruling
from digitlab.ink.writing import writing_in

SCENE_SIDE = 400  # a desk is looked for on a copy this small
SMOOTHING = 0.9  # in pixels: enough to close the gaps in dithering and chalk
SMALLEST_RAGGED, RAGGED_SMOOTHING = 24, 0.7  # a smaller picture has no detail to spare
PAPER_QUANTILE, GRAIN_QUANTILE, DARKEST_PAPER = 0.3, 0.5, 100  # a tight crop can be mostly ink
GRAIN_MULTIPLE, ROUGHEST_GRAIN = 12, 60  # ink stands out from the paper's grain by so much
# These are shares of the darkest ink's contrast.
CLEAR_INK, FAINT_INK = 0.45, 0.24
STROKE_EDGE = 0.42  # and this is a share of the contrast in the middle of the same stroke
NEIGHBOURHOOD, UPRIGHT = square(9), np.ones((3, 1), np.uint8)
SMALLEST_FRAMED = 0.05  # writing within a border, as a share of the picture


def find_ink(pixels: Array) -> Grey:
    """How much of each pixel of an RGB picture is writing, from 0 to 255."""
    contrast = without_ruling(contrast_with_paper(*without_desk(pixels, shrunk(pixels, SCENE_SIDE))))
    mask = _threshold(contrast)
    if is_tiny(mask):
        return _with_soft_edges(contrast, mask)
    border = border_of(mask)
    if border is not None:  # unless it is the writing itself, cropped tight
        inner = writing_in(_threshold(cv2.subtract(contrast, border)))
        if max(cv2.boundingRect(inner)[2:]) > SMALLEST_FRAMED * max(inner.shape) and not touches_edge(inner):
            return inner
    return writing_in(mask)


def _threshold(contrast: Grey) -> Grey:
    """Hysteresis thresholding: clear ink, with any fainter ink that is joined to it."""
    smooth = contrast if is_tiny(contrast) else cv2.GaussianBlur(contrast, (5, 5), SMOOTHING)
    counts = cv2.calcHist([smooth], [0], None, [256], [0, 256]).ravel().cumsum()
    paper, grain = np.searchsorted(counts, counts[-1] * np.array([PAPER_QUANTILE, GRAIN_QUANTILE])).tolist()
    paper = min(paper, DARKEST_PAPER)
    outliers = max(3, counts[-1] ** 0.5 / 20)  # far fewer pixels than any stroke has
    darkest = int(np.searchsorted(counts, counts[-1] - outliers)) - paper
    if darkest < max(FAINTEST_INK, min(GRAIN_MULTIPLE * (grain - paper), ROUGHEST_GRAIN)):
        return np.zeros_like(contrast)
    peaks = cv2.dilate(smooth, NEIGHBOURHOOD)
    if cv2.subtract(peaks, smooth).max() < FAINTEST_INK:  # ink has edges; what has none is uneven light
        return np.zeros_like(contrast)
    edges = cv2.convertScaleAbs(peaks, alpha=STROKE_EDGE, beta=(1 - STROKE_EDGE) * paper)
    # Smoothing fades specks, but also a hairline, which may be a 1: so clear ink is sought without it.
    is_clear = contrast > int(paper + CLEAR_INK * darkest)
    is_faint = (smooth > int(paper + FAINT_INK * darkest)) | (cv2.erode(as_mask(is_clear), UPRIGHT) > 0)
    blobs = Blobs(as_mask(is_faint & (smooth > edges)))
    return blobs.mask_of(blobs.under(is_clear))


def _with_soft_edges(contrast: Grey, mask: Grey) -> Grey:
    """In a tiny picture much of a digit's shape lies in its grey edges."""
    above_paper = contrast.astype(np.float32) - contrast.min()
    if max(contrast.shape) > SMALLEST_RAGGED:
        above_paper = cv2.GaussianBlur(above_paper, (5, 5), RAGGED_SMOOTHING)
    peaks = np.maximum(cv2.dilate(above_paper, square(3)), max(above_paper.max() / 2, 1))
    return (255 * above_paper / peaks).astype(np.uint8) & cv2.dilate(mask, square(3))
