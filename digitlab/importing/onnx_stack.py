"""Recognises a plain stack of layers in an ONNX graph, whichever framework wrote it."""

import math
import tempfile
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import onnx

from digitlab.arrays import Array
from digitlab.errors import InputError
from digitlab.importing.conversion import NotPlainError
from digitlab.importing.stack import Stack
from digitlab.models.network import Layer, Network, dense
from digitlab.models.onnx import Signature, open_session

POOLS = {"MaxPool": "max-pool", "AveragePool": "mean-pool"}
GLOBAL_POOLS = {
    "GlobalMaxPool": "max-pool", "GlobalAveragePool": "mean-pool",
    "ReduceMax": "max-pool", "ReduceMean": "mean-pool",
}  # fmt: skip
ACTIVATIONS = {
    "Relu": "relu", "Sigmoid": "sigmoid", "Tanh": "tanh", "Elu": "elu", "Gelu": "gelu", "Swish": "silu",
    "Softmax": "softmax", "LogSoftmax": "log_softmax", "Identity": "linear", "Dropout": "linear",
}  # fmt: skip
RESHAPES = ("Reshape", "Flatten", "Squeeze", "Unsqueeze")


def network_from_onnx(model: onnx.ModelProto, signature: Signature, side: int) -> Network:
    """The caller checks the result against the graph, so an unusual setting cannot slip through."""
    if math.prod(signature.picture) != side**2 or not signature.batch_axis:
        raise NotPlainError
    try:
        graph = _simplified(model, (signature.batch or 1, *signature.picture)).graph
        constants = {each.name: onnx.numpy_helper.to_array(each) for each in graph.initializer}
        (current,) = {each.name for each in graph.input} - set(constants)
        reader = _Reader(side, signature)
        for node in _with_swish(graph.node):
            if [name for name in node.input if name and name not in constants] != [current]:
                raise NotPlainError  # a branch
            settings = {each.name: onnx.helper.get_attribute_value(each) for each in node.attribute}
            reader.read(node.op_type, [constants.get(name) for name in node.input], settings)
            current = node.output[0]
            if current == signature.scores:
                break
        return reader.stack.network()
    except (InputError, LookupError, TypeError, ValueError) as error:  # shapes that no layer of ours has
        raise NotPlainError from error


def _with_swish(nodes: Iterable[onnx.NodeProto]) -> list[onnx.NodeProto]:
    """Exporters write SiLU as x × sigmoid(x), which would look like a branch."""
    found: list[onnx.NodeProto] = []
    for node in nodes:
        last = found[-1] if found else node
        if (last.op_type, node.op_type) == ("Sigmoid", "Mul") and {*node.input} == {
            *last.input,
            *last.output,
        }:
            node = onnx.helper.make_node("Swish", found.pop().input, node.output)
        found.append(node)
    return found


def _simplified(model: onnx.ModelProto, input_shape: tuple[int, ...]) -> onnx.ModelProto:
    """With its input's size fixed, onnxruntime folds away all that computes shapes or constants."""
    fixed = onnx.ModelProto()
    fixed.CopyFrom(model)
    constants = {each.name for each in fixed.graph.initializer}
    (pixels,) = (each for each in fixed.graph.input if each.name not in constants)
    for dimension, length in zip(pixels.type.tensor_type.shape.dim, input_shape, strict=True):
        dimension.dim_value = length
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "simplified.onnx")
        open_session(fixed.SerializeToString(), str(path))
        return onnx.load_model_from_string(path.read_bytes())


