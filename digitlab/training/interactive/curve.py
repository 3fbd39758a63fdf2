"""How a run is doing, and how it has done so far. It may go on for ever, so the record stays short."""

from functools import cache
from typing import NamedTuple

import numpy as np

from digitlab.analysis.metrics import confusion
from digitlab.arrays import Array
from digitlab.data.dataset import DataSet
from digitlab.data.shipped import shipped
from digitlab.models.loss import cross_entropy, cross_entropy_gradient
from digitlab.models.network import Network
from digitlab.models.scaling import Scaling

TEST_PICTURES, TRAINING_PICTURES = 1000, 300  # that are measured, at most
MOST_POINTS = 120
MOST_MARKS = 30


class Score(NamedTuple):
    loss: float
    accuracy: float
    pictures: int


class Point(NamedTuple):
    step: int
    training: Score
    test: Score


class Measurement(NamedTuple):
    point: Point
    confusion: Array  # on the test pictures
    gradient_sizes: list[float]  # at each layer, from the first on


def measure(network: Network, scaling: Scaling, training: DataSet, step: int) -> Measurement:
    training = training[:TRAINING_PICTURES]
    traces = network.forward(scaling(training.images))
    logits = traces[-1].z
    z_gradients = network.backward(traces, cross_entropy_gradient(logits, training.labels))
    test = scaled_test_set(training.images.shape[-1], scaling)
    test_logits = network.logits(test.images)
    return Measurement(
        Point(step, _score(logits, training.labels), _score(test_logits, test.labels)),
        confusion(test.labels, test_logits.argmax(axis=1)),
        [gradient_size(gradient) for gradient in z_gradients],
    )


def gradient_size(gradient: Array) -> float:
    """The length of a picture's gradient (n, units), on average."""
    return float(np.linalg.norm(gradient, axis=1).mean())


@cache
def scaled_test_set(side: int, scaling: Scaling) -> DataSet:
    test = shipped(side, "test").subsample(TEST_PICTURES)
    return DataSet(scaling(test.images), test.labels)


def _score(logits: Array, labels: Array) -> Score:
    accuracy = (logits.argmax(axis=1) == labels).mean()
    return Score(float(cross_entropy(logits, labels).mean()), float(accuracy), len(labels))


class Mark(NamedTuple):
    """Where settings changed."""

    step: int
    before: dict[str, str]
    after: dict[str, str]

    @property
    def text(self) -> str:
        return ", ".join(
            f"{name} {value}" for name, value in self.after.items() if value != self.before[name]
        )


class Curve:
    def __init__(self) -> None:
        self.points: list[Point] = []
        self.marks: list[Mark] = []
        self._spacing = 1  # the fewest steps between two points, the newest apart

    def add(self, point: Point) -> None:
        points = self.points
        is_crowded = len(points) > 1 and points[-1].step - points[-2].step < self._spacing
        if is_crowded or (points and points[-1].step == point.step):
            points.pop()
        points.append(point)
        if len(points) > MOST_POINTS:
            self.points = points[::2]
            self._spacing = 2 * point.step // MOST_POINTS

    def mark(self, step: int, before: dict[str, str], after: dict[str, str]) -> None:
        """Changes with no step between them make one mark."""
        if self.marks and self.marks[-1].step == step:
            before = self.marks.pop().before
        if step and before != after:
            self.marks = [*self.marks, Mark(step, before, after)][-MOST_MARKS:]
