"""A stack of layers, from one dense layer to a CNN: its forward pass and back-propagation."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, NamedTuple, NotRequired, Self, TypedDict

import msgspec
import numpy as np

from digitlab.arrays import Array
from digitlab.models.activations import ACTIVATIONS, softmax
from digitlab.models.estimator import Arrays, Estimator, Family
from digitlab.models.layers import Gradients, Layer, dense

__all__ = ["ACTIVATIONS", "LINEAR", "NETWORKS", "Layer", "Network", "Trace", "dense", "softmax"]

NETWORKS = Family("networks", "Neural networks")
LINEAR = Family("linear", "Linear models")


class Trace(NamedTuple):
    """What one layer computed on the way forward. The way back needs it."""

    x: Array  # its input
    z: Array  # its pre-activation; the last layer's are the logits
    a: Array  # its output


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

    def forward(self, pixels: Array) -> list[Trace]:
        """The forward pass, keeping what each layer computed."""
        traces = []
        x = pixels[..., None]
        for layer in self.layers:
            z = layer.pre_activation(x)
            a = layer.activate(z)
            traces.append(Trace(x, z, a))
            x = a
        return traces

    def backward(self, traces: list[Trace], logit_gradient: Array) -> list[Array]:
        """Back-propagation: from the loss's gradient at the logits to its gradient at every layer's `z`."""
        gradients = [logit_gradient]
        for n in range(len(self.layers) - 1, 0, -1):
            layer, below = self.layers[n], self.layers[n - 1]
            x_gradient = layer.operation.backward(layer, traces[n].x, gradients[0])
            _, z, a = traces[n - 1]  # this layer's input was the output of the one below
            gradients.insert(0, below.nonlinearity.backward(z, a, x_gradient))
        return gradients

    def weight_gradients(self, traces: list[Trace], z_gradients: list[Array]) -> list[Gradients]:
        """What learning needs from `backward`: the gradient at every weight and bias."""
        return [
            layer.operation.gradients(layer, trace.x, gradient)
            for layer, trace, gradient in zip(self.layers, traces, z_gradients, strict=True)
        ]

    def pixel_gradient(self, traces: list[Trace], z_gradients: list[Array]) -> Array:
        """What fooling it needs: the gradient at every scaled pixel."""
        first = self.layers[0]
        return first.operation.backward(first, traces[0].x, z_gradients[0])[..., 0]

    def copy(self) -> Network:
        """With weights of its own, which further training leaves alone."""
        return Network(
            tuple(replace(each, weights=each.weights.copy(), bias=each.bias.copy()) for each in self.layers)
        )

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
