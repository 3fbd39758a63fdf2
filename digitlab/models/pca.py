"""Principal component analysis: a picture as a few numbers that keep most of what varies."""

from typing import NamedTuple, Self

import numpy as np

from digitlab.arrays import Array
from digitlab.models.estimator import Arrays


class Projection(NamedTuple):
    mean: Array  # (pixels,)
    components: Array  # (components, pixels), the most telling first

    def __call__(self, pixels: Array) -> Array:
        centred = pixels.reshape(len(pixels), -1) - self.mean
        return centred @ self.components.T  # (n, components)

    def rebuild(self, coordinates: Array) -> Array:
        """Back to pixels, from as many components as there are coordinates."""
        return self.mean + coordinates @ self.components[: coordinates.shape[-1]]

    def pictures(self, side: int) -> Array:
        return self.components.reshape(-1, side, side)

    @classmethod
    def restore(cls, arrays: Arrays) -> Self:
        return cls(arrays["mean"].astype(np.float32), arrays["components"].astype(np.float32))


def distance_weights(points: Array) -> Array:
    """|x - p|² = -2 x·p + |p|² + |x|², so that `squared_distances` is one matrix product."""
    points = points.astype(np.float32)
    return np.vstack((-2 * points.T, np.square(points).sum(axis=1), np.ones(len(points), np.float32)))


def squared_distances(x: Array, weights: Array) -> Array:
    """From each x to each of the points that `distance_weights` was given: (n, points)."""
    extended = np.column_stack((x, np.ones(len(x), np.float32), np.square(x).sum(axis=1)))
    return extended @ weights
