"""What else is in a photo of handwriting: the desk, and a border."""

import cv2
import numpy as np

from digitlab.arrays import Array, Grey
from digitlab.ink.masks import Blobs, square

SMALLEST_SCENE = 100  # pixels; a smaller picture has no room for a desk
CORNER_TOLERANCE = 0.015  # as a share of the sheet's outline
SHEET_CORNERS = range(4, 9)  # the picture's edge may cut some off
NARROWEST_SHEET = 0.25  # as a share of the picture
BLANK_SHARE = 0.8  # of a sheet, at least
LEAST_SHEET = 0.6  # of the picture, if it runs off several sides
OTHER_TINT, DEEPEST_SHADOW = 0.15, 0.25
MARGIN = square(9)
BORDER_SHARE = 0.8  # of one side of the picture


def without_desk(pixels: Array, small: Array) -> tuple[Array, Array]:
    """If a sheet lies on something dark, paint all round it in its colour, in a picture and a small copy."""
    sheet = _find_sheet(small)
    if sheet is None:
        return pixels, small
    colour = np.median(small[sheet > 0], axis=0).astype(np.uint8)

    def painted(picture: Array) -> Array:
        inside = cv2.resize(sheet, picture.shape[1::-1], interpolation=cv2.INTER_NEAREST)
        return cv2.copyTo(picture, inside, np.full_like(picture, colour))

    return painted(pixels), painted(small)


def _find_sheet(small: Array) -> Grey | None:
    grey = cv2.cvtColor(small, cv2.COLOR_RGB2GRAY)
    _, bright = cv2.threshold(grey, 0, 255, cv2.THRESH_OTSU)
    outlines, _ = cv2.findContours(bright, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if not outlines or min(grey.shape) < SMALLEST_SCENE:
        return None
    outline = max(outlines, key=cv2.contourArea)
    corners = cv2.approxPolyDP(outline, CORNER_TOLERANCE * cv2.arcLength(outline, True), True)
    left, top, width, height = cv2.boundingRect(outline)
    edges_touched = (left == 0) + (top == 0) + (left + width == grey.shape[1]) + (top + height == len(grey))
    if len(corners) not in SHEET_CORNERS or not cv2.isContourConvex(corners):
        return None
    if min(cv2.minAreaRect(outline)[1]) < NARROWEST_SHEET * min(grey.shape):  # a chalk 1
        return None
    sheet = cv2.fillPoly(np.zeros_like(bright), [cv2.convexHull(outline)], (255,))
    if cv2.mean(bright, sheet)[0] < BLANK_SHARE * 255:  # a fat chalk 0
        return None
    # The lit side of a shadow reaches the picture's edges too, but the dark side may hold writing.
    if edges_touched > 1 and not _is_on_something_else(small, sheet):
        return None
    return cv2.erode(sheet, MARGIN)


def _is_on_something_else(small: Array, sheet: Grey) -> bool:
    """Paper in shadow keeps much of its colour, and some of its light."""
    around = cv2.erode(~sheet, square(3))
    if not around.any() or sheet.mean() < LEAST_SHEET * 255:
        return False
    inside, outside = (np.array(cv2.mean(small, mask)[:3]) + 1 for mask in (sheet, around))
    tint = np.abs(outside / outside.sum() - inside / inside.sum()).sum()
    return bool(tint > OTHER_TINT or outside.sum() < DEEPEST_SHADOW * inside.sum())


def border_of(mask: Grey) -> Grey | None:
    """Blobs that run along a whole side of the picture, with a margin round them."""
    sides = np.s_[0], np.s_[-1], np.s_[:, 0], np.s_[:, -1]
    filled = [side for side in sides if mask[side].mean() > BORDER_SHARE * 255]
    if not filled:
        return None
    places, blobs = np.zeros(mask.shape, bool), Blobs(mask)
    for side in filled:
        places[side] = True
    return cv2.dilate(blobs.mask_of(blobs.under(places)), MARGIN)
