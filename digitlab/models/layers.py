"""Each kind of layer, with its forward and backward pass side by side.

A layer turns its input `x` into a pre-activation `z`, and that into its output `a`. Going backward,
`gradient` is the loss's gradient at `z`: how much the loss would rise with each of its numbers.
Pictures pass through as (n, height, width, channels).
"""

from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple, Protocol

import numpy as np

from digitlab.arrays import Array
from digitlab.models.activations import ACTIVATIONS, Activation, leaky_relu
from digitlab.models.windows import Windows


def _no_weights() -> Array:
    return np.empty(0, np.float32)


@dataclass(frozen=True, eq=False)
class Layer:
    kind: str  # a key of OPERATIONS
    weights: Array = field(default_factory=_no_weights)
    bias: Array = field(default_factory=_no_weights)
    activation: str = "linear"
    stride: int = 1
    window: int = 1  # of a pooling layer
    padded: bool = False  # as Keras's padding="same"
    padding: int = 0  # or so many on every side, as in PyTorch
    leak: float = 0.0  # a leaky ReLU's slope below zero

    @property
    def operation(self) -> Operation:
        return OPERATIONS[self.kind]

    @property
    def nonlinearity(self) -> Activation:
        is_leaky = self.leak and self.activation == "relu"
        return leaky_relu(self.leak) if is_leaky else ACTIVATIONS[self.activation]

    def pre_activation(self, x: Array) -> Array:
        return self.operation.forward(self, x)

    def activate(self, z: Array) -> Array:
        return self.nonlinearity.forward(z)

    def __call__(self, x: Array) -> Array:
        return self.activate(self.pre_activation(x))

    def margins(self, side: int) -> tuple[int, int]:
        """How many rows, and columns, of padding go before a picture and after it."""
        if not self.padded:
            return self.padding, self.padding
        extra = max(self._window_size - (side % self.stride or self.stride), 0)
        return extra // 2, extra - extra // 2

    def windows(self, x: Array) -> Windows:
        side = x.shape[1]
        return Windows(side, self._window_size, self.stride, *self.margins(side))

    @property
    def _window_size(self) -> int:
        return len(self.weights) if self.kind == "convolution" else self.window


class Gradients(NamedTuple):
    """The loss's gradient at what a layer learns, summed over the pictures."""

    weights: Array
    bias: Array


class Operation(Protocol):
    def forward(self, layer: Layer, x: Array) -> Array:
        """From `x` to `z`."""

    def backward(self, layer: Layer, x: Array, gradient: Array) -> Array:
        """The chain rule, from the gradient at `z` to the gradient at `x`."""

    def gradients(self, layer: Layer, x: Array, gradient: Array) -> Gradients:
        """The chain rule, from the gradient at `z` to the gradients at the weights and the bias."""
        return Gradients(_no_weights(), _no_weights())


class Dense(Operation):
    """Every neuron weighs every input."""

    def forward(self, layer: Layer, x: Array) -> Array:
        inputs = x.reshape(len(x), -1)  # (n, inputs)
        return inputs @ layer.weights + layer.bias  # (n, units)

    def backward(self, layer: Layer, x: Array, gradient: Array) -> Array:
        input_gradient = gradient @ layer.weights.T  # (n, inputs)
        return input_gradient.reshape(x.shape)

    def gradients(self, layer: Layer, x: Array, gradient: Array) -> Gradients:
        inputs = x.reshape(len(x), -1)  # (n, inputs)
        weight_gradient = inputs.T @ gradient  # (inputs, units)
        bias_gradient = gradient.sum(axis=0)  # (units,)
        return Gradients(weight_gradient, bias_gradient)


