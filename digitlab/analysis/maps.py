"""Digits laid out on a plane, so that those which a model finds alike lie close."""

import numpy as np

from digitlab.arrays import Array, Images
from digitlab.models.model import Model
from digitlab.models.network import Network


def last_hidden_layer(model: Model, images: Images) -> Array:
    return model.in_batches(Network(model.as_kind(Network).layers[:-1]), images)


def tsne(features: Array) -> Array:
    """A place (x, y) for each row, by t-SNE."""
    from sklearn.manifold import TSNE  # a second to import, and usually not needed

    rows = features.reshape(len(features), -1).astype(np.float32)
    rows = np.pad(rows, ((0, 0), (0, 1)))  # t-SNE needs two features, and a layer may have one unit
    rows += np.random.default_rng(0).normal(0, 1e-6, rows.shape)  # a dead network maps all to one point
    return TSNE(random_state=0, max_iter=500).fit_transform(rows)
