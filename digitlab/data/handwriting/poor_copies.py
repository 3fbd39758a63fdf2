"""Digits as poor pictures show them: in a thick pen, a few pixels tall, blurred or noisy."""

import cv2
import numpy as np

from digitlab.arrays import NOT_A_DIGIT, Array, Grey, Random, Strokes
from digitlab.data.dataset import DataSet
from digitlab.data.handwriting.generate import digit, not_a_digit
from digitlab.ink.normalise import draw, normalise
from digitlab.ink.strokes import bounds, without_specks
from digitlab.ink.trace import trace

SIDE = 28
type Example = tuple[Array, int]  # a picture and its label


def poor_copies(mnist: DataSet, count: int, with_non_digits: bool, seed: int) -> DataSet:
    """So many 28×28 pictures, made from MNIST's digits and from generated ones."""
    random = np.random.default_rng([seed, count])
    shares = DIGIT_SHARES | (NON_DIGIT_SHARES if with_non_digits else {})
    makers, weights = list(shares), np.array(list(shares.values()))
    images, labels = np.empty((count, SIDE, SIDE), np.uint8), np.empty(count, np.uint8)
    for row, choice in enumerate(random.choice(len(makers), count, p=weights / weights.sum())):
        image, labels[row] = makers[choice](mnist, random)
        images[row] = image.clip(0, 255)
    return DataSet(images, labels)


def _thick(_: DataSet, random: Random) -> Example:
    label = int(random.integers(10))
    ink = _in_a_thick_pen(digit(label, random), random)
    height, width = ink.shape
    if random.random() < 0.5:  # some scanners stretch every digit to one shape
        width = min(round(height * random.uniform(0.5, 0.75)), round(width * random.uniform(1.5, 3)))
    return _as_read(ink, width / height, int(random.integers(24, 48))), label


def _slab(_: DataSet, random: Random) -> Example:
    """A plain 1 in a broad brush, or stretched to the width of other digits."""
    stem = np.column_stack((random.normal(48, 1.2, 6), np.linspace(16, 80, 6)))
    stem[:, 0] += np.linspace(-1, 1, 6) * random.normal(0, 2.5)
    ink = _cropped(draw([stem], (96, 96), random.uniform(8, 20)))
    return _as_read(ink, random.uniform(0.25, 0.6), int(random.integers(24, 48))), 1


def _thick_non_digit(_: DataSet, random: Random) -> Example:
    return normalise(trace(_in_a_thick_pen(not_a_digit(random), random, thickest=12)), SIDE), NOT_A_DIGIT


def _small(mnist: DataSet, random: Random) -> Example:
    image, label = _any_of(mnist, random)
    large = cv2.resize(image, None, fx=3, fy=3, interpolation=cv2.INTER_LINEAR)
    ink = _cropped(cv2.dilate(large, np.ones(random.integers(1, 7, 2), np.uint8)))
    aspect = ink.shape[1] / ink.shape[0] * random.uniform(0.8, 1.45)
    return _as_read(ink, min(aspect, 1.3), int(random.integers(12, 22))), label


def _blurred(mnist: DataSet, random: Random) -> Example:
    image, label = _any_of(mnist, random)
    return _at_any_strength(cv2.GaussianBlur(image, (0, 0), random.uniform(0.6, 1.8)), random), label


def _averaged(mnist: DataSet, random: Random) -> Example:
    """Several people's attempts at one digit, laid over one another."""
    some = mnist[random.integers(len(mnist), size=random.choice((40, 100, 300)))]
    label = int(some.labels[0])
    return _at_any_strength(some.images[some.labels == label].mean(axis=0), random), label


def _noisy(mnist: DataSet, random: Random) -> Example:
    image, label = _any_of(mnist, random)
    return image + random.normal(0, random.uniform(10, 80), image.shape), label


def _noise(_: DataSet, random: Random) -> Example:
    side = random.choice((SIDE, SIDE, 14, 10))
    noise = random.normal(random.uniform(-150, 200), random.uniform(60, 250), (side, side)).clip(0, 255)
    return cv2.resize(noise, (SIDE, SIDE)) * random.uniform(0.3, 1), NOT_A_DIGIT


def _any_of(mnist: DataSet, random: Random) -> Example:
    row = random.integers(len(mnist))
    return mnist.images[row], int(mnist.labels[row])


def _in_a_thick_pen(strokes: Strokes, random: Random, thickest: float = 17) -> Grey:
    """The pen's width is in pixels, on a drawing of 64."""
    strokes = without_specks(strokes)
    box = bounds(strokes)
    placed = [(stroke - box.centre) * (64 / box.size) + 48 for stroke in strokes]
    return _cropped(draw(placed, (96, 96), random.uniform(6, thickest)))


def _as_read(ink: Grey, aspect: float, height: int) -> Grey:
    """What a model gets from a picture of this ink, so many pixels tall."""
    small = cv2.resize(ink, (max(2, round(height * aspect)), height), interpolation=cv2.INTER_AREA)
    return normalise(trace(cv2.convertScaleAbs(small, alpha=255 / float(small.max()))), SIDE)


def _cropped(ink: Grey) -> Grey:
    left, top, width, height = cv2.boundingRect(ink)
    return ink[top : top + height, left : left + width]


def _at_any_strength(image: Array, random: Random) -> Array:
    return image * (random.uniform(150, 270) / image.max())


DIGIT_SHARES = {_thick: 0.3, _slab: 0.02, _small: 0.4, _blurred: 0.08, _averaged: 0.04, _noisy: 0.05}
NON_DIGIT_SHARES = {_thick_non_digit: 0.09, _noise: 0.02}
