"""Dense layers from bare arrays: W and b, or W1, b1 … Wn, bn."""

import math
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from digitlab.arrays import Array
from digitlab.data.grids import side_of
from digitlab.errors import InputError
from digitlab.importing import conversion, limits
from digitlab.importing.conversion import Conversion
from digitlab.importing.options import HIDDEN_ACTIVATIONS
from digitlab.models import npz
from digitlab.models.network import Network, dense

ARRAY_NAME = re.compile(r"(?:(w|weights?)|b|bias|biases)_?(\d{0,3})", re.IGNORECASE)


def read_npz(path: Path) -> dict[str, Array]:
    """Counts the weights from the arrays' headers, before any is unpacked."""
    count = 0
    with conversion.library_call("this .npz is damaged"), zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            with archive.open(member) as file:
                is_first_version = np.lib.format.read_magic(file) == (1, 0)
                read = (
                    np.lib.format.read_array_header_1_0
                    if is_first_version
                    else np.lib.format.read_array_header_2_0
                )
                shape, _, dtype = read(file)
            if dtype.hasobject:
                raise InputError(
                    "this .npz holds pickled objects; save the arrays with np.savez(file, **arrays)"
                )
            count += math.prod(shape)
    limits.check_weights(count)
    return npz.unpack(path)


def from_arrays(stored: Mapping[Any, Any], activation: str | None) -> list[Conversion]:
    """One conversion for each activation that the hidden layers might have."""
    layers = _layers(stored)
    limits.check_weights(sum(weights.size + bias.size for weights, bias in layers))
    *hidden, (weights, bias) = layers
    side = side_of(layers[0][0].shape[:1])
    if side is None:
        raise conversion.wrong_input(layers[0][0].shape[:1])
    if activation and not hidden:
        raise InputError("activation: this model has no hidden layer")
    last = dense(weights, bias, "softmax" if len(bias) > 1 else "linear")
    conversions = []
    for name in [activation] if activation else HIDDEN_ACTIVATIONS if hidden else ["linear"]:
        network = Network((*(dense(*pair, name) for pair in hidden), last))
        guess = f"Its hidden layers were taken to be {name}." if hidden and not activation else ""
        conversions.append(Conversion(network, side, conversion.network_output(network), guess=guess))
    return conversions


def _layers(stored: Mapping[Any, Any]) -> list[tuple[Array, Array]]:
    """Each layer's weights as (inputs, units), and its bias."""
    names = _names(stored)
    pairs = [(_numbers(stored, weights), _numbers(stored, bias).ravel()) for weights, bias in names]
    if any(weights.ndim != 2 for weights, _ in pairs):
        raise InputError("bare arrays can be dense layers only; bring a CNN as a .keras or .onnx file")
    if any(weights.shape[1] != len(bias) for weights, bias in pairs):  # saved as (units, inputs)
        pairs = [(weights.T, bias) for weights, bias in pairs]
    inputs = len(pairs[0][0])
    for (weights_name, bias_name), (weights, bias) in zip(names, pairs, strict=True):
        if weights.shape != (inputs, len(bias)):
            raise InputError(
                f"{weights_name}: expected a shape of {inputs}×{len(bias)} to match its input and {bias_name}"
            )
        inputs = len(bias)
    return pairs


def _names(stored: Mapping[Any, Any]) -> list[tuple[str, str]]:
    """The names of each layer's weights and bias. Every array must have a place."""
    weights: dict[int, str] = {}
    biases: dict[int, str] = {}
    for name in stored:
        if match := ARRAY_NAME.fullmatch(str(name)):
            (weights if match[1] else biases)[int(match[2] or 0)] = name
    numbers = sorted(weights)
    in_a_row = bool(numbers) and numbers == list(range(numbers[0], numbers[-1] + 1))
    if not in_a_row or numbers != sorted(biases) or 2 * len(numbers) != len(stored):
        found = ", ".join(map(str, stored))[:200] or "none"
        raise InputError(f"expected arrays W and b, or W1, b1 … Wn, bn, and no others; found {found}")
    return [(weights[n], biases[n]) for n in numbers]


def _numbers(stored: Mapping[Any, Any], name: str) -> Array:
    with conversion.library_call(f"{name}: expected an array of numbers"):
        array = np.asarray(stored[name]).astype(np.float32, casting="same_kind")
    if not np.isfinite(array).all():
        raise InputError(f"{name}: not all of its numbers are finite")
    return array
