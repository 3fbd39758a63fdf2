"""The forward pass with every layer's output kept, and with any units switched off."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from digitlab.arrays import Array
from digitlab.models.network import Network


class Unit(NamedTuple):
    """A neuron, or a filter with its feature map."""

    layer: int
    number: int


def layer_outputs(network: Network, pixels: Array, off: Collection[Unit] = ()) -> Iterator[Array]:
    """For scaled pixels (n, side, side). A unit that is switched off puts out zero: an ablation."""
    x = pixels[..., None]
    for index, layer in enumerate(network.layers):
        x = layer(x)
        if silent := [unit.number for unit in off if unit.layer == index]:
            x = x.copy()  # a pool may have given a view of its input
            x[..., silent] = 0
        yield x


def forward(network: Network, pixels: Array, off: Collection[Unit] = ()) -> list[Array]:
    """One picture's scaled pixels (side, side), and then each layer's output, all as maps."""
    outputs = layer_outputs(network, pixels[None], off)
    return [pixels[None], *(as_maps(output[0]) for output in outputs)]


def as_maps(output: Array) -> Array:
    """(units, side, side). A neuron is a map of side 1, so that one shape serves every layer."""
    return output.transpose(2, 0, 1) if output.ndim == 3 else output.reshape(-1, 1, 1)


def as_batch(maps: Array) -> Array:
    """The way back, to what a layer takes: (1, side, side, units)."""
    return maps.transpose(1, 2, 0)[None]


def weight_rows(maps: Array) -> Array:
    """For each value in the maps, its row in the weights of a dense layer that follows them."""
    units, side, _ = maps.shape
    return np.arange(maps.size).reshape(side, side, units).transpose(2, 0, 1)
