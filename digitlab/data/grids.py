"""Arrays of pixel values, brought to a data set's own units."""

from typing import Any

import numpy as np

from digitlab.arrays import FULL_INK, Array, Grey, Images
from digitlab.errors import InputError

SIDES = {784: 28, 64: 8}


def units_factor(side: int, lowest: float, highest: float) -> float:
    """What to multiply by, given the range of a whole file: 0-1, 0-16 or 0-255."""
    if not 0 <= lowest <= highest <= 255:
        raise InputError(f"expected pixel values of 0-255, 0-16 or 0-1, found {lowest:g} to {highest:g}")
    return FULL_INK[side] / next(full for full in (1, 16, 255) if highest <= full)


def side_of(shape: tuple[int, ...]) -> int | None:
    """28 or 8 if this is the shape of one data-set picture, flat or square."""
    squeezed = tuple(length for length in shape if length != 1)
    return next((side for flat, side in SIDES.items() if squeezed in ((flat,), (side, side))), None)


def in_native_units(images: Array) -> Images:
    side = side_of(images.shape[1:])
    if side is None or images.dtype.kind not in "biuf":
        raise InputError(f"expected numbers for pictures of 28×28 or 8×8, found shape {images.shape}")
    if not len(images):
        raise InputError("there are no pictures in it")
    factor = units_factor(side, float(images.min()), float(images.max()))
    images = images.reshape(-1, side, side)
    return images if factor == 1 else images.astype(np.float32) * np.float32(factor)


def to_hex(grid: Grey) -> str:
    """Two hex digits for each pixel, row by row: how a small picture travels in a message or a link."""
    return np.rint(grid).astype(np.uint8).tobytes().hex()


def from_hex(text: Any) -> Grey:
    try:
        pixels = np.frombuffer(bytes.fromhex(text), np.uint8)
    except (TypeError, ValueError):
        pixels = np.empty(0, np.uint8)
    side = side_of(pixels.shape)
    if side is None or pixels.max() > FULL_INK[side]:
        raise InputError("pixels: expected hex for 784 values of 0-255, or 64 of 0-16")
    return pixels.reshape(side, side)


def digit_labels(labels: Array, count: int) -> list[str]:
    if labels.shape == (count, 10):  # one-hot
        labels = labels.argmax(axis=1)
    if labels.size != count:
        raise InputError(f"{count:,} pictures but {labels.size:,} labels")
    if labels.dtype.kind in "US" and np.char.isdigit(labels).all():
        labels = labels.astype(float)
    if labels.dtype.kind not in "iuf" or not np.isin(labels, range(10)).all():
        raise InputError("every label must be a digit from 0 to 9")
    return [str(label) for label in labels.astype(int).ravel().tolist()]
