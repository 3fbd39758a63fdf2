"""Masks: pictures of 0 for paper and 255 for ink, as OpenCV wants them."""

import cv2
import numpy as np

from digitlab.arrays import Array, Grey
from digitlab.ink.strokes import weighted_median

FAINTEST_INK = 14  # of 255; below this a picture is blank
TINY_SIDE = 48  # in a picture this small, every pixel counts


def is_tiny(picture: Array) -> bool:
    return max(picture.shape[:2]) <= TINY_SIDE or min(picture.shape[:2]) <= TINY_SIDE // 4


def square(side: int) -> Array:
    """A brush for OpenCV's morphology."""
    return np.ones((side, side), np.uint8)


def shrunk(picture: Array, side: int) -> Array:
    """No longer than this, but never under a pixel across."""
    while min(picture.shape[:2]) > 4 and max(picture.shape[:2]) >= 2 * side:  # exact halving is much faster
        picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    scale = min(1, side / max(picture.shape[:2]))
    size = max(1, round(picture.shape[1] * scale)), max(1, round(picture.shape[0] * scale))
    return cv2.resize(picture, size, interpolation=cv2.INTER_LINEAR)


def as_mask(inked: Array) -> Grey:
    return inked * np.uint8(255)


class Blobs:
    """The separate patches of ink in a mask. Only the inked window is searched: most of a photo is paper."""

    def __init__(self, mask: Grey) -> None:
        left, top, width, height = cv2.boundingRect(mask)
        self._shape, self._window = mask.shape, np.s_[top : top + max(height, 1), left : left + max(width, 1)]
        _, numbers, stats, _ = cv2.connectedComponentsWithStats(mask[self._window])
        self._numbers: Array = numbers  # of the blob at each pixel; 0 is the paper
        self.stats: Array = stats[1:] + (left, top, 0, 0, 0)  # each blob's left, top, width, height and area

    @property
    def boxes(self) -> Array:
        """Each blob's left, top, right and bottom."""
        corners, sizes = self.stats[:, :2], self.stats[:, 2:4]
        return np.hstack((corners, corners + sizes))

    def at_edge(self) -> Array:
        """For each blob, whether it touches the edge of the picture."""
        boxes = self.boxes
        return (boxes[:, :2] == 0).any(axis=1) | (boxes[:, 2:] == self._shape[::-1]).any(axis=1)

    def pen_widths(self) -> Array:
        """A long stroke's area is its width times half its outline."""
        inked = (self._numbers > 0).view(np.uint8)
        is_outline = inked > cv2.erode(inked, square(3), borderValue=(0,))
        outlines = np.bincount(self._numbers[is_outline], minlength=len(self.stats) + 1)[1:]
        return 2 * self.stats[:, cv2.CC_STAT_AREA] / outlines

    def digit_height(self) -> float:
        """How tall the writing is: the median of the blobs' heights, with dust and dashes counting little."""
        heights = self.stats[:, cv2.CC_STAT_HEIGHT]
        return weighted_median(heights, heights**2)

    def under(self, places: Array) -> Array:
        """For each blob, whether it has a pixel where `places` is true."""
        return np.bincount(self._numbers[places[self._window]], minlength=len(self.stats) + 1)[1:] > 0

    def mask_of(self, chosen: Array) -> Grey:
        mask = np.zeros(self._shape, np.uint8)
        mask[self._window] = as_mask(np.r_[False, chosen]).take(self._numbers)
        return mask


def touches_edge(mask: Grey) -> bool:
    return bool(mask[[0, -1]].any() or mask[:, [0, -1]].any())
