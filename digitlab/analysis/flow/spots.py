"""One value in a network, and the inputs that it was made from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from digitlab.analysis.flow.forward import as_batch, weight_rows
from digitlab.arrays import Array
from digitlab.models.network import Layer, Network


class Spot(NamedTuple):
    """A neuron, whose row and column are 0, or a pixel of a feature map."""

    layer: int
    unit: int
    row: int
    column: int


class Field(NamedTuple):
    top: int
    left: int
    height: int
    width: int


def strongest_spot(maps: Sequence[Array], layer: int, unit: int | None) -> Spot:
    """Where this unit, or else the whole layer, fires most."""
    values = maps[layer + 1]
    unit = int(values.max(axis=(1, 2)).argmax()) if unit is None else unit
    return Spot(layer, unit, *divmod(int(values[unit].argmax()), values.shape[2]))


def neuron_weights(layer: Layer, below: Array, unit: int) -> Array:
    """A neuron's weights, in the shape of the maps that they multiply."""
    return layer.weights[:, unit][weight_rows(below)]


def patch_under(layer: Layer, below: Array, row: int, column: int, padding: float = 0) -> Array:
    """What a convolution or pool sees at one place: (channels, size, size)."""
    batch = as_batch(below)
    return layer.windows(batch).cut(batch, padding)[0, row, column].transpose(2, 0, 1)


def receptive_field(network: Network, maps: Sequence[Array], spot: Spot) -> Field:
    """The part of the input that can change this value."""
    first = last = np.array([spot.row, spot.column])
    for index in range(spot.layer, -1, -1):
        layer, side = network.layers[index], maps[index].shape[1]
        if layer.kind == "dense":
            first, last = np.zeros(2, int), np.full(2, side - 1)
        elif layer.kind != "scale":
            windows = layer.windows(as_batch(maps[index]))
            first = (first * windows.stride - windows.before).clip(0, side - 1)
            last = (last * windows.stride - windows.before + windows.size - 1).clip(0, side - 1)
    return Field(*first.tolist(), *(last - first + 1).tolist())


def pooled_at(pool: Layer, below: Array, pooled: Array, row: int, column: int) -> tuple[int, int] | None:
    """The pooled pixel whose window holds this one. A pool may leave out the last row and column."""
    windows = pool.windows(as_batch(below))
    place = np.array([row, column]) + windows.before
    steps = np.minimum(place // windows.stride, pooled.shape[1] - 1)
    is_inside = (place - steps * windows.stride < windows.size).all()
    return (int(steps[0]), int(steps[1])) if is_inside else None
