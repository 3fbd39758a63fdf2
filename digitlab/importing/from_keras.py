"""A Keras model as one of our networks if it is a plain stack, or else through Keras's ONNX exporter."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from digitlab.arrays import Array
from digitlab.importing import conversion, limits
from digitlab.importing.conversion import Conversion, NotPlainError, Shape
from digitlab.importing.stack import Stack
from digitlab.models.network import Layer, Network, dense

# These change nothing at prediction time, as the Random… layers do not. Dense layers flatten for themselves.
PASSED_OVER = {
    "InputLayer", "Identity", "Flatten", "Reshape", "Dropout", "SpatialDropout2D", "AlphaDropout",
    "GaussianNoise", "GaussianDropout", "ActivityRegularization",
}  # fmt: skip
POOLS = {"MaxPooling2D": "max-pool", "AveragePooling2D": "mean-pool"}
LEAKY_RELU_SLOPE = 0.2  # of the activation of that name
SMALLEST_DEVIATION = 1e-7  # in a Normalization layer


def is_keras_model(source: Any) -> bool:
    return hasattr(source, "layers") and hasattr(source, "get_weights")


def from_keras(model: Any) -> list[Conversion]:
    with conversion.library_call("this Keras model has not been built", "Train it first."):
        limits.check_weights(model.count_params())
        declared = _input_shape(model)
    shapes = conversion.picture_shapes(declared)
    if not shapes:
        raise conversion.wrong_input(declared)
    with conversion.library_call("this Keras model cannot be converted"):
        return [_convert(model, side, shape) for side, shape in shapes.items()]


def network_from_keras(model: Any, add_softmax: bool = False, side: int | None = None) -> Network:
    """Only the weights are copied, so this is quick enough to call while a model trains."""
    stack = Stack(side or next(iter(conversion.picture_shapes(_input_shape(model)))))
    for layer in _layers(model):
        _copy(layer, stack)
    if add_softmax:
        stack.activate("softmax")
    return stack.network()


def _convert(model: Any, side: int, shape: Shape) -> Conversion:
    def original(pixels: Array) -> Array:
        return np.asarray(model(conversion.shaped(pixels, shape), training=False), np.float32)

    with suppress(NotPlainError):
        return conversion.from_stack(network_from_keras(model, side=side), side, original)

    from digitlab.importing.from_onnx import from_exporter
    from digitlab.importing.quiet_tensorflow import keras

    # Called on a new input, random layers are told not to train, and a subclass gets a signature.
    pictures = keras.Input(shape)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "model.onnx")
        wrapped = keras.Model(pictures, model(pictures, training=False))
        wrapped(conversion.shaped(conversion.probes(side), shape), training=False)
        wrapped.export(str(path), format="onnx", verbose=False, training=False)
        return from_exporter(path, original)


def _input_shape(model: Any) -> tuple[int | None, ...]:
    inputs = getattr(model, "inputs", None)
    if inputs and len(inputs) > 1:
        raise conversion.wrong_input([len(inputs), *inputs[0].shape[1:]])
    return tuple((inputs[0].shape if inputs else model.get_build_config()["input_shape"])[1:])


def _layers(model: Any) -> Iterator[Any]:
    """In order, with those of nested models in their place. `operations` has `x / 255` too."""
    for layer in getattr(model, "operations", model.layers):
        yield from _layers(layer) if is_keras_model(layer) else [layer]


def _copy(layer: Any, stack: Stack) -> None:
    kind = type(layer).__name__
    if kind in PASSED_OVER or kind.startswith("Random"):
        return
    if getattr(layer, "data_format", "channels_last") != "channels_last":
        raise NotPlainError
    if kind == "Dense":
        stack.add(dense(*_kernel_and_bias(layer), "linear"))
    elif kind == "Conv2D" and layer.dilation_rate == (1, 1) and layer.groups == 1:
        _square(layer.kernel_size)
        stack.add(_sliding(Layer("convolution", *_kernel_and_bias(layer)), layer))
    elif kind == "ZeroPadding2D":
        stack.pad(_square([_square(pair) for pair in layer.padding]))
    elif kind in POOLS:
        stack.add(_sliding(Layer(POOLS[kind], window=_square(layer.pool_size)), layer))
    elif kind.removeprefix("Global") in POOLS:
        stack.add(Layer(POOLS[kind.removeprefix("Global")], window=stack.shape[0]))
    elif kind == "BatchNormalization":
        factor = 1 / np.sqrt(np.asarray(layer.moving_variance) + layer.epsilon)
        factor *= np.asarray(layer.gamma) if layer.scale else 1
        shift = np.asarray(layer.beta) if layer.center else 0
        stack.scale(factor, shift - np.asarray(layer.moving_mean) * factor)
    elif kind == "Normalization" and not layer.invert:
        deviation = np.maximum(np.sqrt(layer.variance), SMALLEST_DEVIATION).ravel()
        stack.scale(1 / deviation, -np.ravel(layer.mean) / deviation)
    elif kind == "Rescaling":
        stack.scale(layer.scale, layer.offset)
    elif kind in ("ReLU", "LeakyReLU") and not getattr(layer, "threshold", 0):
        _copy_relu(layer, stack)
    elif kind == "Softmax" or (kind == "ELU" and layer.alpha == 1):
        stack.activate(kind.lower())
    elif kind != "Activation":
        raise NotPlainError
    if hasattr(layer, "activation"):
        name = getattr(layer.activation, "__name__", "").removesuffix("_v2")  # tf.nn.softmax has that ending
        stack.activate(*(("relu", LEAKY_RELU_SLOPE) if name == "leaky_relu" else (name, 0)))


def _copy_relu(layer: Any, stack: Stack) -> None:
    ceiling, slope = getattr(layer, "max_value", None), layer.negative_slope
    if ceiling is None:
        stack.activate("relu", slope)
    elif (ceiling, slope) == (6, 0):
        stack.activate("relu6")
    else:
        raise NotPlainError


def _sliding(ours: Layer, layer: Any) -> Layer:
    return replace(ours, stride=_square(layer.strides), padded=layer.padding == "same")


def _kernel_and_bias(layer: Any) -> tuple[Array, Array]:
    kernel = np.array(layer.kernel.numpy(), np.float32)
    bias = layer.bias.numpy() if layer.use_bias else np.zeros(kernel.shape[-1])
    return kernel, np.array(bias, np.float32)


def _square(pair: Sequence[int]) -> int:
    if pair[0] != pair[1]:
        raise NotPlainError
    return int(pair[0])
