"""One visitor's small network, from random weights on."""

from typing import Annotated, Literal, NamedTuple

import msgspec
import numpy as np

from digitlab.arrays import FULL_INK, Array, Grey, Images, Random
from digitlab.data.dataset import DataSet
from digitlab.data.shipped import shipped
from digitlab.errors import InputError
from digitlab.models.model import Card, Model
from digitlab.models.network import Network
from digitlab.models.scaling import Scaling
from digitlab.training.interactive.curve import Curve, Measurement, measure
from digitlab.training.trainers.numpy_mlp import Step, descent_step, random_mlp

HIDDEN_UNITS = 16  # few enough to tap on a phone
ALL_PICTURES = 60_000
STEPS_BETWEEN_MEASUREMENTS = 30
LARGEST_WEIGHT = 10_000  # beyond it, a few layers' sums overflow


class Design(msgspec.Struct, frozen=True):
    """What cannot change during a run."""

    side: Literal[28, 8] = 28
    hidden_layers: Literal[0, 1, 2, 3] = 1
    activation: Literal["sigmoid", "tanh", "relu"] = "tanh"


class Settings(msgspec.Struct, frozen=True):
    """What can. At a higher learning rate, each digit taught by hand wipes out the one before."""

    learning_rate: Annotated[float, msgspec.Meta(gt=0, le=10)] = 0.05
    batch: Annotated[int, msgspec.Meta(ge=1, le=128)] = 32
    pictures: Annotated[int, msgspec.Meta(ge=1, le=ALL_PICTURES)] = ALL_PICTURES


class Update(NamedTuple):
    """One step with all that went into it, to be explained."""

    before: Network
    after: Network
    labels: Array
    learning_rate: float
    step: Step
    is_by_hand: bool

    @property
    def pixels(self) -> Array:
        """Of the batch's first picture, which the explanation follows."""
        return self.step.traces[0].x[0, :, :, 0]


class Run:
    def __init__(self, design: Design, settings: Settings, random: Random) -> None:
        self.design, self.settings, self._random = design, settings, random
        self.scaling = Scaling(FULL_INK[design.side])
        self.network = random_mlp(
            design.side**2, [HIDDEN_UNITS] * design.hidden_layers, design.activation, random
        )
        self.untrained = self.network.copy()
        self.steps, self.steps_by_hand = 0, 0
        self.curve = Curve()
        self.measurement = self._measured()

    @property
    def model(self) -> Model:
        return Model("", Card("", self.design.side, self.scaling, "probabilities", "numpy"), self.network)

    @property
    def training_data(self) -> DataSet:
        return shipped(self.design.side, "train")[: self.settings.pictures]

    def change(self, settings: Settings) -> None:
        if settings != self.settings:
            self.curve.mark(self.steps, self._described(self.settings), self._described(settings))
            self.settings = settings
            self.measurement = self._measured()

    def play(self, steps: int) -> None:
        """Take so many steps on the data set."""
        before = self.network.copy()
        for _ in range(steps):
            batch = self._next_batch()
            self._descend(batch.images, batch.labels)
        self._keep_unless_diverged(before, steps)
        if self.steps - self.measurement.point.step >= STEPS_BETWEEN_MEASUREMENTS:
            self.measurement = self._measured()

    def step_on_batch(self) -> Update:
        batch = self._next_batch()
        return self._explained_step(batch.images, batch.labels, is_by_hand=False)

    def step_by_hand(self, picture: Grey, label: int) -> Update:
        return self._explained_step(picture[None], np.array([label]), is_by_hand=True)

    def measure(self) -> None:
        """Bring the measurement up to date."""
        if self.measurement.point.step != self.steps:
            self.measurement = self._measured()

    def _explained_step(self, images: Images, labels: Array, is_by_hand: bool) -> Update:
        before = self.network.copy()
        step = self._descend(images, labels)
        self._keep_unless_diverged(before, 1)
        self.steps_by_hand += is_by_hand
        self.measure()
        return Update(before, self.network.copy(), labels, self.settings.learning_rate, step, is_by_hand)

    def _next_batch(self) -> DataSet:
        data = self.training_data
        return data[self._random.choice(len(data), min(self.settings.batch, len(data)), replace=False)]

    def _descend(self, images: Images, labels: Array) -> Step:
        with np.errstate(all="ignore"):  # a diverging network overflows
            return descent_step(self.network, self.scaling(images), labels, self.settings.learning_rate)

    def _keep_unless_diverged(self, before: Network, steps: int) -> None:
        if all(np.abs(array).max() < LARGEST_WEIGHT for array in self.network.arrays().values()):
            self.steps += steps
            return
        self.network = before
        raise InputError(
            "the weights blew up, so the last steps were undone: lower the learning rate and press Reset"
        )

    def _measured(self) -> Measurement:
        measurement = measure(self.network, self.scaling, self.training_data, self.steps)
        self.curve.add(measurement.point)
        return measurement

    def _described(self, settings: Settings) -> dict[str, str]:
        pictures = min(settings.pictures, len(shipped(self.design.side, "train")))
        return {
            "rate": f"{settings.learning_rate:g}",
            "batch": f"{settings.batch}",
            "pictures": f"{pictures:,}",
        }
