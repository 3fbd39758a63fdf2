"""The arithmetic behind one value of a network, as browser/network/card.js shows it."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from digitlab.analysis.flow.connections import Connections, strongest
from digitlab.analysis.flow.forward import as_batch, as_maps
from digitlab.analysis.flow.spots import (
    Field,
    Spot,
    neuron_weights,
    patch_under,
    pooled_at,
    receptive_field,
)
from digitlab.analysis.weights import as_square, colour_limit
from digitlab.arrays import NOT_A_DIGIT, Array
from digitlab.models.network import Layer, Network
from digitlab.web.markup.network import activation_name, as_bytes, painted_connections

DECIMALS = 3
TERMS = 3  # of a neuron's sum, the largest so many are written out
CONNECTIONS = 48
LARGEST_WRITTEN = 5  # the side of a grid that still has room for its numbers
LARGEST_GRID = 4096  # values
LARGEST_POWER = 700  # of e, in a float

type Grid = dict[str, Any]
type Line = tuple[str, str]


def arithmetic(
    network: Network, maps: Sequence[Array], spot: Spot, picture: Array, drawn: int
) -> dict[str, Any]:
    """`maps` is the forward pass of `picture`. Only `drawn` units of the layer below can be connected to."""
    layer, below, above = network.layers[spot.layer], maps[spot.layer], maps[spot.layer + 1]
    z = as_maps(layer.pre_activation(as_batch(below))[0])
    card: dict[str, Any] = {"spot": spot._asdict(), "title": _title(network, above, spot), "after": []}
    total = float(z[spot[1:]])
    if layer.kind == "dense":
        card |= _neuron(layer, below, spot.unit, total, drawn)
    elif layer.kind == "convolution":
        card |= _convolution(layer, below, spot, total)
    elif layer.kind == "scale":
        card |= _scaling(layer, below, spot, total)
    else:
        card |= {"grids": [_window(layer, below, spot)], "lines": [(_pooling(layer), number(total))]}
    card["lines"] += _activation(layer, z, above, spot)
    if above.shape[1] > 1:
        card["field"] = receptive_field(network, maps, spot)._asdict()
        card["digit"] = _grid("What it sees", picture) | {"mark": card["field"], "isInk": True}
        card["map"] = _grid("Its map", above[spot.unit]) | {
            "mark": Field(spot.row, spot.column, 1, 1)._asdict()
        }
        _add_pooling(card, network, maps, spot)
    return card


def number(value: float) -> str:
    return f"{round(value, DECIMALS) + 0:.{DECIMALS}f}".replace("-", "−")


def _title(network: Network, above: Array, spot: Spot) -> str:
    if spot.layer == len(network.layers) - 1:
        answer = "“no digit”" if spot.unit == NOT_A_DIGIT else spot.unit
        return f"The output for {answer}" if len(above) > 1 else "The output"
    if above.shape[1] == 1:
        return f"Layer {spot.layer + 1}, neuron {spot.unit}"
    return f"Layer {spot.layer + 1}, map {spot.unit}, row {spot.row}, column {spot.column}"


def _neuron(layer: Layer, below: Array, unit: int, total: float, drawn: int) -> dict[str, Any]:
    inputs, weights = below.ravel(), neuron_weights(layer, below, unit).ravel()
    products = inputs * weights
    largest = np.argsort(-np.abs(products))[: min(TERMS, len(products) - 1)]
    terms = [(f"{number(inputs[n])} × {number(weights[n])}", products[n]) for n in largest]
    others = f"{len(products) - len(terms):,} more"
    places = np.arange(below[:drawn].size)
    connections = strongest(Connections(places, np.array(unit), products[places]), CONNECTIONS)
    pictured = (("Inputs", inputs), ("× weights", weights), ("= products", products))
    return {
        "grids": [
            _grid(caption, as_square(values), limit=colour_limit(values))
            for caption, values in pictured
            if values.size <= LARGEST_GRID
        ],
        "lines": _sum(terms, others, layer.bias[unit], total),
        "connections": painted_connections(connections),
    }


def _convolution(layer: Layer, below: Array, spot: Spot, total: float) -> dict[str, Any]:
    """Of the kernel's channels, the one that contributes most is written out."""
    patches = patch_under(layer, below, spot.row, spot.column)
    kernels = layer.weights[..., spot.unit].transpose(2, 0, 1)
    sums = (patches * kernels).sum(axis=(1, 2))
    channel = int(np.abs(sums).argmax())
    if len(sums) == 1:
        caption, lines = "Patch", _sum([], "patch × kernel", layer.bias[spot.unit], total)
    else:
        terms = [("patch × kernel", sums[channel])]
        caption = f"Patch of map {channel}"
        lines = _sum(terms, f"{len(sums) - 1} more maps", layer.bias[spot.unit], total)
    grids = [_grid(caption, patches[channel], True), _grid("× kernel", kernels[channel], True)]
    return {"grids": grids, "lines": lines, "canSlide": True}


