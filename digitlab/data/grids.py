"""The two sizes of data-set picture, and how one travels as text."""

from typing import Any

import numpy as np

from digitlab.arrays import FULL_INK, Grey
from digitlab.errors import InputError

SIDES = {784: 28, 64: 8}


def side_of(shape: tuple[int, ...]) -> int | None:
    """28 or 8 if this is the shape of one data-set picture, flat or square."""
    squeezed = tuple(length for length in shape if length != 1)
    return next((side for flat, side in SIDES.items() if squeezed in ((flat,), (side, side))), None)


def to_hex(grid: Grey) -> str:
    """Two hex digits for each pixel, row by row: how a small picture travels in a message or a link."""
    return np.rint(grid).astype(np.uint8).tobytes().hex()


def from_hex(text: Any) -> Grey:
    try:
        pixels = np.frombuffer(bytes.fromhex(text), np.uint8)
    except TypeError, ValueError:
        pixels = np.empty(0, np.uint8)
    side = side_of(pixels.shape)
    if side is None or pixels.max() > FULL_INK[side]:
        raise InputError("pixels: expected hex for 784 values of 0-255, or 64 of 0-16")
    return pixels.reshape(side, side)
