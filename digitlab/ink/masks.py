"""Masks: pictures of 0 for paper and 255 for ink, as OpenCV wants them."""

import cv2
import numpy as np

from digitlab.arrays import Array, Grey


def as_mask(inked: Array) -> Grey:
    return inked * np.uint8(255)


def blobs_in(mask: Grey) -> tuple[Array, Array]:
    """Each pixel's blob, and each blob's left, top, width, height and area. Blob 0 is the paper."""
    _, blobs, stats, _ = cv2.connectedComponentsWithStats(mask)
    return blobs, stats


def touches_edge(mask: Grey) -> bool:
    return bool(mask[[0, -1]].any() or mask[:, [0, -1]].any())