class Convolution(Operation):
    """One dense layer applied to every small window of the picture: the im2col method."""

    def forward(self, layer: Layer, x: Array) -> Array:
        windows = layer.windows(x).cut(x)  # (n, rows, columns, size, size, channels)
        kernels = layer.weights.reshape(-1, layer.weights.shape[-1])  # (size × size × channels, filters)
        z = windows.reshape(-1, len(kernels)) @ kernels  # a row for each window
        z += layer.bias
        return z.reshape(*windows.shape[:3], -1)  # (n, rows, columns, filters)

    def backward(self, layer: Layer, x: Array, gradient: Array) -> Array:
        size, _, channels, filters = layer.weights.shape
        kernels = layer.weights.reshape(-1, filters)
        window_gradient = gradient.reshape(-1, filters) @ kernels.T  # a row for each window
        return layer.windows(x).add_up(window_gradient.reshape(*gradient.shape[:3], size, size, channels))

    def gradients(self, layer: Layer, x: Array, gradient: Array) -> Gradients:
        gradient = gradient.reshape(-1, layer.weights.shape[-1])  # (windows, filters)
        inputs = layer.windows(x).cut(x).reshape(len(gradient), -1)  # (windows, size × size × channels)
        weight_gradient = inputs.T @ gradient
        return Gradients(weight_gradient.reshape(layer.weights.shape), gradient.sum(axis=0))


class MaxPool(Operation):
    """The largest value in each window."""

    def forward(self, layer: Layer, x: Array) -> Array:
        windows = layer.windows(x).cut(x, padding=-np.inf)
        places = np.ndindex(layer.window, layer.window)
        return reduce(np.maximum, (windows[:, :, :, i, j] for i, j in places))  # four times faster than `max`

    def backward(self, layer: Layer, x: Array, gradient: Array) -> Array:
        """The largest value gets all of the gradient. Of several equal ones, the first does."""
        windows = layer.windows(x).cut(x, padding=-np.inf)
        largest = self.forward(layer, x)
        window_gradient = np.empty(windows.shape, gradient.dtype)
        for i, j in np.ndindex(layer.window, layer.window):
            taken = gradient * (windows[:, :, :, i, j] == largest)
            window_gradient[:, :, :, i, j] = taken
            gradient = gradient - taken
        return layer.windows(x).add_up(window_gradient)


class MeanPool(Operation):
    """The mean of each window. Padding does not count."""

    def forward(self, layer: Layer, x: Array) -> Array:
        return layer.windows(x).cut(x).sum(axis=(3, 4)) / self._counts(layer, x)

    def backward(self, layer: Layer, x: Array, gradient: Array) -> Array:
        """Every value in a window gets an equal share of the gradient."""
        share = gradient / self._counts(layer, x)  # (n, rows, columns, channels)
        shape = (*share.shape[:3], layer.window, layer.window, share.shape[3])
        return layer.windows(x).add_up(np.broadcast_to(share[:, :, :, None, None], shape))

    def _counts(self, layer: Layer, x: Array) -> Array:
        return layer.windows(x).cut(np.ones_like(x[:1, :, :, :1])).sum(axis=(3, 4))


class Scale(Operation):
    """A factor and an offset for each channel or pixel, as batch normalisation leaves."""

    def forward(self, layer: Layer, x: Array) -> Array:
        return x * layer.weights + layer.bias

    def backward(self, layer: Layer, x: Array, gradient: Array) -> Array:
        return gradient * layer.weights

    def gradients(self, layer: Layer, x: Array, gradient: Array) -> Gradients:
        return Gradients(_sum_to(layer.weights.shape, gradient * x), _sum_to(layer.bias.shape, gradient))


def _sum_to(shape: tuple[int, ...], gradient: Array) -> Array:
    """A number that NumPy broadcast to many places gets the gradient of them all."""
    full_shape = (1,) * (gradient.ndim - len(shape)) + shape
    broadcast_axes = tuple(axis for axis, length in enumerate(full_shape) if length == 1)
    return gradient.sum(axis=broadcast_axes).reshape(shape)


OPERATIONS: dict[str, Operation] = {
    "dense": Dense(),
    "convolution": Convolution(),
    "max-pool": MaxPool(),
    "mean-pool": MeanPool(),
    "scale": Scale(),
}


def dense(weights: Array, bias: Array, activation: str) -> Layer:
    return Layer("dense", np.array(weights, np.float32, order="C"), np.array(bias, np.float32), activation)
