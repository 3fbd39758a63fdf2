"""A network without maps, one equation at a time: a1, z1, a2, z2, y and the softmax."""

from collections.abc import Sequence
from typing import NamedTuple

from digitlab.analysis.flow.forward import as_batch, as_maps
from digitlab.arrays import Array
from digitlab.models.network import Network
from digitlab.web.markup.network import activation_name

MEANINGS = {
    "relu": "Negative sums become 0.",
    "sigmoid": "Each sum is squashed to between 0 and 1.",
    "tanh": "Each sum is squashed to between −1 and 1.",
    "softmax": "e to the power of each score, divided by their total, gives probabilities.",
}


class Step(NamedTuple):
    name: str
    caption: str
    layer: int
    is_activated: bool


def steps(network: Network) -> list[Step]:
    if any(layer.kind not in ("dense", "scale") for layer in network.layers):
        return []
    found, source = [], "x"
    for index, layer in enumerate(network.layers):
        n, is_last = index + 1, index == len(network.layers) - 1
        name = "y" if is_last else f"a{n}"
        meaning = "A score for each answer." if is_last else "Each unit weighs its inputs and adds its bias."
        found.append(Step(name, f"{name} = {source} · W{n} + b{n}. {meaning}", index, False))
        source = name
        if layer.activation != "linear":
            call = f"{activation_name(layer)}({source})"
            name = activation_name(layer) if is_last else f"z{n}"
            meaning = "" if layer.leak else MEANINGS.get(layer.activation, "")
            found.append(Step(name, f"{call if is_last else f'{name} = {call}'}. {meaning}", index, True))
            source = name
    return found


def up_to(step: Step, network: Network, maps: Sequence[Array]) -> list[Array]:
    """The forward pass as far as it has come at this step."""
    *done, last = maps[: step.layer + 2]
    if not step.is_activated:
        last = as_maps(network.layers[step.layer].pre_activation(as_batch(done[-1]))[0])
    return [*done, last]