def _scaling(layer: Layer, below: Array, spot: Spot, total: float) -> dict[str, Any]:
    factor, bias = (
        float(as_maps(np.broadcast_to(each, as_batch(below).shape[1:]))[spot[1:]])
        for each in (layer.weights, layer.bias)
    )
    return {"grids": [], "lines": _sum([], f"{number(below[spot[1:]])} × {number(factor)}", bias, total)}


def _sum(terms: list[tuple[str, float]], rest: str, bias: float, total: float) -> list[Line]:
    """The rest takes up the rounding, so that the column adds up as it is written."""
    written = [(name, round(float(value), DECIMALS)) for name, value in terms]
    bias, total = round(float(bias), DECIMALS), round(total, DECIMALS)
    lines = [*written, (rest, total - bias - sum(value for _, value in written))]
    if terms:
        lines.append(("= sum", total - bias))
    lines += [("+ bias", bias), ("= total", total)]
    return [(name, number(value)) for name, value in lines]


def _activation(layer: Layer, z: Array, above: Array, spot: Spot) -> list[Line]:
    total = float(z[spot[1:]])
    result = float(layer.activate(as_batch(z))[0, spot.row, spot.column, spot.unit])
    lines = [] if layer.activation == "linear" else [(activation_name(layer), number(result))]
    if layer.activation == "softmax" and abs(z.max()) < LARGEST_POWER:
        powers = np.exp(z[:, spot.row, spot.column].astype(float))
        lines = [
            ("e to that power", f"{math.exp(total):.4g}"),
            (f"÷ {powers.sum():.4g} in all", number(result)),
        ]
    is_off = result != 0 and not above[spot.unit].any()
    return [*lines, ("switched off", number(0))] if is_off else lines


def _add_pooling(card: dict[str, Any], network: Network, maps: Sequence[Array], spot: Spot) -> None:
    index = spot.layer + 1
    pool = network.layers[index]
    if not pool.kind.endswith("pool"):
        return
    if place := pooled_at(pool, maps[index], maps[index + 1], spot.row, spot.column):
        card["after"] = [_window(pool, maps[index], Spot(index, spot.unit, *place))]
        card["lines"].append((_pooling(pool), number(maps[index + 1][spot.unit, *place])))


def _pooling(pool: Layer) -> str:
    return "pool: largest" if pool.kind == "max-pool" else "pool: mean"


def _window(pool: Layer, below: Array, spot: Spot) -> Grid:
    (window,) = patch_under(pool, below[[spot.unit]], spot.row, spot.column, np.nan)
    return _grid("Pool", window, True)


def _grid(caption: str, values: Array, with_numbers: bool = False, limit: float = 0) -> Grid:
    """NaN is an empty cell. With no limit, the colours end at the largest value."""
    known = np.nan_to_num(values)
    levels = as_bytes(known, limit or np.abs(known).max())
    grid = {"caption": caption, "width": values.shape[1], "values": levels}
    if with_numbers and len(values) <= LARGEST_WRITTEN:
        grid["numbers"] = ["" if math.isnan(value) else _short(value) for value in values.ravel().tolist()]
    return grid


def _short(value: float) -> str:
    """In about four characters."""
    decimals = 2 if abs(value) < 0.995 else 1 if abs(value) < 9.95 else 0
    text = f"{abs(value):.{decimals}f}".lstrip("0")
    return "0" if not float(text) else "−" * (value < 0) + text
