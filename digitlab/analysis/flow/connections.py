"""The connections that contribute most to one answer.

A connection's contribution is its input times its weight. They are chosen from the answer backwards, as in
layer-wise relevance propagation: each layer's lead into the units that the next layer's drew on. So together
they form paths from the ink to the answer.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from digitlab.analysis.flow.forward import as_batch, weight_rows
from digitlab.arrays import Array
from digitlab.models.network import Layer, Network

MOST_TARGETS = 40  # of a layer's units, the most relevant ones get connections
DAMPING = 0.3  # relevance is raised to this power at each layer, or one path would take all
LOSERS_RELEVANCE = 0.25  # of the outputs that lose, where the winner's is 1


class Connections(NamedTuple):
    """Into one layer. Sources and targets are places in the flattened maps (units, side, side)."""

    sources: Array
    targets: Array
    strengths: Array  # signed


NO_CONNECTIONS = Connections(np.empty(0, int), np.empty(0, int), np.empty(0))


def strongest_connections(
    network: Network, maps: Sequence[Array], shown: Sequence[int], counts: Sequence[int]
) -> list[Connections]:
    """Up to `counts` for the layers. `maps` is the forward pass, of which `shown` units each are drawn."""
    outputs = maps[-1].ravel()
    lead = (outputs - outputs.min()) / (np.ptp(outputs) or 1)
    relevance = LOSERS_RELEVANCE + (1 - LOSERS_RELEVANCE) * lead
    found = []
    for index, layer in reversed(list(enumerate(network.layers))):
        if not counts[index]:
            found += [NO_CONNECTIONS] * (index + 1)
            break
        below, above = maps[index], maps[index + 1]
        units = _largest(relevance, MOST_TARGETS)
        candidates = _candidates(layer, below, shown[index], above, units)
        weighted = candidates.strengths * relevance[units]
        chosen = strongest(candidates._replace(strengths=weighted), counts[index])
        found.append(chosen)
        drawn_on = np.bincount(chosen.sources // below[0].size, np.abs(chosen.strengths), shown[index])
        relevance = (drawn_on / (drawn_on.max() or 1)) ** DAMPING
    return found[::-1]


def strongest(candidates: Connections, count: int) -> Connections:
    """The largest of a table of strengths, whose sources and targets broadcast to its shape."""
    sources, targets, strengths = np.broadcast_arrays(*candidates)
    places = np.unravel_index(_largest(np.abs(strengths).ravel(), count), strengths.shape)
    return Connections(sources[places], targets[places], strengths[places])


def _largest(sizes: Array, count: int) -> Array:
    places = np.flatnonzero(sizes > 0)
    return places if len(places) <= count else places[np.argpartition(sizes[places], -count)[-count:]]


def _candidates(layer: Layer, below: Array, shown: int, above: Array, units: Array) -> Connections:
    """A table with a column for each of `units`. A map is represented by the place where it fires most."""
    if layer.kind == "dense":
        inputs = below[:shown].ravel()
        active = np.flatnonzero(inputs)
        rows = weight_rows(below)[:shown].ravel()[active]
        return Connections(active[:, None], units, inputs[active, None] * layer.weights[:, units][rows])
    peaks = _peaks(above, units)
    if layer.kind != "convolution":  # pooling and scaling pass each map on by itself
        sources = _peaks(below, units)
        return Connections(sources, peaks, below.flat[sources] * (units < shown))
    _, rows, columns = np.unravel_index(peaks, above.shape)
    windows = layer.windows(below[:1])
    patches = windows.cut(as_batch(below[:shown]))[0, rows, columns]
    sums = np.einsum("uyxc,yxcu->cu", patches, layer.weights[:, :, :shown, units])  # (channels, units)
    side = below.shape[1]
    centres = (np.stack([rows, columns]) * layer.stride - windows.before + windows.size // 2).clip(
        0, side - 1
    )
    return Connections((np.arange(shown)[:, None] * side + centres[0]) * side + centres[1], peaks, sums)


def _peaks(maps: Array, units: Array) -> Array:
    area = maps[0].size
    return units * area + np.abs(maps[units]).reshape(-1, area).argmax(axis=1)
