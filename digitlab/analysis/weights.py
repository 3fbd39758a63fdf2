"""A model's learned numbers, arranged to be looked at."""

from typing import Any

import numpy as np

from digitlab.arrays import Array
from digitlab.models.model import Model
from digitlab.models.network import Network


def first_layer_pictures(model: Model) -> Array:
    """What a model has learned about the pixels, as pictures. Some kinds have none."""
    pictures = model.estimator.weight_pictures(model.side)
    return np.empty((0, model.side, model.side)) if pictures is None else pictures


def as_square(values: Array) -> Array:
    side = int(np.ceil(len(values) ** 0.5))
    return np.pad(values.astype(float), (0, -len(values) % side), constant_values=np.nan).reshape(-1, side)


def colour_limit(values: Array) -> float:
    """Where the colour scale ends. A few huge weights must not wash out all the others."""
    sizes = np.abs(values[np.isfinite(values) & (values != 0)])
    if not sizes.size:
        return 1.0
    return float(min(np.percentile(sizes, 99), 7 * np.median(sizes)))


def histogram(model: Model, final: Model, layer: int) -> list[dict[str, Any]]:
    """One layer's weights, in bins set by the finished model so that a slider shows them spread."""
    now, finished = (each.as_kind(Network).layers[layer].weights.ravel() for each in (model, final))
    limit = 1.5 * colour_limit(finished[:: len(finished) // 20_000 | 1])
    counts, edges = np.histogram(now.clip(-limit, limit), 41, (-limit, limit))
    bins = zip(edges[:-1].tolist(), edges[1:].tolist(), counts.tolist(), strict=True)
    return [{"from": low, "to": high, "weights": count} for low, high, count in bins]
