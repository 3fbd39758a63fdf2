"""A model's answers on a labelled set, and the questions that pages ask about them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from digitlab.analysis.metrics import confusion, wilson_interval
from digitlab.arrays import Array
from digitlab.data.collections import database
from digitlab.data.dataset import picture_hashes
from digitlab.data.views import BUILT_IN, TEST_SETS, DataView
from digitlab.models import store
from digitlab.models.model import Model, scores_from


@dataclass(frozen=True, eq=False)
class Evaluation:
    model: Model
    view: DataView
    outputs: Array

    @cached_property
    def scores(self) -> Array:
        return scores_from(self.outputs)

    @cached_property
    def answers(self) -> Array:
        return self.scores.argmax(axis=1)

    @property
    def right(self) -> Array:
        return self.answers == self.view.labels

    @cached_property
    def unseen(self) -> Array:
        """For each row, whether it is new to the model, which may have been trained on a user's pictures."""
        learned = store.results(self.model).learned
        if not len(learned):
            return np.ones(len(self.view), bool)
        return ~np.isin(picture_hashes(self.view.images(self.model.side)), learned)

    @property
    def accuracy(self) -> float:
        return float(self.right.mean())

    @property
    def interval(self) -> tuple[float, float]:
        return wilson_interval(int(self.right.sum()), len(self.view))

    @property
    def counts(self) -> Array:
        return confusion(self.view.labels, self.answers)

    def cell(self, true: int, said: int) -> Array:
        """The rows in one cell of the confusion matrix, most confident first."""
        rows = np.flatnonzero((self.view.labels == true) & (self.answers == said))
        is_value = self.model.card.output == "value"  # a number is surest when it is nearest the digit
        confidence = -np.abs(self.outputs[rows, 0] - said) if is_value else self.scores[rows, said]
        return rows[np.argsort(-confidence, kind="stable")]

    def only_right(self, other: "Evaluation") -> Array:
        return np.flatnonzero(self.right & ~other.right)


def evaluate(model: Model, view: DataView) -> Evaluation:
    return _on_built_in(model, view) if view.key in BUILT_IN else _on_collection(model, view)


def hardest(evaluations: Sequence[Evaluation], how_many: int) -> list[tuple[int, int]]:
    """The rows that fool the most models, as (row, models fooled). Newer rows win ties."""
    fooled = np.sum([~each.right for each in evaluations], axis=0)
    rows = np.argsort(fooled, kind="stable")[::-1][:how_many]
    return [(int(row), int(fooled[row])) for row in rows if fooled[row]]


@lru_cache(256)
def _on_built_in(model: Model, view: DataView) -> Evaluation:
    stored = {TEST_SETS[28]: "common", TEST_SETS[model.side]: "test"}.get(view.key)
    outputs = getattr(store.results(model), stored) if stored else model.outputs(view.images(model.side))
    return Evaluation(model, view, outputs)


def _on_collection(model: Model, view: DataView) -> Evaluation:
    """A collection grows while it is watched, so only its new drawings are read."""
    latest = _latest(model, database(), view.key)
    if latest and latest[0].view is view:
        return latest[0]
    images = view.images(model.side)
    outputs = np.repeat(model.outputs(images[:1]), len(view), axis=0)
    new = np.ones(len(view), bool)
    if latest:
        _, rows, old_rows = np.intersect1d(view.ids, latest[0].view.ids, return_indices=True)
        outputs[rows], new[rows] = latest[0].outputs[old_rows], False
    if new.any():
        outputs[new] = model.outputs(images[new])
    result = Evaluation(model, view, outputs)
    latest[:] = [result]
    return result


@lru_cache(256)
def _latest(_model: Model, _database: Path, _key: str) -> list[Evaluation]:
    return []
