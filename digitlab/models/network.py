"""The forward pass of every model that is made of layers, from one dense layer to a CNN."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import reduce

import numpy as np
from numpy.lib.stride_tricks import as_strided

from digitlab.arrays import Array


def sigmoid(x: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(0.5 * x)  # equals 1 / (1 + exp(-x)), and cannot overflow


def softmax(x: Array) -> Array:
    exponentials = np.exp(x - x.max(axis=-1, keepdims=True))
    return exponentials / exponentials.sum(axis=-1, keepdims=True)


ACTIVATIONS: dict[str, Callable[[Array], Array]] = {
    "linear": lambda x: x,
    "relu": lambda x: np.maximum(x, 0),
    "sigmoid": sigmoid,
    "tanh": np.tanh,
    "softmax": softmax,
}


def _no_weights() -> Array:
    return np.empty(0, np.float32)


@dataclass(frozen=True, eq=False)
class Layer:
    """One step of a network. Pictures pass through as (n, height, width, channels)."""

    kind: str  # a key of SUMS
    weights: Array = field(default_factory=_no_weights)
    bias: Array = field(default_factory=_no_weights)
    activation: str = "linear"
    stride: int = 1
    window: int = 1  # of a pooling layer
    padded: bool = False

    def sums(self, x: Array) -> Array:
        """What the layer computes before its activation."""
        return SUMS[self.kind](self, x)

    def __call__(self, x: Array) -> Array:
        return ACTIVATIONS[self.activation](self.sums(x))


def _dense(layer: Layer, x: Array) -> Array:
    return x.reshape(len(x), -1) @ layer.weights + layer.bias  # (n, inputs) -> (n, units)


def _convolution(layer: Layer, x: Array) -> Array:
    """A convolution is one dense layer applied to every small window of the picture."""
    size, _, _, filters = layer.weights.shape
    windows = _windows(_pad(x, size, layer.stride) if layer.padded else x, size, layer.stride)
    rows = windows.reshape(-1, layer.weights.size // filters)  # a row for each window
    sums = rows @ layer.weights.reshape(-1, filters)
    sums += layer.bias
    return sums.reshape(*windows.shape[:3], filters)


def _max_pool(layer: Layer, x: Array) -> Array:
    """The largest value in each window. Going place by place is four times faster than `max`."""
    windows = _windows(x, layer.window, layer.stride)
    return reduce(np.maximum, (windows[:, :, :, i, j] for i, j in np.ndindex(layer.window, layer.window)))


def _windows(x: Array, size: int, stride: int) -> Array:
    """A view of shape (n, rows, columns, size, size, channels), with nothing copied."""
    n, side, _, channels = x.shape
    steps = (side - size) // stride + 1
    each, down, across, deep = x.strides
    strides = (each, down * stride, across * stride, down, across, deep)
    return as_strided(x, (n, steps, steps, size, size, channels), strides, writeable=False)


def _pad(x: Array, size: int, stride: int) -> Array:
    """Zeros round the edge, as Keras's padding="same" has them: any odd one goes last."""
    n, side, _, channels = x.shape
    extra = max(size - (side % stride or stride), 0)
    padded = np.zeros((n, side + extra, side + extra, channels), x.dtype)
    inside = slice(extra // 2, extra // 2 + side)
    padded[:, inside, inside] = x
    return padded


SUMS: dict[str, Callable[[Layer, Array], Array]] = {
    "dense": _dense,
    "convolution": _convolution,
    "max-pool": _max_pool,
    "mean-pool": lambda layer, x: _windows(x, layer.window, layer.stride).mean(axis=(3, 4)),
    "scale": lambda layer, x: x * layer.weights + layer.bias,
}


@dataclass(frozen=True, eq=False)
class Network:
    layers: tuple[Layer, ...]

    def activations(self, pixels: Array) -> Iterator[Array]:
        """Each layer's output in turn, for scaled pixels of shape (n, side, side)."""
        x = pixels[..., None]
        for layer in self.layers:
            x = layer(x)
            yield x

    def __call__(self, pixels: Array) -> Array:
        *_, last = self.activations(pixels)
        return last

    def logits(self, pixels: Array) -> Array:
        """The output before its softmax, where there is one: the logits."""
        *hidden, last = self.layers
        return Network((*hidden, replace(last, activation="linear")))(pixels)

    @property
    def parameters(self) -> int:
        return sum(layer.weights.size + layer.bias.size for layer in self.layers)

    @property
    def is_convolutional(self) -> bool:
        return any(layer.kind == "convolution" for layer in self.layers)

    def multiply_adds(self, side: int) -> int:
        outputs = self.activations(np.zeros((1, side, side), np.float32))
        return sum(
            layer.weights.size * output[0].size // output.shape[-1]
            for layer, output in zip(self.layers, outputs, strict=True)
        )

    def arrays(self) -> dict[str, Array]:
        """The weights under the names people use on paper: W1, b1, W2, b2 …"""
        arrays: dict[str, Array] = {}
        for n, layer in enumerate((x for x in self.layers if x.weights.size), 1):
            arrays |= {f"W{n}": layer.weights, f"b{n}": layer.bias}
        return arrays


def dense(weights: Array, bias: Array, activation: str) -> Layer:
    return Layer("dense", np.array(weights, np.float32, order="C"), np.array(bias, np.float32), activation)
