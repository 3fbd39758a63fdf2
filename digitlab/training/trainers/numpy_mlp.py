"""Gradient descent in NumPy alone, for an MLP that ends in softmax."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from digitlab.arrays import Array, Random
from digitlab.models.layers import Gradients, dense
from digitlab.models.loss import cross_entropy_gradient
from digitlab.models.network import Network, Trace
from digitlab.training.descent import descend
from digitlab.training.monitor import Fitted, Monitor
from digitlab.training.recipe import Recipe


def random_mlp(inputs: int, hidden_units: Sequence[int], activation: str, random: Random) -> Network:
    """LeCun initialisation, or He's for ReLU, which switches half of the neurons off."""
    sizes = [inputs, *hidden_units, 10]
    activations = [activation] * len(hidden_units) + ["softmax"]
    layers = []
    for (fan_in, units), name in zip(pairwise(sizes), activations, strict=True):
        variance = (2 if name == "relu" else 1) / fan_in
        layers.append(dense(random.normal(0, variance**0.5, (fan_in, units)), np.zeros(units), name))
    return Network(tuple(layers))


class Step(NamedTuple):
    """What one step computed, layer by layer."""

    traces: list[Trace]
    z_gradients: list[Array]
    gradients: list[Gradients]


def descent_step(network: Network, pixels: Array, labels: Array, learning_rate: float) -> Step:
    """Move every weight a little against the gradient of the batch's mean loss."""
    traces = network.forward(pixels)
    logit_gradient = cross_entropy_gradient(traces[-1].z, labels) / len(labels)  # (batch, 10)
    z_gradients = network.backward(traces, logit_gradient)
    gradients = network.weight_gradients(traces, z_gradients)
    for layer, gradient in zip(network.layers, gradients, strict=True):
        layer.weights[...] -= learning_rate * gradient.weights
        layer.bias[...] -= learning_rate * gradient.bias
    return Step(traces, z_gradients, gradients)


class NumpyLearner:
    def __init__(self, recipe: Recipe, _steps: int) -> None:
        random = np.random.default_rng(recipe.seed)
        self.learning_rate = recipe.learning_rate
        self.mlp = random_mlp(recipe.side**2, recipe.hidden_units, "sigmoid", random)

    def learn(self, pixels: Array, labels: Array) -> None:
        for batch, batch_labels in zip(pixels, labels, strict=True):
            descent_step(self.mlp, batch, batch_labels, self.learning_rate)

    def network(self) -> Network:
        return self.mlp.copy()

    def outputs(self, pixels: Array) -> Array:
        return self.mlp(pixels)


def train(recipe: Recipe, monitor: Monitor) -> Fitted:
    return descend(NumpyLearner, recipe, monitor)
