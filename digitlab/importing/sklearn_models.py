"""Any fitted scikit-learn estimator: as one of our own kinds where it is one, or else through skl2onnx."""

import copy
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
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
        return _after_steps(estimator[:-1], last, side) if len(estimator) > 1 else last
    if isinstance(estimator, NearestCentroid):
        return _nearest_centroid(estimator)
    ours = core_from_sklearn(estimator)
    limits.check_weights(ours.parameters)
    return ours


def _after_steps(steps: Pipeline, last: Estimator, side: int) -> Network:
    """Scalers and PCA are affine, so they fold into a network's first layer: x @ matrix + offset."""
    if not isinstance(last, Network):
        raise NotPlainError
    pixels = conversion.probes(side).reshape(-1, side**2).astype(float)
    transformed = steps.transform(pixels)
    if not isinstance(transformed, np.ndarray) or transformed.shape[1] > 2 * side**2:  # sparse, or polynomial
        raise NotPlainError
    offset = steps.transform(np.zeros((1, side**2)))[0]
    matrix = steps.transform(np.eye(side**2)) - offset
    if not conversion.are_close(pixels @ matrix + offset, transformed):
        raise NotPlainError
    first, *rest = last.layers
    return Network(
        (dense(matrix @ first.weights, offset @ first.weights + first.bias, first.activation), *rest)
    )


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
    from skl2onnx import to_onnx

    from digitlab.importing.from_onnx import from_onnx

    limits.check_bytes(4 * sum(np.size(getattr(part, "_fit_X", ())) for part in _parts(estimator)))
    estimator = copy.deepcopy(estimator)
    options: dict[int, dict[str, Any]] = {}
    for part in _parts(estimator):
        _suit_skl2onnx(part)
        if isinstance(part, KNeighborsClassifier) and part.effective_metric_ == "euclidean":
            options[id(part)] = {"optim": "cdist"}  # one matrix product, in place of a loop over the digits
    graph = to_onnx(estimator, np.zeros((1, side**2), np.float32), options=options)
    (found,) = from_onnx(graph, getattr(estimator, "classes_", ()), may_give_logits=False)
    return found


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