class _Reader:
    """ONNX puts channels first and reshapes freely; our layers keep channels last.

    `order` has the shape of the graph's tensor for one picture, and holds where each number is in ours.
    """

    def __init__(self, side: int, signature: Signature) -> None:
        self.stack = Stack(side)
        self.order = np.arange(side**2).reshape(1, *signature.picture)

    def read(self, operator: str, inputs: list[Any], settings: dict[str, Any]) -> None:
        """`inputs` has the node's constants, and None where the pictures come in."""
        if operator in ACTIVATIONS:
            self.stack.activate(ACTIVATIONS[operator])
        elif operator == "LeakyRelu":
            self.stack.activate("relu", settings.get("alpha", 0.01))
        elif operator == "Clip" and [
            float(bound) for bound in inputs[1:] or (settings["min"], settings["max"])
        ] == [0, 6]:
            self.stack.activate("relu6")
        elif operator in RESHAPES:
            self._reshape(operator, inputs, settings)
        elif operator == "Transpose":
            self.order = self.order.transpose(settings["perm"])
        elif operator in ("Gemm", "MatMul") and inputs[0] is None:
            self._dense(inputs, settings)
        elif operator in ("Add", "Sub", "Mul", "Div"):
            self._arithmetic(operator, inputs)
        elif operator == "BatchNormalization":
            gamma, beta, mean, variance = (
                each.reshape(-1, *[1] * (self.order.ndim - 2)) for each in inputs[1:]
            )
            factor = gamma / np.sqrt(variance + settings.get("epsilon", 1e-5))
            self.stack.scale(self._ours(factor), self._ours(beta - mean * factor))
        elif operator == "Conv":
            weights = np.array(inputs[1].transpose(2, 3, 1, 0), np.float32, order="C")
            bias = inputs[2] if len(inputs) > 2 else np.zeros(weights.shape[-1])
            self._slide(Layer("convolution", weights, bias.astype(np.float32)), weights.shape[:2], settings)
        elif operator in POOLS:
            size = settings["kernel_shape"]
            self._slide(Layer(POOLS[operator], window=size[0]), size, settings)
        elif operator in GLOBAL_POOLS:
            self.stack.add(Layer(GLOBAL_POOLS[operator], window=self.stack.shape[0]))
            self.order = np.arange(self.stack.shape[-1]).reshape(1, -1, *[1, 1] * settings.get("keepdims", 1))
        else:
            raise NotPlainError

    def _reshape(self, operator: str, inputs: list[Any], settings: dict[str, Any]) -> None:
        if operator == "Reshape":
            lengths = [length or self.order.shape[axis] for axis, length in enumerate(inputs[1].tolist())]
            self.order = self.order.reshape(1, *lengths[1:])
        elif operator == "Flatten":
            self.order = self.order.reshape(1, -1)
        else:
            axes = tuple(inputs[1] if len(inputs) > 1 else settings["axes"])
            self.order = (
                self.order.squeeze(axes) if operator == "Squeeze" else np.expand_dims(self.order, axes)
            )

    def _dense(self, inputs: list[Any], settings: dict[str, Any]) -> None:
        theirs = (inputs[1].T if settings.get("transB") else inputs[1]) * settings.get("alpha", 1)
        if self.order.shape[-1] != self.order.size:
            raise NotPlainError
        weights = np.empty_like(theirs)
        weights[self.order.ravel()] = theirs
        bias = np.zeros(weights.shape[1]) + (inputs[2].ravel() * settings.get("beta", 1) if inputs[2:] else 0)
        self.stack.add(dense(weights, bias, "linear"))
        self.order = np.arange(len(bias)).reshape(*self.order.shape[:-1], -1)

    def _arithmetic(self, operator: str, inputs: list[Any]) -> None:
        constant_first = inputs[0] is not None
        constant = self._ours(inputs[0] if constant_first else inputs[1])
        if operator == "Add":
            self.stack.scale(1, constant)
        elif operator == "Sub":
            self.stack.scale(*((-1, constant) if constant_first else (1, -constant)))
        elif operator == "Mul":
            self.stack.scale(constant, 0)
        elif not constant_first and constant.all():
            self.stack.scale(1 / constant, 0)
        else:
            raise NotPlainError

    def _slide(self, layer: Layer, size: Any, settings: dict[str, Any]) -> None:
        """A convolution or a pooling layer."""
        stride, *other_strides = settings.get("strides", [1, 1])
        is_square = len(size) == 2 and size[0] == size[1] and other_strides == [stride]
        if not is_square or not np.array_equal(self.order, self._channels_first()):
            raise NotPlainError
        pads = settings.get("pads", [0] * 4)
        if settings.get("auto_pad") == b"SAME_UPPER" or len(set(pads)) > 1 or settings.get("ceil_mode"):
            layer = replace(layer, stride=stride, padded=True)
        else:
            layer = replace(layer, stride=stride, padding=pads[0])
            same = replace(layer, padding=0, padded=True)  # the form that our own networks use
            layer = same if same.margins(self.stack.shape[0]) == (pads[0], pads[0]) and pads[0] else layer
        self.stack.add(layer)
        self.order = self._channels_first()

    def _channels_first(self) -> Array:
        return np.arange(math.prod(self.stack.shape)).reshape(1, *self.stack.shape).transpose(0, 3, 1, 2)

    def _ours(self, constant: Array) -> Array:
        """A constant that is broadcast over the graph's tensor, laid out as ours is."""
        values = np.empty(self.order.size)
        values[self.order] = np.broadcast_to(constant, self.order.shape)
        return values
