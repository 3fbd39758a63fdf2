"""Generated drawings, one at a time or as a data set."""

from typing import Any

import numpy as np

from digitlab.arrays import NOT_A_DIGIT, Random, Strokes
from digitlab.data.dataset import DataSet
from digitlab.data.handwriting.doodles import doodle, scribble, silhouette
from digitlab.data.handwriting.pen import in_a_hand, write
from digitlab.data.handwriting.styles import OTHER_SIGNS, STYLES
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
        size = random.uniform(0.9, 1.1)
        glyph = [stroke * size for stroke in without_specks(digit(value, random))]
        box = bounds(glyph)
        strokes += [stroke + (edge - box.left, 0) for stroke in glyph]
        edge += box.width + random.uniform(*gaps)
    return strokes


def not_a_digit(random: Random) -> Strokes:
    luck = random.random()
    if luck < 0.28:
        return _any_of(OTHER_SIGNS, random)
    if luck < 0.5:  # so that the model can say "that is two digits, not one"
        return number(random.integers(10, size=random.choice((2, 2, 2, 3))).tolist(), random, (0, 35))
    sketch = doodle if luck < 0.72 else silhouette if luck < 0.91 else scribble
    return in_a_hand(sketch(random), random)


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
