"""Any fitted scikit-learn estimator: as one of our own kinds where it is one, or else through skl2onnx."""

from contextlib import suppress
from typing import Any

import numpy as np
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from digitlab.arrays import Array
from digitlab.data.grids import side_of
from digitlab.errors import InputError
from digitlab.importing import conversion, limits
from digitlab.importing.classes import digits_of
from digitlab.importing.conversion import ALL_DIGITS, Conversion, NotPlainError
from digitlab.importing.from_sklearn import core_from_sklearn, linear_network
from digitlab.models.estimator import Estimator
from digitlab.models.model import ONE_HOT, Output
from digitlab.models.network import Network, dense


def from_sklearn(estimator: Any) -> list[Conversion]:
    kind = type(estimator).__name__
    with conversion.library_call(f"this {kind} cannot be converted to ONNX"):
        side, digits = _side(estimator), _digits(estimator)

        def original(pixels: Array) -> Array:
            with conversion.library_call(f"this {kind} cannot read the digits"):
                answers = np.asarray(estimator.predict(pixels.reshape(len(pixels), -1).astype(float)))
            return (
                ONE_HOT[_as_digits(answers)]
                if digits and answers.ndim == 1
                else answers.reshape(len(pixels), -1)
            )

        taught = tuple(digits) or ALL_DIGITS
        with suppress(NotPlainError):
            ours = _own_kind(_unwrapped(estimator), side)
            outputs = ours(conversion.probes(side))
            if outputs.shape[1] not in (1, 10):
                raise conversion.wrong_outputs(outputs.shape[1])
            return [Conversion(ours, side, _output(ours, outputs, bool(digits)), original, taught)]
        return [_through_onnx(_unwrapped(estimator), side)._replace(original=original)]


def _side(estimator: Any) -> int:
    with conversion.library_call(f"this {type(estimator).__name__} has not been fitted"):
        check_is_fitted(estimator)
    if not hasattr(estimator, "predict"):
        raise InputError(
            f"a {type(estimator).__name__} does not predict; import a pipeline that ends in a model"
        )
    # A pipeline that begins with a function, or with "passthrough", may not have counted its inputs.
    for side in () if hasattr(estimator, "n_features_in_") else (28, 8):
        with suppress(ValueError):
            estimator.predict(np.zeros((1, side**2)))
            return side
    inputs = getattr(estimator, "n_features_in_", None)
    if not (found := side_of((inputs or 0,))):
        raise conversion.wrong_input([inputs])
    return found


def _digits(estimator: Any) -> list[int]:
    classes = getattr(estimator, "classes_", [])
    if len(classes) and np.ndim(classes[0]):
        raise InputError("this classifier has several targets; fit it to one column of digits")
    return digits_of(classes)


def _as_digits(labels: Array) -> Array:
    distinct, which = np.unique(labels, return_inverse=True)
    return np.array(digits_of(distinct))[which]


def _unwrapped(estimator: Any) -> Any:
    """A search answers through the best estimator that it found, and some wrappers through theirs."""
    if type(estimator).__name__ in ("SelfTrainingClassifier", "FrozenEstimator"):
        return _unwrapped(getattr(estimator, "estimator_", estimator.estimator))
    return _unwrapped(estimator.best_estimator_) if hasattr(estimator, "best_estimator_") else estimator


def _own_kind(estimator: Any, side: int) -> Estimator:
    if isinstance(estimator, Pipeline):
        last = _own_kind(_unwrapped(estimator[-1]), side)
        if len(estimator) == 1:
            return last
        if not isinstance(last, Network):
            raise NotPlainError
        (matrix, offset), (first, *rest) = _affine(estimator[:-1], side), last.layers
        folded = dense(matrix @ first.weights, offset @ first.weights + first.bias, first.activation)
        return Network((folded, *rest))
    if isinstance(estimator, NearestCentroid):
        return _nearest_centroid(estimator)
    ours = core_from_sklearn(estimator)
    limits.check_weights(ours.parameters)
    return ours


def _affine(steps: Pipeline, side: int) -> tuple[Array, Array]:
    """Scalers, selectors and PCA all come to x @ matrix + offset, which a few trials reveal."""
    pixels = conversion.probes(side).reshape(-1, side**2).astype(float)
    transformed = steps.transform(pixels.copy())
    if not isinstance(transformed, np.ndarray) or transformed.shape[1:] > (
        2 * side**2,
    ):  # sparse, or polynomial
        raise NotPlainError
    offset = steps.transform(np.zeros((1, side**2)))[0]
    matrix = steps.transform(np.eye(side**2)) - offset
    if not conversion.are_close(pixels @ matrix + offset, transformed):
        raise NotPlainError
    return matrix, offset


def _nearest_centroid(estimator: NearestCentroid) -> Network:
    """|x - c|² is least where x·c - |c|²/2 is greatest. skl2onnx has no converter for it."""
    centroids = estimator.centroids_
    if estimator.metric != "euclidean":
        raise NotPlainError
    bias = -np.square(centroids).sum(axis=1) / 2
    if len(centroids) == 2:
        centroids, bias = np.diff(centroids, axis=0), np.diff(bias)
    return linear_network(centroids, bias, np.array(digits_of(estimator.classes_)), logistic=False)


def _output(ours: Estimator, outputs: Array, is_classifier: bool) -> Output:
    if isinstance(ours, Network):
        return conversion.network_output(ours)
    return "value" if outputs.shape[1] == 1 else "probabilities" if is_classifier else "scores"


def _through_onnx(estimator: Any, side: int) -> Conversion:
    from digitlab.importing.from_onnx import from_onnx
    from digitlab.importing.sklearn_graphs import graph_after_affine, graph_of

    graph = None
    if isinstance(estimator, Pipeline) and len(estimator) > 1:
        with suppress(NotPlainError):
            graph = graph_after_affine(*_affine(estimator[:-1], side), _unwrapped(estimator[-1]))
    graph = graph or graph_of(estimator, side**2)
    (found,) = from_onnx(graph, getattr(estimator, "classes_", ()), may_give_logits=False)
    return found
