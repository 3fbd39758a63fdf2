"""Back-propagation by hand, for an MLP of sigmoid layers that ends in softmax."""

from copy import deepcopy
from itertools import pairwise

import numpy as np

from digitlab.arrays import Array
from digitlab.models.model import ONE_HOT
from digitlab.models.network import Network, dense
from digitlab.training.descent import descend
from digitlab.training.monitor import Fitted, Monitor
from digitlab.training.recipe import Recipe


def train(recipe: Recipe, monitor: Monitor) -> Fitted:
    return descend(NumpyLearner, recipe, monitor)


class NumpyLearner:
    def __init__(self, recipe: Recipe, _steps: int) -> None:
        random = np.random.default_rng(recipe.seed)
        sizes = [recipe.side**2, *recipe.hidden_units, 10]
        activations = ["sigmoid"] * len(recipe.hidden_units) + ["softmax"]
        self.rate = recipe.learning_rate
        self.mlp = Network(
            tuple(
                dense(random.normal(0, inputs**-0.5, (inputs, units)), np.zeros(units), activation)
                for (inputs, units), activation in zip(pairwise(sizes), activations, strict=True)
            )
        )

    def learn(self, pixels: Array, labels: Array) -> None:
        for batch, batch_labels in zip(pixels, labels, strict=True):
            self._step(batch, batch_labels)

    def _step(self, pixels: Array, labels: Array) -> None:
        activations = [pixels, *self.mlp.activations(pixels)]
        # The gradient of the cross-entropy with respect to the logits.
        gradient = (activations[-1] - ONE_HOT[labels]) / len(labels)  # (batch, 10)
        for n in reversed(range(len(self.mlp.layers))):
            layer, x = self.mlp.layers[n], activations[n]
            weight_gradient = x.T @ gradient  # (inputs, units)
            bias_gradient = gradient.sum(axis=0)  # (units,)
            if n > 0:
                sigmoid_slope = x * (1 - x)
                gradient = (gradient @ layer.weights.T) * sigmoid_slope  # (batch, inputs)
            layer.weights[...] -= self.rate * weight_gradient
            layer.bias[...] -= self.rate * bias_gradient

    def network(self) -> Network:
        return deepcopy(self.mlp)

    def outputs(self, pixels: Array) -> Array:
        return self.mlp(pixels)
