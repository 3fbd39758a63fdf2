"""A network as browser/network/picture.js paints it: a layout once, and then a frame for each picture.

A column is the input or one layer's output, as maps (units, side, side).
"""

import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple, TypedDict

import numpy as np
import orjson

from digitlab.analysis.flow.connections import Connections, strongest_connections
from digitlab.analysis.flow.forward import forward
from digitlab.arrays import Array
from digitlab.models.network import Layer, Network
from digitlab.web.markup.labels import quantity

FULL = 127  # values travel as signed bytes
BRIGHTEST_MAP = 3  # times the root mean square of the values that are not zero
BOUNDED = {"sigmoid", "tanh", "softmax"}  # activations whose colour scale always ends at 1
TITLES = {"dense": "Dense", "convolution": "Conv", "max-pool": "Pool", "mean-pool": "Pool", "scale": "Scale"}


class Detail(NamedTuple):
    """The most that is sent of a network."""

    maps: int  # of one layer
    neurons: int  # of one layer
    values: int  # of one layer, times the number of layers
    connections: int  # into all the layers of neurons
    map_connections: int  # into one layer of maps, which more would hide
    step: int  # bytes are rounded to multiples of this, and so compress better


LARGE = Detail(maps=128, neurons=1024, values=240_000, connections=900, map_connections=28, step=1)
SMALL = Detail(maps=8, neurons=400, values=60_000, connections=240, map_connections=0, step=8)


class Column(TypedDict):
    kind: str  # "input", "maps", "neurons" or "outputs"
    title: str
    note: str
    units: int
    shown: int  # the first so many
    side: int


def layout(network: Network, side: int, detail: Detail) -> list[Column]:
    return columns_of(network, forward(network, np.zeros((side, side), np.float32)), detail)


def columns_of(network: Network, forward_pass: Sequence[Array], detail: Detail) -> list[Column]:
    pixels, *outputs = forward_pass
    side = pixels.shape[1]
    columns = [Column(kind="input", title="Input", note=f"{side}×{side}", units=1, shown=1, side=side)]
    for layer, maps in zip(network.layers, outputs, strict=True):
        units, side, _ = maps.shape
        kind, most = ("maps", detail.maps) if side > 1 else ("neurons", detail.neurons)
        fitting = detail.values // len(outputs) // side**2
        shown = max(1, min(units, most, fitting))
        note = quantity(units, "map" if side > 1 else "unit") if shown == units else f"{shown:,} of {units:,}"
        title = TITLES[layer.kind]
        columns.append(Column(kind=kind, title=title, note=note, units=units, shown=shown, side=side))
    activation = network.layers[-1].activation
    note = "scores" if activation == "linear" else activation
    columns[-1].update({"kind": "outputs", "title": "Output", "note": note, "shown": columns[-1]["units"]})
    return columns


def drawn_connections(
    network: Network, maps: Sequence[Array], columns: Sequence[Column], detail: Detail
) -> list[Connections]:
    each = detail.connections // max(len(network.layers), 2)
    counts = [detail.map_connections if column["kind"] == "maps" else each for column in columns[1:]]
    return strongest_connections(network, maps, [column["shown"] for column in columns], counts)


def activation_name(layer: Layer) -> str:
    name = layer.activation.replace("relu", "ReLU")
    return f"leaky {name}" if layer.leak else name


def colour_limits(network: Network) -> list[float | None]:
    """Where each column's colour scale ends. None leaves that to its values in the frame."""
    return [None, *(1.0 if layer.activation in BOUNDED else None for layer in network.layers)]


def painted(
    columns: Sequence[Column],
    maps: Sequence[Array],
    connections: Sequence[Connections],
    limits: Sequence[float | None],
    detail: Detail,
) -> list[dict[str, Any]]:
    """Any values of the columns' shapes can be painted: activations, or gradients. Columns may be left off
    at the end, and are then dark."""
    parts = []
    for index, (column, values) in enumerate(zip(columns, maps, strict=False)):
        values = values[: column["shown"]]
        limit = limits[index] or _colour_limit(values, column)
        part = {"limit": limit, "values": as_bytes(values, limit, detail.step)}
        if index:
            part["connections"] = painted_connections(connections[index - 1])
        if column["kind"] == "outputs":
            part["numbers"] = values.ravel().tolist()
        parts.append(part)
    return parts


def _colour_limit(values: Array, column: Column) -> float:
    """A few bright pixels must not leave a whole layer of maps dim."""
    largest = float(np.abs(values).max())
    if column["kind"] != "maps" or not largest:
        return largest
    typical = np.sqrt(np.square(values).sum() / np.count_nonzero(values))
    return min(largest, BRIGHTEST_MAP * float(typical))


def painted_connections(connections: Connections) -> list[list[int]]:
    sources, targets, strengths = connections
    scaled = as_bytes(strengths, np.abs(strengths).max(initial=0))
    return [sources.tolist(), targets.tolist(), scaled.tolist()]


def as_bytes(values: Array, limit: float, step: int = 1) -> Array:
    scaled = np.rint(values * np.float32(FULL / step / (limit or 1)))
    if step > 1:
        scaled *= step
    return scaled.clip(-FULL, FULL).astype(np.int8).ravel()


def pack(parts: Sequence[dict[str, Any]] | None = None, **extra: Any) -> bytes:
    """JSON, a newline, and then the columns' bytes, all deflated. browser/network/frames.js unpacks it."""
    if parts is not None:
        extra["columns"] = [part | {"values": part["values"].size} for part in parts]
    header = orjson.dumps(extra, option=orjson.OPT_SERIALIZE_NUMPY)
    body = b"".join(part["values"].tobytes() for part in parts or ())
    return zlib.compress(header + b"\n" + body, level=1)
