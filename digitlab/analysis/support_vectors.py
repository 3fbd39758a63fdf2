"""Which support vectors decide a contest between two digits, and which weigh the most."""

from typing import NamedTuple

import numpy as np

from digitlab.arrays import Array, Grey
from digitlab.models.model import Model
from digitlab.models.svm import SupportVectorMachine


class Side(NamedTuple):
    """One digit's support vectors in a contest, the hardest pull first."""

    digit: int
    vectors: Array  # their places in the model
    pulls: Array  # weight × similarity to the picture


class Contest(NamedTuple):
    sides: tuple[Side, Side]
    bias: float
    margin: float  # the first side's pulls, less the second's, plus the bias


def learned_digits(model: Model) -> list[int]:
    return np.unique(model.as_kind(SupportVectorMachine).labels).tolist()


def closest_rival(model: Model, picture: Grey, digit: int) -> int:
    (margins,) = model.as_kind(SupportVectorMachine).margins(model.scale(picture))
    rivals = [rival for rival in learned_digits(model) if rival != digit]
    return min(rivals, key=lambda rival: margins[digit, rival])


def contest(model: Model, picture: Grey, this: int, that: int) -> Contest:
    svm, pixels = model.as_kind(SupportVectorMachine), model.scale(picture)
    (margins,), (similarities,) = svm.margins(pixels), svm.similarities(pixels)

    def side(digit: int, rival: int) -> Side:
        pulls = np.where(svm.labels == digit, svm.alphas[:, rival] * similarities, 0)
        vectors = np.argsort(-pulls)[: np.count_nonzero(pulls)]
        return Side(digit, vectors, pulls[vectors])

    sides = side(this, that), side(that, this)
    return Contest(sides, float(svm.bias[this, that]), float(margins[this, that]))


def by_weight(model: Model, digit: int) -> Array:
    """A digit's support vectors, the heaviest over all its contests first."""
    svm = model.as_kind(SupportVectorMachine)
    own = np.flatnonzero(svm.labels == digit)
    return own[np.argsort(-svm.alphas[own].sum(axis=1))]
