"""Test digits laid out on a plane, so that those which a model finds alike lie close."""

from functools import cache

import numpy as np

from digitlab.analysis.cache import on_disk, remembered
from digitlab.arrays import Array
from digitlab.data.shipped import shipped
from digitlab.models.model import Model
from digitlab.models.network import Network

PICTURES = 500


@cache
def pixel_map(side: int) -> Array:
    images = shipped(side, "test").images[:PICTURES]
    return on_disk(f"pixel_map-{side}.npz", lambda: _flatten(images))["places"]


@remembered
def hidden_map(model: Model) -> dict[str, Array]:
    """The same digits as the network's last hidden layer has them."""
    hidden = Network(model.as_kind(Network).layers[:-1])
    return _flatten(model.in_batches(hidden, shipped(model.side, "test").images[:PICTURES]))


def _flatten(features: Array) -> dict[str, Array]:
    from sklearn.manifold import TSNE  # a second to import, and usually not needed

    rows = features.reshape(len(features), -1).astype(np.float32)
    rows = np.pad(rows, ((0, 0), (0, 1)))  # t-SNE needs two features, and a layer may have one unit
    rows += np.random.default_rng(0).normal(0, 1e-6, rows.shape)  # a dead network maps all to one point
    return {"places": TSNE(random_state=0, max_iter=500).fit_transform(rows)}
