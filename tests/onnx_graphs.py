"""Small ONNX classifiers of the 8×8 digits."""

import numpy as np
from onnx import helper, numpy_helper

import digitlab
from digitlab.models.network import Network

LOGISTIC = digitlab.load_model("logistic-8x8")  # of raw pixels


def graph(nodes, shape=("n", 64), dtype=np.float32, **constants):
    """`nodes` are (operator, "its inputs", "its output", settings), from "x" to the last one's output."""
    made = [
        helper.make_node(op, inputs.split(), [output], **dict(*more)) for op, inputs, output, *more in nodes
    ]
    pixels = helper.make_tensor_value_info("x", helper.np_dtype_to_tensor_dtype(np.dtype(dtype)), shape)
    tensors = [numpy_helper.from_array(np.asarray(value), name) for name, value in constants.items()]
    answer = helper.make_empty_tensor_value_info(nodes[-1][2])
    body = helper.make_graph(made, "test", [pixels], [answer], tensors)
    return helper.make_model(body, opset_imports=[helper.make_opsetid("", 17)], ir_version=9)


def logistic(shape=("n", 64), ending="Identity", rows=-1, plain=True, dtype=np.float32):
    """With `plain` off it goes through an Abs, which changes nothing but is no layer of ours."""
    (layer,) = LOGISTIC.as_kind(Network).layers
    nodes = [
        ("Cast", "x", "float", {"to": 1}),
        ("Identity" if plain else "Abs", "float", "same"),
        ("Reshape", "same flat", "rows"),
        ("Gemm", "rows W b", "logits"),
        (ending, "logits", "y", {"axis": 1} if ending != "Identity" else {}),
    ]
    return graph(nodes, shape, dtype, W=layer.weights, b=layer.bias, flat=np.array([rows, 64]))
