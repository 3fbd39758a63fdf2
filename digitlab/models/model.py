"""A trained model: its arrays, and the card that says what they are."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import numpy as np

from digitlab.arrays import NOT_A_DIGIT, Array, Images
from digitlab.errors import InputError
from digitlab.models.forest import Forest
from digitlab.models.network import Network

Estimator = Network | Forest
Output = Literal["probabilities", "scores", "value"]
ONE_HOT = np.eye(10, dtype=np.float32)


@dataclass(frozen=True)
class Card:
    name: str
    side: int  # 28 or 8
    divisor: float  # pixels are divided by this on the way in
    output: Output
    framework: str
    about: str = ""
    order: int | None = None  # a shipped model's place on the board
    reference: float | None = None  # the accuracy that the recipe is known for
    recipe: dict[str, Any] = field(default_factory=dict)
    data: dict[str, Any] = field(default_factory=dict)
    libraries: dict[str, str] = field(default_factory=dict)
    created: str = ""
    train_seconds: float | None = None
    train_accuracy: float | None = None
    test_accuracy: float = 0


@dataclass(frozen=True, eq=False)
class Model:
    id: str
    card: Card
    estimator: Estimator
    folder: Path = Path()

    @property
    def name(self) -> str:
        return self.card.name

    @property
    def side(self) -> int:
        return self.card.side

    @property
    def can_refuse(self) -> bool:
        return isinstance(self.estimator, Network) and self.estimator.layers[-1].bias.size > NOT_A_DIGIT

    @property
    def is_forest(self) -> bool:
        return isinstance(self.estimator, Forest)

    @property
    def is_linear(self) -> bool:
        return isinstance(self.estimator, Network) and len(self.estimator.layers) == 1

    @property
    def has_hidden_layers(self) -> bool:
        return not self.is_forest and not self.is_linear

    @property
    def network(self) -> Network:
        if isinstance(self.estimator, Forest):
            raise InputError(f"“{self.name}” is a forest, and has no layers")
        return self.estimator

    @property
    def forest(self) -> Forest:
        if isinstance(self.estimator, Network):
            raise InputError(f"“{self.name}” is not a forest")
        return self.estimator

    def scale(self, images: Images) -> Array:
        """Pixels as the first layer sees them."""
        images = np.asarray(images)
        side = self.side
        if not images.size or (images.shape[-2:] != (side, side) and images.shape[-1:] != (side * side,)):
            raise InputError(f"{self.id}: expected pictures of {side}×{side}, got shape {images.shape}")
        return images.reshape(-1, side, side).astype(np.float32) / np.float32(self.card.divisor)

    def outputs(self, images: Images) -> Array:
        """What the model itself puts out: (n, 10), (n, 11) if it can refuse, or (n, 1)."""
        return self.in_batches(self.estimator, images)

    def in_batches(self, forward: Callable[[Array], Array], images: Images) -> Array:
        images = np.asarray(images)
        # Small batches keep a convolution's windows in the processor's cache.
        batch = 8 if isinstance(self.estimator, Network) and self.estimator.is_convolutional else 512
        if images.size <= batch * self.side**2:
            return forward(self.scale(images))
        batches = (images[start : start + batch] for start in range(0, len(images), batch))
        return np.concatenate([forward(self.scale(pictures)) for pictures in batches])

    def scores(self, images: Images) -> Array:
        """Ten numbers for each picture. The largest is the model's digit."""
        return scores_from(self.outputs(images))

    def predict(self, images: Images) -> Array:
        return self.scores(images).argmax(axis=1)


def scores_from(outputs: Array) -> Array:
    if outputs.shape[1] == 1:
        return ONE_HOT[np.rint(outputs[:, 0]).clip(0, 9).astype(int)]
    if outputs.shape[1] > NOT_A_DIGIT:  # "if it is a digit, which?"
        digits = outputs[:, :NOT_A_DIGIT].astype(np.float64) + 1e-44
        return digits / digits.sum(axis=1, keepdims=True)
    return outputs


def accuracy(outputs: Array, labels: Array) -> float:
    """Among the pictures that are digits."""
    right = scores_from(outputs).argmax(axis=1) == labels
    return float(right[labels != NOT_A_DIGIT].mean())
