"""Copy a Keras model's weights into a plain network. Keras itself is never imported."""

from dataclasses import replace
from typing import Any

import numpy as np

from digitlab.arrays import Array
from digitlab.errors import InputError
from digitlab.models.network import ACTIVATIONS, Layer, Network, dense

# These change nothing at prediction time. Dense layers flatten for themselves.
PASSED_OVER = {
    "InputLayer", "Flatten", "Reshape", "Dropout", "SpatialDropout2D", "GaussianNoise", "GaussianDropout",
    "RandomRotation", "RandomTranslation", "RandomZoom",
}  # fmt: skip
POOLS = {"MaxPooling2D": "max-pool", "AveragePooling2D": "mean-pool"}
SUPPORTED = PASSED_OVER | {
    *POOLS, "Dense", "Conv2D", "GlobalAveragePooling2D", "BatchNormalization", "Rescaling",
    "Activation", "ReLU", "Softmax",
}  # fmt: skip


def network_from_keras(model: Any, add_softmax: bool = False) -> Network:
    layers: list[Layer] = []
    for layer in model.layers:
        kind = type(layer).__name__
        check_supported(kind, layer.name)
        if kind == "Dense":
            layers.append(dense(*_kernel_and_bias(layer), _activation(layer)))
        elif kind == "Conv2D":
            _require(layer, layer.dilation_rate == (1, 1) and layer.groups == 1, "dilation or groups")
            _square(layer, layer.kernel_size)
            stride, padded = _square(layer, layer.strides), layer.padding == "same"
            layers.append(
                Layer("convolution", *_kernel_and_bias(layer), _activation(layer), stride, padded=padded)
            )
        elif kind in POOLS:
            _require(layer, layer.padding == "valid", "padding")
            layers.append(
                Layer(
                    POOLS[kind], stride=_square(layer, layer.strides), window=_square(layer, layer.pool_size)
                )
            )
        elif kind == "GlobalAveragePooling2D":
            layers.append(Layer("mean-pool", window=layer.input.shape[1]))
        elif kind == "BatchNormalization":
            factor = 1 / np.sqrt(layer.moving_variance.numpy() + layer.epsilon)
            factor *= layer.gamma.numpy() if layer.scale else 1
            offset = (layer.beta.numpy() if layer.center else 0) - layer.moving_mean.numpy() * factor
            _add_scaling(layers, factor, offset)
        elif kind == "Rescaling":
            _add_scaling(layers, np.array([layer.scale], np.float32), np.array([layer.offset], np.float32))
        elif kind in ("Activation", "ReLU", "Softmax"):
            _add_activation(layers, _activation(layer) if kind == "Activation" else kind.lower())
    if add_softmax:
        _add_activation(layers, "softmax")
    return Network(tuple(layers))


def check_supported(kind: str, name: str) -> None:
    if kind not in SUPPORTED:
        raise InputError(f"layer “{name}”: DigitLab does not support {kind} layers")


def _add_scaling(layers: list[Layer], factor: Array, offset: Array) -> None:
    """Scaling a layer's sums is scaling its weights, so it costs nothing when serving."""
    last = layers[-1] if layers else None
    if last and last.activation == "linear" and last.bias.shape == factor.shape:
        layers[-1] = replace(last, weights=last.weights * factor, bias=last.bias * factor + offset)
    else:
        layers.append(Layer("scale", factor, offset))


def _add_activation(layers: list[Layer], activation: str) -> None:
    if not layers or layers[-1].activation != "linear":
        layers.append(Layer("scale", np.ones(1, np.float32), np.zeros(1, np.float32)))
    layers[-1] = replace(layers[-1], activation=activation)


def _kernel_and_bias(layer: Any) -> tuple[Array, Array]:
    kernel = np.array(layer.kernel.numpy(), np.float32)
    bias = layer.bias.numpy() if layer.use_bias else np.zeros(kernel.shape[-1])
    return kernel, np.array(bias, np.float32)


def _activation(layer: Any) -> str:
    name = getattr(layer.activation, "__name__", type(layer.activation).__name__)
    _require(layer, name in ACTIVATIONS, f"the activation {name}")
    return str(name)


def _square(layer: Any, pair: tuple[int, int]) -> int:
    _require(layer, pair[0] == pair[1], "windows or strides that are not square")
    return int(pair[0])


def _require(layer: Any, supported: bool, what: str) -> None:
    if not supported:
        raise InputError(f"layer “{layer.name}” ({type(layer).__name__}): DigitLab does not support {what}")
