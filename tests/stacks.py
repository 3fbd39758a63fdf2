"""Small networks of every shape that the live picture must lay out."""

import numpy as np

from digitlab.models.layers import Layer
from digitlab.models.model import Card, Model
from digitlab.models.network import Network
from digitlab.models.scaling import Scaling

RANDOM = np.random.default_rng(16)


def layer(kind, *shape, **settings):
    if not shape:
        return Layer(kind, **settings)
    spread = 1.4 / np.sqrt(np.prod(shape[:-1]))
    weights, bias = RANDOM.normal(0, spread, shape), RANDOM.normal(0, 0.1, shape[-1])
    return Layer(kind, weights.astype(np.float32), bias.astype(np.float32), **settings)


def model(name, *layers, output="probabilities", offset=0):
    return Model(name, Card(name, 8, Scaling(16, offset), output, "NumPy"), Network(layers))


def softmax(inputs, outputs=10):
    return layer("dense", inputs, outputs, activation="softmax")


STACKS = [
    model("one-number", layer("dense", 64, 7, activation="tanh"), layer("dense", 7, 1), output="value"),
    model("huge", layer("dense", 64, 3000, activation="relu", leak=0.1), softmax(3000, 11)),
    model("deep", *(layer("dense", 64, 64, activation="tanh") for _ in range(24)), softmax(64)),
    model(
        "normalised", layer("dense", 64, 12), layer("scale", 12, activation="sigmoid"), softmax(12), offset=8
    ),
    model(
        "strided",
        layer("convolution", 2, 2, 1, 200, activation="relu", padded=True),
        layer("scale", 200),
        layer("convolution", 3, 3, 200, 5, activation="elu", stride=2, padding=2),
        layer("max-pool", window=2, stride=2),
        softmax(20),
    ),
    model(
        "global-pool",
        layer("mean-pool", window=3, stride=1, padded=True),
        layer("convolution", 3, 3, 1, 10, activation="relu"),
        layer("mean-pool", window=6),
        layer("dense", 10, 10),
        output="scores",
    ),
]
