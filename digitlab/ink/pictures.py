"""From a picture to the strokes that it shows."""

from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from digitlab.arrays import Array, Grey, Strokes
from digitlab.errors import InputError
from digitlab.ink.decoding import Picture
from digitlab.ink.paper import find_ink
from digitlab.ink.trace import trace

SIDES = (400, 800, 1600)  # the least that a picture's longer side is shrunk to, at each look
THINNEST_PEN, SMALLEST_DIGIT = 3, 48  # in pixels; below these, lines break up and loops fill in


class Found(NamedTuple):
    pixels: Array  # upright, opaque and perhaps shrunk
    ink: Grey  # a mask of the same size
    strokes: Strokes  # in pixels of the upright original
    scale: float  # original pixels to each of these


def read_picture(source: bytes | Image.Image) -> Found:
    """For callers that give one answer."""
    picture = Picture(source)
    first, *others = picture.pages()
    if others:
        raise InputError(
            f"this TIFF has {len(others) + 1} pages; the command digitlab predict reads them all"
        )
    picture.turn_to(first)
    return find_writing(picture)


def find_writing(picture: Picture) -> Found:
    """Most photos can be read small. A fine pen, or a sheet of many rows, gets a closer look."""
    longest = max(picture.image.size)
    for side in SIDES:
        pixels = picture.pixels(side)
        ink = find_ink(pixels)
        if longest < 2 * side or _is_large_enough(ink):  # in the first case it was not shrunk
            break
    scale = longest / max(ink.shape)
    return Found(pixels, ink, [stroke * scale for stroke in trace(ink)], scale)


def _is_large_enough(ink: Grey) -> bool:
    outlines, _ = cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    if not outlines:
        return False
    # A line's area is its width times its length, and its outline is twice its length.
    lengths = np.array([cv2.arcLength(outline, closed=True) / 2 for outline in outlines])
    if cv2.countNonZero(ink) <= THINNEST_PEN * lengths.sum() or not lengths.any():
        return False
    sizes = [max(cv2.boundingRect(outline)[2:]) for outline in outlines]
    return bool(np.average(sizes, weights=lengths) >= SMALLEST_DIGIT)
