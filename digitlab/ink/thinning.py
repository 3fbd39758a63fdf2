"""Guo and Hall's thinning: peel ink off from the outside, but never break a line or shorten its end."""

from itertools import count

import cv2
import numpy as np

from digitlab.arrays import Array, Grey

# Each neighbour is one bit of a byte, clockwise from the one above.
NEIGHBOUR_BITS = np.array([[128, 1, 2], [64, 0, 4], [32, 16, 8]], np.float32)


def _survivors(turn: int) -> Array:
    """For each of the 256 neighbourhoods, 1 if its middle pixel stays. Two turns peel opposite sides."""
    bits = np.unpackbits(np.arange(256, dtype=np.uint8)[None], axis=0, bitorder="little").astype(bool)
    bits = np.roll(bits, turn, axis=0)
    sides, corners = bits[::2], bits[1::2]
    next_sides = np.roll(sides, -1, axis=0)
    branches = (~sides & (corners | next_sides)).sum(axis=0)
    neighbours = np.minimum((corners | next_sides).sum(axis=0), (sides | corners).sum(axis=0))
    south, south_west, west, north_west = bits[4:]
    sheltered = west & (south | south_west | ~north_west)
    removed = (branches == 1) & (neighbours >= 2) & (neighbours <= 3) & ~sheltered
    return (~removed).astype(np.uint8)


SURVIVORS = _survivors(0), _survivors(4)


def thin(mask: Grey, layers: int | None = None) -> Grey:
    """Ones where ink is left after so many layers of pixels are gone, or else when only lines are."""
    ink = (mask > 0).view(np.uint8)
    for _ in count() if layers is None else range(layers):
        before = cv2.countNonZero(ink)
        for survivors in SURVIVORS:
            neighbourhoods = cv2.filter2D(ink, -1, NEIGHBOUR_BITS, borderType=cv2.BORDER_CONSTANT)
            cv2.bitwise_and(ink, cv2.LUT(neighbourhoods, survivors), dst=ink)
        if cv2.countNonZero(ink) == before:
            break
    return ink
