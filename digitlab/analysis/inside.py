"""One digit's way through a model, taken from the served forward pass."""

from typing import NamedTuple

import numpy as np

from digitlab.analysis.weights import first_layer_pictures
from digitlab.arrays import Array, Grey, Images
from digitlab.models.model import Model
from digitlab.models.network import Network

TOP_PICTURES = 10


class ByHand(NamedTuple):
    products: Array  # (outputs, side, side): pixel × weight
    sums: Array
    bias: Array
    logits: Array
    exponentials: Array
    outputs: Array


def by_hand(model: Model, picture: Grey) -> ByHand:
    pixels = model.scale(picture)
    products = first_layer_pictures(model) * pixels
    logits = model.as_kind(Network).logits(pixels)[0].astype(np.float64)
    # Taking the same from every logit changes no probability, and keeps exp in range.
    exponentials = np.exp(logits - (logits.max() if abs(logits.max()) > 500 else 0))
    bias = model.as_kind(Network).layers[0].bias
    return ByHand(products, products.sum(axis=(1, 2)), bias, logits, exponentials, model.outputs(picture)[0])


def activations(model: Model, picture: Grey) -> list[Array]:
    return [output[0] for output in model.as_kind(Network).activations(model.scale(picture))]


def strength(output: Array) -> Array:
    """One number a unit. A filter counts by the place where it fires most."""
    return output.max(axis=(-3, -2)) if output.ndim > 2 else output


def top_activations(model: Model, images: Images) -> list[Array]:
    """For each layer, the rows of `images` that excite each unit most: (units, TOP_PICTURES)."""

    def strengths(pixels: Array) -> Array:
        return np.hstack([strength(output) for output in model.as_kind(Network).activations(pixels)])

    best = np.argsort(-model.in_batches(strengths, images), axis=0)[:TOP_PICTURES].T.astype(np.uint16)
    ends = np.cumsum([output.shape[-1] for output in activations(model, images[0])])
    return np.split(best, ends[:-1])
