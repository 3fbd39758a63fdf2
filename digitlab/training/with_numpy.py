"""Back-propagation by hand, for an MLP of sigmoid layers that ends in softmax."""

from copy import deepcopy
from itertools import pairwise

import numpy as np

from digitlab.arrays import Array
from digitlab.models.model import ONE_HOT
from digitlab.models.network import Network, dense
from digitlab.training.recipe import Recipe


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
        for x, y in zip(pixels, labels, strict=True):
            *inputs, probabilities = x, *self.mlp.activations(x)
            # How the cross-entropy changes with the last layer's sums.
            error = (probabilities - ONE_HOT[y]) / len(x)  # (batch, 10)
            for layer, below in zip(self.mlp.layers[::-1], inputs[::-1], strict=True):
                weight_gradient, bias_gradient = below.T @ error, error.sum(axis=0)
                if below is not x:  # pass the blame down, through the sigmoid's slope
                    error = error @ layer.weights.T * below * (1 - below)
                layer.weights[...] -= self.rate * weight_gradient
                layer.bias[...] -= self.rate * bias_gradient

    def network(self) -> Network:
        return deepcopy(self.mlp)

    def outputs(self, pixels: Array) -> Array:
        return self.mlp(pixels)
