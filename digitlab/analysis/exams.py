"""A model's answers on a labelled set, and the questions that pages ask about them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from digitlab.analysis.metrics import confusion, wilson_interval
from digitlab.arrays import Array
from digitlab.data.collections import database
from digitlab.data.shelves import BUILT_IN, TEST_SETS, Shelf
from digitlab.models import store
from digitlab.models.model import Model, scores_from


@dataclass(frozen=True, eq=False)
class Exam:
    model: Model
    shelf: Shelf
    outputs: Array

    @cached_property
    def scores(self) -> Array:
        return scores_from(self.outputs)

    @cached_property
    def answers(self) -> Array:
        return self.scores.argmax(axis=1)

    @property
    def right(self) -> Array:
        return self.answers == self.shelf.labels

    @property
    def accuracy(self) -> float:
        return float(self.right.mean())

    @property
    def interval(self) -> tuple[float, float]:
        return wilson_interval(int(self.right.sum()), len(self.shelf))

    @property
    def counts(self) -> Array:
        return confusion(self.shelf.labels, self.answers)

    def cell(self, true: int, said: int) -> Array:
        """The rows in one cell of the confusion matrix, most confident first."""
        rows = np.flatnonzero((self.shelf.labels == true) & (self.answers == said))
        is_value = self.model.card.output == "value"  # a number is surest when it is nearest the digit
        sureness = -np.abs(self.outputs[rows, 0] - said) if is_value else self.scores[rows, said]
        return rows[np.argsort(-sureness, kind="stable")]

    def only_right(self, other: "Exam") -> Array:
        return np.flatnonzero(self.right & ~other.right)


def exam(model: Model, shelf: Shelf) -> Exam:
    return _on_built_in(model, shelf) if shelf.key in BUILT_IN else _on_collection(model, shelf)


def hardest(exams: Sequence[Exam], how_many: int) -> list[tuple[int, int]]:
    """The rows that fool the most models, as (row, models fooled). Newer rows win ties."""
    fooled = np.sum([~each.right for each in exams], axis=0)
    rows = np.argsort(fooled, kind="stable")[::-1][:how_many]
    return [(int(row), int(fooled[row])) for row in rows if fooled[row]]


@lru_cache(256)
def _on_built_in(model: Model, shelf: Shelf) -> Exam:
    stored = {TEST_SETS[28]: "common", TEST_SETS[model.side]: "test"}.get(shelf.key)
    outputs = store.results(model)[stored] if stored else model.outputs(shelf.images(model.side))
    return Exam(model, shelf, outputs)


def _on_collection(model: Model, shelf: Shelf) -> Exam:
    """A collection grows while it is watched, so only its new drawings are read."""
    latest = _latest(model, database(), shelf.key)
    if latest and latest[0].shelf is shelf:
        return latest[0]
    images = shelf.images(model.side)
    outputs = np.repeat(model.outputs(images[:1]), len(shelf), axis=0)
    new = np.ones(len(shelf), bool)
    if latest:
        _, rows, old_rows = np.intersect1d(shelf.ids, latest[0].shelf.ids, return_indices=True)
        outputs[rows], new[rows] = latest[0].outputs[old_rows], False
    if new.any():
        outputs[new] = model.outputs(images[new])
    result = Exam(model, shelf, outputs)
    latest[:] = [result]
    return result


@lru_cache(256)
def _latest(_model: Model, _database: Path, _key: str) -> list[Exam]:
    return []
