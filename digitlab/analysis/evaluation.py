"""A model's answers on a labelled set, and the questions that pages ask about them."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from digitlab.analysis.metrics import confusion, wilson_interval
from digitlab.arrays import Array
from digitlab.data.dataset import are_new
from digitlab.data.views import DataView
from digitlab.models.model import Model, scores_from


@dataclass(frozen=True, eq=False)
class Evaluation:
    model: Model
    view: DataView
    outputs: Array
    learned: Array  # the hashes of the user's pictures that the model was trained on

    @cached_property
    def scores(self) -> Array:
        return scores_from(self.outputs)

    @cached_property
    def predicted(self) -> Array:
        return self.scores.argmax(axis=1)

    @property
    def correct(self) -> Array:
        return self.predicted == self.view.labels

    @cached_property
    def unseen(self) -> Array:
        """For each row, whether it is new to the model, which may have been trained on a user's pictures."""
        if not len(self.learned):  # the view's pictures may be slow to make
            return np.ones(len(self.view), bool)
        return are_new(self.view.images(self.model.side), self.learned)

    @property
    def accuracy(self) -> float:
        """This and the figures below leave out what the model learned from. On nothing, it is NaN."""
        return self.accuracy_on(self.unseen)

    def accuracy_on(self, chosen: Array) -> float:
        return float(self.correct[chosen].mean()) if chosen.any() else math.nan

    @property
    def interval(self) -> tuple[float, float]:
        return wilson_interval(int(self.correct[self.unseen].sum()), int(self.unseen.sum()))

    @property
    def counts(self) -> Array:
        return confusion(self.view.labels[self.unseen], self.predicted[self.unseen])

    def new_to_both(self, other: Evaluation) -> Array:
        return self.unseen & other.unseen

    def counts_beside(self, other: Evaluation) -> Array:
        """On the digits that are new to both, so that one matrix can be taken from the other."""
        shared = self.new_to_both(other)
        return confusion(self.view.labels[shared], self.predicted[shared])

    def cell(self, true: int, predicted: int) -> Array:
        """The rows in one cell of the confusion matrix, most confident first."""
        rows = np.flatnonzero((self.view.labels == true) & (self.predicted == predicted) & self.unseen)
        is_value = self.model.card.output == "value"  # a number is surest when it is nearest the digit
        confidence = -np.abs(self.outputs[rows, 0] - predicted) if is_value else self.scores[rows, predicted]
        return rows[np.argsort(-confidence, kind="stable")]

    def only_correct(self, other: Evaluation) -> Array:
        return np.flatnonzero(self.correct & ~other.correct & self.new_to_both(other))
