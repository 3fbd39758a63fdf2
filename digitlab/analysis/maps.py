"""Digits laid out on a plane, so that those which a model finds alike lie close."""

import numpy as np

from digitlab.arrays import Array, Images
from digitlab.models.model import Model
from digitlab.models.network import Network, softmax

NEIGHBOURS = 8
GRID = 30  # spots tried, across and down


def last_hidden_layer(model: Model, images: Images) -> Array:
    return model.in_batches(Network(model.as_kind(Network).layers[:-1]), images)


def tsne(features: Array) -> Array:
    """A place (x, y) for each row, by t-SNE."""
    from sklearn.manifold import TSNE  # a second to import, and usually not needed

    rows = features.reshape(len(features), -1).astype(np.float32)
    rows = np.pad(rows, ((0, 0), (0, 1)))  # t-SNE needs two features, and a layer may have one unit
    rows += np.random.default_rng(0).normal(0, 1e-6, rows.shape)  # a dead network maps all to one point
    return TSNE(random_state=0, max_iter=500).fit_transform(rows)


def place_among(new: Array, features: Array, places: Array) -> Array:
    """Where one more point belongs on a finished map: the spot that t-SNE's own cost likes best."""
    rows = features.reshape(len(features), -1).astype(np.float32)
    squared = np.square(rows - new.ravel()).sum(axis=1)
    nearest = np.argsort(squared)[:NEIGHBOURS]
    beyond = squared[nearest] - squared[nearest[0]]
    affinity = softmax(-beyond / (np.median(beyond) or 1))  # (neighbours,)

    x, y = np.linspace(places.min(axis=0), places.max(axis=0), GRID).T
    spots = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)
    closeness = 1 / (1 + np.square(spots[:, None] - places).sum(axis=2))  # Student's t: (spots, points)
    cost = np.log(closeness.sum(axis=1)) - np.log(closeness[:, nearest]) @ affinity
    return spots[cost.argmin()]


def without_overlap(places: Array, columns: int, rows: int) -> Array:
    """Each place in turn, between 0 and 1, moved to the middle of the nearest free cell of a grid."""
    size = np.array([columns, rows])
    cells = np.indices((columns, rows)).reshape(2, -1).T + 0.5
    taken = np.zeros(len(cells), bool)
    chosen = []
    for place in places * size:
        distances = np.where(taken, np.inf, np.square(cells - place).sum(axis=1))
        chosen.append(distances.argmin())
        taken[chosen[-1]] = True
    return cells[chosen] / size
