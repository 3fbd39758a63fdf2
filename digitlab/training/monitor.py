"""Measures a model as it learns, through the same forward pass that will serve it."""

import math
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from digitlab.arrays import NOT_A_DIGIT, Array
from digitlab.data.dataset import DataSet
from digitlab.errors import InputError
from digitlab.models.history import History, Point
from digitlab.models.model import ONE_HOT, Card, Core, Model, scores_from
from digitlab.training.lesson import Lesson

SMALLEST_PROBABILITY = 1e-38  # about where single precision ends


class DivergedError(InputError):
    def __init__(self) -> None:
        super().__init__(
            "The loss went up instead of down: each step overshot by more than the last had gained. "
            "Try a learning rate ten times smaller, and scaled pixels."
        )


class Progress(NamedTuple):
    done: float  # 0 to 1
    history: History
    model: Model | None


class Fitted(NamedTuple):
    """What a trainer hands back."""

    core: Core
    framework_outputs: Callable[[Array], Array]  # the framework's own answer, for flat pixels
    seconds: float


class Monitor:
    def __init__(self, card: Card, lesson: Lesson, report: Callable[[Progress], None]) -> None:
        self.card, self.lesson, self.report = card, lesson, report
        self.history = History(loss="cross-entropy" if card.output == "probabilities" else "squared error")
        self.snapshots: list[Core] = []
        self.started = time.perf_counter()

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self.started

    def measure(
        self,
        core: Core,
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
        model = Model("", self.card, core)
        seen = self.lesson.train if train is None else train
        for split, whole in (("training", seen), (self.lesson.held_out_name, self.lesson.held_out)):
            data = whole.spread(most)
            with np.errstate(all="ignore"):  # a diverging network overflows
                outputs = model.outputs(data.images)
                loss = self._loss(outputs, data.labels)
            if not math.isfinite(loss):
                raise DivergedError
            point = Point(
                split=split, progress=progress, step=step, seconds=seconds,
                loss=loss, accuracy=accuracy(outputs, data.labels), examples=len(data),
            )  # fmt: skip
            self.history.points.append(point)
        if keep:
            self.snapshots.append(core)
            self.history.snapshots.append(progress)
        self.report(Progress(done, self.history, model))
        return self.history.points[-2]["loss"] or 0

    def _loss(self, outputs: Array, labels: Array) -> float:
        if self.card.output == "probabilities":
            right = outputs[np.arange(len(labels)), labels]
            return float(-np.log(np.maximum(right, SMALLEST_PROBABILITY)).mean())
        wanted = labels[:, None] if self.card.output == "value" else ONE_HOT[labels]
        return float(np.square(outputs - wanted, dtype=np.float64).mean())


def accuracy(outputs: Array, labels: Array) -> float:
    """Among the pictures that are digits."""
    right = scores_from(outputs).argmax(axis=1) == labels
    return float(right[labels != NOT_A_DIGIT].mean())
