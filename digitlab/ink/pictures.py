"""From a picture to the strokes that it shows."""

from typing import NamedTuple

import cv2
from PIL import Image

from digitlab.arrays import Array, Grey, Strokes
from digitlab.errors import InputError
from digitlab.ink.decoding import Picture
from digitlab.ink.paper import find_ink
from digitlab.ink.trace import trace

COARSE_SIDE, FINE_SIDE = 640, 1280  # the least that a picture's longer side is shrunk to
THINNEST_PEN = 3  # in pixels; thinner ink may have broken up, or hide more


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
        raise InputError(f"this TIFF has {len(others) + 1} pages; `digitlab predict` reads them all")
    picture.turn_to(first)
    return find_writing(picture)


def find_writing(picture: Picture) -> Found:
    """Most photos can be read small. A fine pen, or a sheet of many rows, gets a second, closer look."""
    longest = max(picture.image.size)
    pixels = picture.pixels(COARSE_SIDE)
    ink = find_ink(pixels)
    if max(ink.shape) < longest and _pen_width(ink) < THINNEST_PEN:
        pixels = picture.pixels(FINE_SIDE)
        ink = find_ink(pixels)
    scale = longest / max(ink.shape)
    return Found(pixels, ink, [stroke * scale for stroke in trace(ink)], scale)


def _pen_width(ink: Grey) -> float:
    """A line's area is its width times its length, and its outline is twice its length."""
    outlines, _ = cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    length = sum(cv2.arcLength(outline, closed=True) for outline in outlines) / 2
    return cv2.countNonZero(ink) / length if length else 0
