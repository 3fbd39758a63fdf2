"""k-nearest neighbours: the training digits that are most like this one vote."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from digitlab.arrays import Array
from digitlab.errors import InputError
from digitlab.models.estimator import Arrays, Estimator, Family
from digitlab.models.pca import Projection, distance_weights, squared_distances

GROUP_SIZE = 64


@dataclass(frozen=True, eq=False)
class NearestNeighbours(Estimator):
    projection: Projection
    points: Array  # (training digits, components), in half precision
    labels: Array  # (training digits,)
    k: int

    kind = "knn"
    family = Family("knn", "Nearest neighbours")
    batch_size = 64  # a row of distances is as long as the training set

    def __call__(self, pixels: Array) -> Array:
        rows, _ = self.neighbours(pixels, self.k)
        return (self.labels[rows, None] == np.arange(10)).sum(axis=1, dtype=np.float32)  # (n, 10) votes

    def neighbours(self, pixels: Array, k: int) -> tuple[Array, Array]:
        """The rows of the k nearest training digits, nearest first, and their distances: each (n, k)."""
        squared = squared_distances(self.projection(pixels), self._distance_weights)
        rows = _smallest(squared, min(k, len(self.labels)))
        return rows, np.sqrt(np.take_along_axis(squared, rows, axis=1).clip(0))

    @cached_property
    def _distance_weights(self) -> Array:
        """Filled up to whole groups with points that are far from everything."""
        weights = distance_weights(self.points)
        far = np.zeros((len(weights), -len(self.points) % GROUP_SIZE), np.float32)
        far[-2] = np.finfo(np.float32).max / 2
        return np.hstack((weights, far))

    @property
    def parameters(self) -> int:
        return self.points.size + self.projection.components.size

    def weight_pictures(self, side: int) -> Array:
        return self.projection.pictures(side)

    def settings(self) -> dict[str, Any]:
        return {"k": self.k}

    def arrays(self) -> dict[str, Array]:
        return self.projection._asdict() | {"points": self.points, "labels": self.labels}

    @classmethod
    def restore(cls, settings: dict[str, Any], arrays: Arrays, side: int) -> Self:
        points, labels, k = arrays["points"], arrays["labels"], int(settings["k"])
        if labels.shape != points.shape[:1] or not np.isin(labels, range(10)).all() or k < 1:
            raise InputError("its neighbours are not sound")
        return cls(Projection.restore(arrays), points, labels.astype(np.uint8), k)

    def checkpoint_arrays(self) -> dict[str, Array]:
        return {}  # only k differs

    def at_checkpoint(self, progress: float, arrays: Arrays, side: int) -> Self:
        return replace(self, k=int(progress))


def _smallest(values: Array, k: int) -> Array:
    """The columns of each row's k smallest values, in order.

    They must lie in the k groups whose own minimum is smallest, and a minimum is much faster than a sort.
    """
    groups = values.shape[1] // GROUP_SIZE
    minima = values.reshape(len(values), GROUP_SIZE, groups).min(axis=1)  # (n, groups)
    best_groups = np.argpartition(minima, min(k, groups) - 1, axis=1)[:, :k]
    candidates = (best_groups[:, :, None] + groups * np.arange(GROUP_SIZE)).reshape(len(values), -1)
    order = np.take_along_axis(values, candidates, axis=1).argsort(axis=1)[:, :k]
    return np.take_along_axis(candidates, order, axis=1)
