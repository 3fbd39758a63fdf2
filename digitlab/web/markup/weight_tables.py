"""A network's layers and weights as rows for tables."""

from typing import Any

import numpy as np

from digitlab.models.model import Model
from digitlab.models.network import Layer, Network


def layer_table(model: Model) -> list[dict[str, Any]]:
    outputs = model.as_kind(Network).activations(np.zeros((1, model.side, model.side), np.float32))
    return [
        {
            "Layer": layer_name(n, layer),
            "Weights": "×".join(map(str, layer.weights.shape)) if layer.weights.size else "",
            "Output": "×".join(map(str, output.shape[1:])),
            "Activation": layer.activation,
            "Parameters": layer.weights.size + layer.bias.size,
        }
        for n, (layer, output) in enumerate(zip(model.as_kind(Network).layers, outputs, strict=True))
    ]


def layer_name(index: int, layer: Layer) -> str:
    return f"{index + 1}. {layer.kind}"


def linear_rows(model: Model) -> list[list[Any]]:
    """A linear model as a table: a row for each output, with its bias and then its pixels."""
    (layer,) = model.as_kind(Network).layers
    header = ["digit", "bias", *(f"pixel{n}" for n in range(model.side**2))]
    return [header, *([n, float(bias), *layer.weights[:, n].tolist()] for n, bias in enumerate(layer.bias))]
