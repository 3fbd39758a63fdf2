"""The ONNX graph of a scikit-learn estimator, by skl2onnx."""

import copy
from collections.abc import Iterator
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from skl2onnx import to_onnx
from sklearn.base import BaseEstimator
from sklearn.neighbors import KNeighborsClassifier

from digitlab.arrays import Array
from digitlab.importing import limits

FLOAT_BYTES = 4


def graph_of(estimator: Any, inputs: int) -> onnx.ModelProto:
    limits.check_bytes(FLOAT_BYTES * sum(np.size(getattr(part, "_fit_X", ())) for part in _parts(estimator)))
    estimator = copy.deepcopy(estimator)
    options: dict[int, dict[str, Any]] = {}
    for part in _parts(estimator):
        _suit_skl2onnx(part)
        if isinstance(part, KNeighborsClassifier) and part.effective_metric_ == "euclidean":
            options[id(part)] = {"optim": "cdist"}  # one matrix product, in place of a loop over the digits
    model = to_onnx(estimator, np.zeros((1, inputs), np.float32), options=options)
    _mend_neighbour_weights(model.graph)
    return model


def graph_after_affine(matrix: Array, offset: Array, estimator: Any) -> onnx.ModelProto:
    """In double precision, as a pipeline works: in single, a tree's ties would fall the other way."""
    model = graph_of(estimator, len(offset))
    graph = model.graph
    steps = [
        helper.make_node("Cast", ["pixels"], ["pixels/double"], to=TensorProto.DOUBLE),
        helper.make_node("MatMul", ["pixels/double", "pixels/matrix"], ["pixels/product"]),
        helper.make_node("Add", ["pixels/product", "pixels/offset"], ["pixels/sum"]),
        helper.make_node("Cast", ["pixels/sum"], [graph.input[0].name], to=TensorProto.FLOAT),
    ]
    for place, step in enumerate(steps):
        graph.node.insert(place, step)
    for name, array in (("pixels/matrix", matrix), ("pixels/offset", offset)):
        graph.initializer.append(numpy_helper.from_array(array.astype(float), name))
    graph.input[0].CopyFrom(helper.make_tensor_value_info("pixels", TensorProto.FLOAT, [None, len(matrix)]))
    return model


def _mend_neighbour_weights(graph: onnx.GraphProto) -> None:
    """skl2onnx 1.20 negates the distances that weights="distance" divides by, which makes all votes equal."""
    distances = {node.output[0] for node in graph.node if node.op_type == "TopK"}
    floored = {node.input[0] for node in graph.node if node.op_type == "Max"}
    for node in graph.node:
        if node.op_type == "Mul" and node.input[0] in distances and node.output[0] in floored:
            node.CopyFrom(helper.make_node("Abs", node.input[:1], node.output, node.name))


def _suit_skl2onnx(part: BaseEstimator) -> None:
    """It fails on these, none of which changes an answer."""
    classes = vars(part).get("classes_")
    if isinstance(classes, np.ndarray) and classes.dtype.kind in "uif":
        part.classes_ = classes.astype(np.int64)
    if hasattr(part, "flatten_transform"):
        part.flatten_transform = False


def _parts(value: Any) -> Iterator[BaseEstimator]:
    """An estimator, and those inside it."""
    if isinstance(value, BaseEstimator):
        yield value
        yield from _parts(list(vars(value).values()))
    elif isinstance(value, list | tuple):
        for each in value:
            yield from _parts(each)
