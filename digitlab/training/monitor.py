"""Measures a model as it learns, through the same forward pass that will serve it."""

import math
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from digitlab.arrays import Array
from digitlab.data.dataset import DataSet
from digitlab.errors import InputError
from digitlab.models.estimator import Estimator
from digitlab.models.history import History, Point
from digitlab.models.model import ONE_HOT, Card, Model, accuracy
from digitlab.training.training_data import TrainingData

SMALLEST_PROBABILITY = 1e-38  # about where single precision ends
LOSSES = {"probabilities": "cross-entropy", "scores": "squared error", "value": "squared error"}


class DivergedError(InputError):
    def __init__(self) -> None:
        super().__init__(
            "The loss went up instead of down: each step overshot by more than the last had gained. "
            "Try a learning rate ten or a hundred times smaller, and scale the pixels if they are not scaled."
        )


class Progress(NamedTuple):
    done: float  # 0 to 1
    history: History
    model: Model | None


class Fitted(NamedTuple):
    """What a trainer hands back."""

    estimator: Estimator
    framework_outputs: Callable[[Array], Array]  # the framework's own answer, for flat pixels
    seconds: float


class Monitor:
    def __init__(self, card: Card, training_data: TrainingData, report: Callable[[Progress], None]) -> None:
        self.card, self.training_data, self.report = card, training_data, report
        self.history = History(loss=LOSSES.get(card.output, ""))
        self.checkpoints: list[Estimator] = []
        self.notes: list[str] = []  # for the user, about anything that was decided for them
        self.started = time.perf_counter()

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self.started

    def measure(
        self,
        estimator: Estimator,
        progress: float,
        done: float,
        *,
        keep: bool,
        step: int | None = None,
        seconds: float | None = None,
        train: DataSet | None = None,
        most: int = 10_000,
    ) -> float:
        """Add a point to both curves, keep the weights if asked, and return the training loss."""
        model = Model("", self.card, estimator)
        seen = self.training_data.train if train is None else train
        for split, whole in (
            ("training", seen),
            (self.training_data.held_out_name, self.training_data.held_out),
        ):
            data = whole.subsample(most)
            with np.errstate(all="ignore"):  # a diverging network overflows
                outputs = model.outputs(data.images)
                loss = self._loss(outputs, data.labels)
            if not math.isfinite(loss or 0):
                raise DivergedError
            point = Point(
                split=split, progress=progress, step=step, seconds=seconds,
                loss=loss, accuracy=accuracy(outputs, data.labels), examples=len(data),
            )  # fmt: skip
            self.history.points.append(point)
        if keep:
            self.checkpoints.append(estimator)
            self.history.snapshots.append(progress)
        self.report(Progress(done, self.history, model))
        return self.history.points[-2]["loss"] or 0

    def measure_subset(self, estimator: Estimator, subset: DataSet, seconds: float) -> None:
        """A point on a learning curve, for a model fitted to only some of the pictures."""
        done = len(subset) / len(self.training_data.train)
        self.measure(estimator, len(subset), done, keep=True, seconds=seconds, train=subset)

    def _loss(self, outputs: Array, labels: Array) -> float | None:
        if not self.history.loss:
            return None
        if self.card.output == "probabilities":
            of_label = outputs[np.arange(len(labels)), labels]
            return float(-np.log(np.maximum(of_label, SMALLEST_PROBABILITY)).mean())
        wanted = labels[:, None] if self.card.output == "value" else ONE_HOT[labels]
        return float(np.square(outputs - wanted, dtype=np.float64).mean())
