"""Changes to a model's input: random ones for training, and measured ones for testing it."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from digitlab.arrays import FULL_INK, Array, Images, Random


def wobble(images: Images, random: Random, strength: float = 1) -> Images:
    """Turn, stretch, shift and bend each picture a little, so none is seen twice."""
    count, side, _ = images.shape
    spread = np.array([0.06, 0.07, 0.07] + [0.022] * 9, np.float32) * strength
    moves = random.standard_normal((count, 2, 12), np.float32) * spread
    turn = random.normal(0, 0.09 * strength, count)
    moves[:, 0, 2] -= turn
    moves[:, 1, 1] += turn
    moves[:, 0, 1] += 1  # start from "x stays x, y stays y"
    moves[:, 1, 2] += 1
    sources = (moves.reshape(-1, 12) @ _warp_basis(side) + 1) * ((side - 1) / 2)
    sources = sources.reshape(count, 2, side, side)
    warped = np.empty(images.shape, np.float32)
    for image, (x, y), out in zip(images.astype(np.float32), sources, warped, strict=True):
        cv2.remap(image, x, y, cv2.INTER_LINEAR, dst=out)
    return warped


def smudge(images: Images, random: Random, strength: float = 1) -> Images:
    """Make the ink heavier or lighter, and rub a small square out of some pictures."""
    count, side, _ = images.shape
    full, size = np.float32(FULL_INK[side]), round(side / 6)
    heaviness = np.exp(random.standard_normal((count, 1, 1), np.float32) * (0.25 * strength))
    corners = random.integers(side // 7, side - side // 7 - size + 1, (2, count, 1))
    rows, columns = (corners <= np.arange(side)) & (np.arange(side) < corners + size)  # each (count, side)
    rubbed = rows[:, :, None] & columns[:, None, :] & (random.random((count, 1, 1)) < 0.45 * strength)
    return full * (images / full) ** heaviness * ~rubbed


@cache
def _warp_basis(side: int) -> Array:
    """Twelve smooth fields over the picture: a constant, two slopes and nine waves."""
    y, x = np.mgrid[-1 : 1 : side * 1j, -1 : 1 : side * 1j]
    waves = [np.cos(2.4 * i * x + j) * np.cos(2.4 * j * y + i) for i in range(3) for j in range(3)]
    waves[0] = np.sin(3 * x) * np.sin(3 * y)
    return np.stack([np.ones_like(x), x, y, *waves]).reshape(12, -1).astype(np.float32)


def shift(images: Images, percent: float) -> Images:
    move = np.array([[1, 0, percent / 100 * images.shape[1]], [0, 1, 0]], float)
    return _each(images, lambda image: cv2.warpAffine(image, move, image.shape))


def rotate(images: Images, degrees: float) -> Images:
    middle = (images.shape[1] - 1) / 2
    turn = cv2.getRotationMatrix2D((middle, middle), -degrees, 1)
    return _each(images, lambda image: cv2.warpAffine(image, turn, image.shape))


def thicken(images: Images, percent: float) -> Images:
    """Widen the pen by a share of the picture's side, or narrow it if negative."""
    if not percent:
        return images.astype(np.float32)
    fine = 112  # pixels are too coarse for small steps, so work on an enlargement
    reach = 2 * max(1, round(abs(percent) / 200 * fine)) + 1
    pen = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (reach, reach))
    spread = cv2.dilate if percent > 0 else cv2.erode

    def change(image: Array) -> Array:
        large = cv2.resize(image, (fine, fine), interpolation=cv2.INTER_NEAREST)
        return cv2.resize(spread(large, pen), image.shape, interpolation=cv2.INTER_AREA)

    return _each(images, change)


def add_noise(images: Images, percent: float) -> Images:
    full = FULL_INK[images.shape[1]]
    noise = np.random.default_rng(0).standard_normal(images.shape, np.float32)
    return np.clip(images + noise * (percent / 100 * full), 0, full)


def _each(images: Images, change: Callable[[Array], Array]) -> Images:
    return np.stack([change(image) for image in images.astype(np.float32)])


class Distortion(NamedTuple):
    apply: Callable[[Images, float], Images]
    axis: str
    amounts: tuple[float, ...]


DISTORTIONS = {
    "Shift": Distortion(shift, "Shift to the right (% of width)", tuple(range(-24, 25, 4))),
    "Rotation": Distortion(rotate, "Turn clockwise (degrees)", tuple(range(-60, 61, 10))),
    "Thickness": Distortion(thicken, "Extra pen width (% of width)", tuple(range(-6, 19, 2))),
    "Noise": Distortion(add_noise, "Noise (standard deviation, % of full ink)", tuple(range(0, 61, 5))),
}
