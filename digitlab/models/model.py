"""A trained model: its estimator, and the card that says what it is."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, TypedDict

import msgspec
import numpy as np

from digitlab.arrays import FULL_INK, NOT_A_DIGIT, Array, Images
from digitlab.errors import InputError
from digitlab.models.estimator import Estimator, Family
from digitlab.models.scaling import Scaling

type Output = Literal["probabilities", "scores", "value", "votes", "margins"]
type Share = Annotated[float, msgspec.Meta(ge=0, le=1)]
ONE_HOT = np.eye(10, dtype=np.float32)
TINY = 1e-44  # keeps a sum of probabilities above zero


class DataCard(TypedDict, total=False):
    """What a model learned from."""

    name: str
    pictures: int
    sha256: str
    notes: list[str]  # what was decided or left out while reading the user's files
    held_out: int  # of the user's own pictures
    before: Share  # the accuracy on those, of the model that was fine-tuned
    after: Share


class Card(msgspec.Struct, frozen=True):
    name: str
    side: int  # 28 or 8
    scaling: Scaling
    output: Output
    framework: str
    about: str = ""
    order: int | None = None  # a shipped model's place on the board
    group: str = ""  # of models that were imported together, such as a class's homework
    reference: Share | None = None  # the accuracy that the recipe is known for
    recipe: dict[str, Any] = {}
    data: DataCard = {}
    libraries: dict[str, str] = {}
    created: str = ""
    train_seconds: float | None = None
    train_accuracy: Share | None = None
    test_accuracy: Share = 0.0

    def __post_init__(self) -> None:
        if self.side not in FULL_INK:
            raise ValueError("the side must be 28 or 8")


@dataclass(frozen=True, eq=False)
class Model:
    id: str
    card: Card
    estimator: Estimator
    folder: Path = Path()
    place: int = 0  # among the shipped models, or among the user's

    @property
    def name(self) -> str:
        return self.card.name

    @property
    def side(self) -> int:
        return self.card.side

    @property
    def family(self) -> Family:
        return self.estimator.family

    @cached_property
    def can_refuse(self) -> bool:
        """Whether it has an eleventh output, for "not a digit"."""
        return self.outputs(np.zeros((self.side, self.side))).shape[1] > NOT_A_DIGIT

    def as_kind[Kind: Estimator](self, kind: type[Kind]) -> Kind:
        """The estimator, for code that is written for one kind."""
        if not isinstance(self.estimator, kind):
            raise InputError(f"“{self.name}” is not a {kind.kind}")
        return self.estimator

    def scale(self, images: Images) -> Array:
        """Pixels as the estimator sees them: (n, side, side)."""
        images = np.asarray(images)
        side = self.side
        shapes = (side, side), (side * side,), (side, side, 1)
        if not images.size or not any(images.shape[-len(shape) :] == shape for shape in shapes):
            raise InputError(f"{self.id}: expected pictures of {side}×{side}, got shape {images.shape}")
        return self.card.scaling(images.reshape(-1, side, side))

    def outputs(self, images: Images) -> Array:
        """What the model itself puts out: (n, 10), (n, 11) if it can refuse, or (n, 1)."""
        return self.in_batches(self.estimator, images)

    def in_batches(self, forward: Callable[[Array], Array], images: Images) -> Array:
        images = np.asarray(images)
        batch = self.estimator.batch_size
        if images.size <= batch * self.side**2:
            return forward(self.scale(images))
        batches = (images[start : start + batch] for start in range(0, len(images), batch))
        return np.concatenate([forward(self.scale(pictures)) for pictures in batches])

    def scores(self, images: Images) -> Array:
        """Ten numbers for each picture. The largest is the model's digit."""
        images = np.asarray(images)
        if images.dtype.kind in "fb" and images.size:
            _check_units(images, FULL_INK[self.side])
        return scores_from(self.outputs(images))

    def predict(self, images: Images) -> Array:
        return self.scores(images).argmax(axis=1)


def _check_units(images: Images, full_ink: int) -> None:
    """Either mistake would give a digit all the same. Faint pictures do exist, so they only get a warning."""
    if not np.isfinite(images).all():
        raise InputError("some pixels are missing or infinite")
    if 0 < images.max() <= 1:
        warnings.warn(
            f"these pixels are 0-1, and full ink is {full_ink}; multiply them by that", stacklevel=3
        )


def scores_from(outputs: Array) -> Array:
    if outputs.shape[1] == 1:
        return ONE_HOT[np.rint(outputs[:, 0]).clip(0, 9).astype(int)]
    if outputs.shape[1] > NOT_A_DIGIT:  # "if it is a digit, which?"
        digits = outputs[:, :NOT_A_DIGIT].astype(np.float64) + TINY
        return digits / digits.sum(axis=1, keepdims=True)
    return outputs


def accuracy(outputs: Array, labels: Array) -> float:
    """Among the pictures that are digits."""
    correct = scores_from(outputs).argmax(axis=1) == labels
    return float(correct[labels != NOT_A_DIGIT].mean())
