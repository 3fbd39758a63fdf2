"""A support vector machine with a Gaussian (RBF) kernel, and a contest between each pair of digits."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from digitlab.arrays import Array
from digitlab.errors import InputError
from digitlab.models.estimator import Arrays, Estimator, Family
from digitlab.models.pca import Projection, distance_weights, squared_distances

FAINTEST_EXPONENT = -60  # smaller powers of e change nothing, and are slow to compute with


@dataclass(frozen=True, eq=False)
class SupportVectorMachine(Estimator):
    projection: Projection
    vectors: Array  # (support vectors, components), in half precision, sorted by label
    labels: Array  # (support vectors,)
    rows: Array  # (support vectors,) where each stood in the training set
    alphas: Array  # (support vectors, 10) how hard each pulls for its own digit against each rival
    bias: Array  # (10, 10) for the row's digit against the column's
    gamma: float

    kind = "svm"
    family = Family("svm", "Support vector machines")
    batch_size = 64  # a row of similarities is as long as the list of support vectors

    def __call__(self, pixels: Array) -> Array:
        """Each digit's narrowest margin: above zero, it has beaten all nine rivals."""
        return narrowest(self.margins(pixels))

    def similarities(self, pixels: Array) -> Array:
        """The kernel, exp(-gamma × distance²), between each picture and each support vector."""
        exponents = squared_distances(self.projection(pixels), self._exponent_weights)
        np.maximum(exponents, FAINTEST_EXPONENT, out=exponents)
        return np.exp(exponents, out=exponents)  # (n, support vectors)

    def margins(self, pixels: Array) -> Array:
        """By how much each digit beats each other: (n, 10, 10)."""
        similarities = self.similarities(pixels)
        pulls = np.stack([similarities[:, own] @ self.alphas[own] for own in self._of_each_digit], axis=1)
        return pulls - pulls.transpose(0, 2, 1) + self.bias

    @cached_property
    def _exponent_weights(self) -> Array:
        return np.float32(-self.gamma) * distance_weights(self.vectors)

    @cached_property
    def _of_each_digit(self) -> list[slice]:
        starts = np.searchsorted(self.labels, range(11)).tolist()
        return [slice(starts[digit], starts[digit + 1]) for digit in range(10)]

    @property
    def parameters(self) -> int:
        return self.vectors.size + 9 * len(self.vectors) + self.projection.components.size

    def weight_pictures(self, side: int) -> Array:
        return self.projection.pictures(side)

    def settings(self) -> dict[str, Any]:
        return {"gamma": self.gamma}

    def arrays(self) -> dict[str, Array]:
        own = {name: getattr(self, name) for name in ("vectors", "labels", "rows", "alphas", "bias")}
        return self.projection._asdict() | own

    def checkpoint_arrays(self) -> dict[str, Array]:
        """All checkpoints share one projection, but the kernel's width was set from each one's data."""
        own = {name: array for name, array in self.arrays().items() if name not in Projection._fields}
        return own | {"gamma": np.array(self.gamma)}

    def at_checkpoint(self, progress: float, arrays: Arrays, side: int) -> Self:
        return self.restore({"gamma": arrays["gamma"]}, {**arrays, **self.projection._asdict()}, side)

    @classmethod
    def restore(cls, settings: dict[str, Any], arrays: Arrays, side: int) -> Self:
        vectors, labels, rows, alphas = (arrays[name] for name in ("vectors", "labels", "rows", "alphas"))
        is_sorted = np.array_equal(labels, np.sort(labels)) and np.isin(labels, range(10)).all()
        if not is_sorted or not labels.shape == rows.shape == vectors.shape[:1] == alphas.shape[:1]:
            raise InputError("its support vectors are not sound")
        gamma = float(settings["gamma"])
        return cls(Projection.restore(arrays), vectors, labels, rows, alphas, arrays["bias"], gamma)


def narrowest(margins: Array) -> Array:
    """Each digit's smallest margin over the other nine."""
    return np.where(np.eye(10, dtype=bool), np.inf, margins).min(axis=2).astype(np.float32)
