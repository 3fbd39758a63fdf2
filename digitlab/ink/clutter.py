"""What else is in a photo of handwriting: the desk, a border, and the paper's ruling."""

import cv2
import numpy as np

from digitlab.arrays import Array, Grey
from digitlab.ink.masks import Blobs

FAINTEST_INK = 14  # of 255; below this a picture is blank


def without_desk(pixels: Array, small: Array) -> Array:
    """If a written sheet lies on something dark, paint everything round it in the sheet's colour."""
    _, bright = cv2.threshold(cv2.cvtColor(small, cv2.COLOR_RGB2GRAY), 0, 255, cv2.THRESH_OTSU)
    outlines, _ = cv2.findContours(bright, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if not outlines or min(bright.shape) < 100:
        return pixels
    outline = max(outlines, key=cv2.contourArea)
    corners = cv2.approxPolyDP(outline, 0.015 * cv2.arcLength(outline, True), True)
    left, top, width, height = cv2.boundingRect(outline)
    edges_touched = (
        (left == 0) + (top == 0) + (left + width == bright.shape[1]) + (top + height == bright.shape[0])
    )
    # A chalk 1 is a bright oblong too, and the lit side of a shadow reaches the picture's edges.
    if not (4 <= len(corners) <= 6 and cv2.isContourConvex(corners)) or edges_touched > 1:
        return pixels
    if min(cv2.minAreaRect(outline)[1]) < 0.25 * min(bright.shape):
        return pixels
    sheet = cv2.erode(cv2.fillPoly(np.zeros_like(bright), [corners], (255,)), np.ones((9, 9), np.uint8))
    if bright[sheet > 0].mean() < 0.8 * 255:  # a fat chalk 0
        return pixels
    colour = np.median(small[sheet > 0], axis=0).astype(np.uint8)
    inside = cv2.resize(sheet, pixels.shape[1::-1], interpolation=cv2.INTER_NEAREST)
    return np.where(inside[..., None] > 0, pixels, colour)


def border_of(mask: Grey) -> Grey:
    """Blobs that run along a whole side of the picture, with a margin round them."""
    sides = np.s_[0], np.s_[-1], np.s_[:, 0], np.s_[:, -1]
    filled = [side for side in sides if mask[side].mean() > 0.6 * 255]
    if not filled:
        return np.zeros_like(mask)
    places, blobs = np.zeros(mask.shape, bool), Blobs(mask)
    for side in filled:
        places[side] = True
    return cv2.dilate(blobs.mask_of(blobs.under(places)), np.ones((9, 9), np.uint8))


def ruling(contrast: Grey) -> Grey:
    """The lines of ruled or squared paper: thin, straight, side by side, and right across."""
    return cv2.max(_lines_across(contrast), cv2.transpose(_lines_across(cv2.transpose(contrast))))


def _lines_across(contrast: Grey) -> Grey:
    height, width = contrast.shape
    nothing = np.zeros_like(contrast)
    if min(height, width) < 48:
        return nothing
    # Few columns are needed to follow a line, but all rows are needed to see it.
    narrow = cv2.resize(contrast, (24, min(height, 500)), interpolation=cv2.INTER_AREA)
    narrow = cv2.dilate(narrow, np.ones((3, 1), np.uint8))
    drops = np.arange(-24, 25) * 0.006 * width * len(narrow) / height  # rows from edge to edge
    tilts = np.array([_sheared(narrow, drop) for drop in drops.tolist()], np.float32)
    profiles = np.sort(tilts)[..., 3]  # (tilts, rows): how dark a row is nearly all the way across
    best = int(np.square(profiles).sum(axis=1).argmax())
    profile = profiles[best].astype(np.int16) - int(np.median(profiles[best]))
    lined = profile > max(FAINTEST_INK, profile.max() // 3)
    lines = np.count_nonzero(lined[1:] & ~lined[:-1]) + lined[0]
    if lines < 2 or lined.sum() / lines > 0.03 * len(narrow) + 3:
        return nothing
    level = cv2.dilate((profile * lined).astype(np.uint8)[:, None], np.ones((3, 1), np.uint8))
    flat = cv2.resize(level, (width, height), interpolation=cv2.INTER_NEAREST)
    ruled = _sheared(flat, -drops[best] * height / len(narrow))
    # Keep ink where it crosses a line: it goes on above and below, and the line does not.
    upright = np.ones((2 * int(lined.sum() / lines * height / len(narrow)) + 1, 1), np.uint8)
    thin = cv2.morphologyEx(contrast, cv2.MORPH_TOPHAT, upright)
    stronger = contrast > 1.6 * ruled.astype(np.float32)
    return np.where(stronger, 0, thin).astype(np.uint8)


def _sheared(image: Grey, drop: float) -> Grey:
    height, width = image.shape
    shear = np.array([[1, 0, 0], [drop / width, 1, -drop / 2]])
    return cv2.warpAffine(image, shear, (width, height), flags=cv2.INTER_NEAREST)
