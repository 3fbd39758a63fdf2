"""The forward pass of every model that is made of layers, from one dense layer to a CNN."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Annotated, Any, Literal, NotRequired, Self, TypedDict

import msgspec
import numpy as np
from numpy.lib.stride_tricks import as_strided

from digitlab.arrays import Array
from digitlab.models.estimator import Arrays, Estimator, Family

NETWORKS = Family("networks", "Neural networks")
LINEAR = Family("linear", "Linear models")


def sigmoid(x: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(0.5 * x)  # equals 1 / (1 + exp(-x)), and cannot overflow


def softmax(x: Array) -> Array:
    exponentials = np.exp(x - x.max(axis=-1, keepdims=True))
    return exponentials / exponentials.sum(axis=-1, keepdims=True)


def gelu(x: Array) -> Array:
    from scipy.special import ndtr  # the normal distribution's cumulative probability

    return x * ndtr(x)


ACTIVATIONS: dict[str, Callable[[Array], Array]] = {
    "linear": lambda x: x,
    "relu": lambda x: np.maximum(x, 0),
    "sigmoid": sigmoid,
    "tanh": np.tanh,
    "softmax": softmax,
    # Only imported networks have these. The names are Keras's.
    "relu6": lambda x: np.clip(x, 0, 6),
    "elu": lambda x: np.maximum(x, 0) + np.expm1(np.minimum(x, 0)),
    "silu": lambda x: x * sigmoid(x),
    "gelu": gelu,
}


def _no_weights() -> Array:
    return np.empty(0, np.float32)


@dataclass(frozen=True, eq=False)
class Layer:
    """One step of a network. Pictures pass through as (n, height, width, channels)."""

    kind: str  # a key of OPERATIONS
    weights: Array = field(default_factory=_no_weights)
    bias: Array = field(default_factory=_no_weights)
    activation: str = "linear"
    stride: int = 1
    window: int = 1  # of a pooling layer
    padded: bool = False  # as Keras's padding="same"
    padding: int = 0  # or so many on every side, as in PyTorch
    leak: float = 0.0  # a leaky ReLU's slope below zero

    def margins(self, side: int) -> tuple[int, int]:
        """How many rows, and columns, of padding go before a picture and after it."""
        if not self.padded:
            return self.padding, self.padding
        size = len(self.weights) if self.kind == "convolution" else self.window
        extra = max(size - (side % self.stride or self.stride), 0)
        return extra // 2, extra - extra // 2

    def pre_activation(self, x: Array) -> Array:
        return OPERATIONS[self.kind](self, x)

    def activate(self, z: Array) -> Array:
        if self.leak and self.activation == "relu":
            return np.where(z > 0, z, self.leak * z)
        return ACTIVATIONS[self.activation](z)

    def __call__(self, x: Array) -> Array:
        return self.activate(self.pre_activation(x))


def _dense(layer: Layer, x: Array) -> Array:
    return x.reshape(len(x), -1) @ layer.weights + layer.bias  # (n, inputs) -> (n, units)


def _convolution(layer: Layer, x: Array) -> Array:
    """One dense layer applied to every small window of the picture: the im2col method."""
    size, _, _, filters = layer.weights.shape
    windows = _windows(_pad(layer, x), size, layer.stride)
    rows = windows.reshape(-1, layer.weights.size // filters)  # a row for each window
    z = rows @ layer.weights.reshape(-1, filters)
    z += layer.bias
    return z.reshape(*windows.shape[:3], filters)


def _max_pool(layer: Layer, x: Array) -> Array:
    """The largest value in each window. Going place by place is four times faster than `max`."""
    windows = _windows(_pad(layer, x, -np.inf), layer.window, layer.stride)
    return reduce(np.maximum, (windows[:, :, :, i, j] for i, j in np.ndindex(layer.window, layer.window)))


def _mean_pool(layer: Layer, x: Array) -> Array:
    """The mean of each window. Padding does not count."""

    def sums(values: Array) -> Array:
        return _windows(_pad(layer, values), layer.window, layer.stride).sum(axis=(3, 4))

    return sums(x) / sums(np.ones_like(x[:1, :, :, :1]))


def _windows(x: Array, size: int, stride: int) -> Array:
    """A view of shape (n, rows, columns, size, size, channels), with nothing copied."""
    n, side, _, channels = x.shape
    steps = (side - size) // stride + 1
    each, down, across, deep = x.strides
    strides = (each, down * stride, across * stride, down, across, deep)
    return as_strided(x, (n, steps, steps, size, size, channels), strides, writeable=False)


def _pad(layer: Layer, x: Array, value: float = 0) -> Array:
    n, side, _, channels = x.shape
    before, after = layer.margins(side)
    if not before + after:
        return x
    padded = np.full((n, before + side + after, before + side + after, channels), value, x.dtype)
    padded[:, before : before + side, before : before + side] = x
    return padded


OPERATIONS: dict[str, Callable[[Layer, Array], Array]] = {
    "dense": _dense,
    "convolution": _convolution,
    "max-pool": _max_pool,
    "mean-pool": _mean_pool,
    "scale": lambda layer, x: x * layer.weights + layer.bias,
}


class StoredLayer(TypedDict):
    kind: Literal["dense", "convolution", "max-pool", "mean-pool", "scale"]
    activation: str
    stride: Annotated[int, msgspec.Meta(ge=1)]
    window: Annotated[int, msgspec.Meta(ge=1)]
    padded: bool
    padding: NotRequired[Annotated[int, msgspec.Meta(ge=0)]]
    leak: NotRequired[float]


@dataclass(frozen=True, eq=False)
class Network(Estimator):
    layers: tuple[Layer, ...]

    kind = "network"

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
        *hidden, last = self.layers
        return Network((*hidden, replace(last, activation="linear")))(pixels)

    @property
    def parameters(self) -> int:
        return sum(layer.weights.size + layer.bias.size for layer in self.layers)

    @property
    def is_convolutional(self) -> bool:
        return any(layer.kind == "convolution" for layer in self.layers)

    @property
    def family(self) -> Family:
        return LINEAR if len(self.layers) == 1 else NETWORKS

    @property
    def batch_size(self) -> int:
        return 8 if self.is_convolutional else 512  # few enough for the windows to stay in the CPU's cache

    def weight_pictures(self, side: int) -> Array | None:
        """The first layer's filters, or each of its units' weights laid out as the pixels are."""
        layer = next((layer for layer in self.layers if layer.weights.ndim > 1), None)
        if layer and layer.kind == "convolution":
            return layer.weights[:, :, 0].transpose(2, 0, 1)
        if layer:
            seen = math.isqrt(len(layer.weights))  # less than `side` after pooling
            return layer.weights.T.reshape(-1, seen, seen)
        return None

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

    def settings(self) -> dict[str, Any]:
        def stored(layer: Layer) -> dict[str, Any]:
            values = {key: getattr(layer, key) for key in StoredLayer.__annotations__}
            return {key: each for key, each in values.items() if each or key in StoredLayer.__required_keys__}

        return {"layers": [stored(layer) for layer in self.layers]}

    @classmethod
    def restore(cls, settings: dict[str, Any], arrays: Arrays, side: int) -> Self:
        layers, n = [], 0
        for stored in msgspec.convert(settings["layers"], list[StoredLayer]):
            layer = Layer(**stored)
            if not layer.kind.endswith("pool"):
                n += 1
                weights, bias = arrays[f"W{n}"].astype(np.float32), arrays[f"b{n}"].astype(np.float32)
                layer = replace(layer, weights=weights, bias=bias)
            layers.append(layer)
        return cls(tuple(layers))

    def checkpoint_arrays(self) -> dict[str, Array]:
        """In half precision, which is enough to look at."""
        largest = float(np.finfo(np.float16).max)
        return {key: array.clip(-largest, largest).astype(np.float16) for key, array in self.arrays().items()}


def dense(weights: Array, bias: Array, activation: str) -> Layer:
    return Layer("dense", np.array(weights, np.float32, order="C"), np.array(bias, np.float32), activation)
