"""Generated drawings, one at a time or as a data set."""

from collections.abc import Callable
from typing import Any

import numpy as np

from digitlab.arrays import NOT_A_DIGIT, Random, Strokes
from digitlab.data.dataset import DataSet
from digitlab.data.handwriting.doodles import details, doodle, scribble, silhouette, tool
from digitlab.data.handwriting.pen import in_a_hand, write
from digitlab.data.handwriting.signs import OTHER_SIGNS
from digitlab.data.handwriting.styles import STYLES
from digitlab.ink.normalise import normalise
from digitlab.ink.strokes import bounds, without_specks


def digit(value: int, random: Random) -> Strokes:
    return _any_of(STYLES[value], random)


def example(value: int, random: Random) -> dict[str, Any]:
    """A drawing in a steady hand, with the size of the pad that it lies on."""
    strokes = write(random.choice(list(STYLES[value].values())[:3]), random)
    middle = bounds(strokes).centre
    return {
        "strokes": [(stroke - middle + 75).round(1).tolist() for stroke in strokes],
        "width": 150,
        "height": 150,
    }


def number(values: list[int], random: Random, gaps: tuple[float, float] = (12, 35)) -> Strokes:
    """Digits side by side, each about 100 tall."""
    strokes: Strokes = []
    edge = 0.0
    for value in values:
        size = random.uniform(0.8, 1.1)
        glyph = [stroke * size for stroke in without_specks(digit(value, random))]
        box = bounds(glyph)
        strokes += [stroke + (edge - box.left, 50 - 50 * size) for stroke in glyph]
        edge += box.width + random.uniform(*gaps)
    return strokes


def not_a_digit(random: Random) -> Strokes:
    makers = list(NON_DIGIT_SHARES)
    return makers[random.choice(len(makers), p=list(NON_DIGIT_SHARES.values()))](random)


def generated(digits: int, others: int, side: int, seed: int) -> DataSet:
    """So many digits, evenly spread over 0-9, followed by so many non-digits."""
    random = np.random.default_rng(seed)
    labels = np.r_[np.arange(digits) % 10, np.full(others, NOT_A_DIGIT)].astype(np.uint8)
    images = np.empty((len(labels), side, side), np.uint8)
    for row, label in enumerate(labels.tolist()):
        strokes = not_a_digit(random) if label == NOT_A_DIGIT else digit(label, random)
        images[row] = normalise(without_specks(strokes), side)
    return DataSet(images, labels)


def _any_of(paths: dict[str, str], random: Random) -> Strokes:
    path = list(paths.values())[random.integers(len(paths))]
    return in_a_hand(write(path, random), random)


def _sign(random: Random) -> Strokes:
    return _any_of(OTHER_SIGNS, random)


def _digits_in_a_row(random: Random) -> Strokes:
    """So that the model can say "that is two digits, not one"."""
    return number(random.integers(10, size=random.choice((2, 2, 2, 2, 3))).tolist(), random, (-4, 35))


def _digits_in_a_column(random: Random) -> Strokes:
    upper, lower = (number([int(random.integers(10))], random) for _ in range(2))
    drop = bounds(upper).bottom - bounds(lower).top + random.uniform(22, 70)
    return upper + [stroke + (random.normal(0, 8), drop) for stroke in lower]


def _negative_digit(random: Random) -> Strokes:
    return write("-110:-60,35:75 -40:-20,40:70", random) + number([int(random.integers(10))], random)


def _decorated_digit(random: Random) -> Strokes:
    """Many a sketch has a digit's shape somewhere in it."""
    strokes = [stroke - (30, 50) for stroke in digit(int(random.integers(10)), random)]
    return strokes + details(np.concatenate(strokes), int(random.integers(3, 6)), random)


def _by_hand(sketch: Callable[[Random], Strokes]) -> Callable[[Random], Strokes]:
    return lambda random: in_a_hand(sketch(random), random)


NON_DIGIT_SHARES = {
    _sign: 0.26,
    _digits_in_a_row: 0.2,
    _digits_in_a_column: 0.02,
    _negative_digit: 0.03,
    _decorated_digit: 0.04,
    _by_hand(doodle): 0.18,
    _by_hand(silhouette): 0.15,
    _by_hand(tool): 0.05,
    _by_hand(scribble): 0.07,
}
