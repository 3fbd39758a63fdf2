"""Masks: pictures of 0 for paper and 255 for ink, as OpenCV wants them."""

import cv2
import numpy as np

from digitlab.arrays import Array, Grey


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

    def under(self, places: Array) -> Array:
        """For each blob, whether it has a pixel where `places` is true."""
        return np.bincount(self._numbers[places[self._window]], minlength=len(self.stats) + 1)[1:] > 0

    def mask_of(self, chosen: Array) -> Grey:
        mask = np.zeros(self._shape, np.uint8)
        mask[self._window] = as_mask(np.r_[False, chosen]).take(self._numbers)
        return mask


def touches_edge(mask: Grey) -> bool:
    return bool(mask[[0, -1]].any() or mask[:, [0, -1]].any())
