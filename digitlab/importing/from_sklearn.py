"""Copy a fitted linear model, MLP, tree or forest from scikit-learn, which is never imported."""

from typing import Any

import numpy as np

from digitlab.arrays import Array
from digitlab.importing.classes import digits_of
from digitlab.importing.conversion import NotPlainError
from digitlab.models.estimator import Estimator
from digitlab.models.forest import Forest
from digitlab.models.model import ONE_HOT
from digitlab.models.network import Network, dense
from digitlab.models.onnx import ABSENT

MLP_ACTIVATIONS = {"identity": "linear", "logistic": "sigmoid"}
SOFTMAX_MODELS = ("LogisticRegression", "LinearDiscriminantAnalysis")


def core_from_sklearn(estimator: Any) -> Estimator:
    kind, digits = type(estimator).__name__, _digits(estimator)
    if hasattr(estimator, "coefs_"):
        activation = MLP_ACTIVATIONS.get(estimator.activation, estimator.activation)
        *hidden, (weights, bias) = zip(estimator.coefs_, estimator.intercepts_, strict=True)
        last = linear_network(weights.T, bias, digits, logistic=estimator.out_activation_ != "identity")
        return Network((*(dense(*pair, activation) for pair in hidden), *last.layers))
    if _is_linear(estimator):
        coef = estimator.coef_.toarray() if hasattr(estimator.coef_, "toarray") else estimator.coef_
        return linear_network(coef, estimator.intercept_, digits, kind.startswith(SOFTMAX_MODELS))
    if kind.startswith(("RandomForest", "ExtraTree", "DecisionTree")):
        return _forest(getattr(estimator, "estimators_", [estimator]), digits)
    raise NotPlainError


def sklearn_outputs(estimator: Any, pixels: Array) -> Array:
    """The estimator's own answer, in the shape that the copy gives."""
    digits = _digits(estimator)
    if digits is None:
        return estimator.predict(pixels).reshape(len(pixels), -1)
    if _is_linear(estimator) and not type(estimator).__name__.startswith(SOFTMAX_MODELS):
        return _for_ten_digits(estimator.decision_function(pixels).reshape(len(pixels), -1), digits, ABSENT)
    return estimator.predict_proba(pixels) @ ONE_HOT[digits]


def _is_linear(estimator: Any) -> bool:
    """A linear SVC is not: it votes between pairs."""
    return (
        hasattr(estimator, "coef_")
        and hasattr(estimator, "intercept_")
        and not hasattr(estimator, "support_")
    )


def linear_network(coef: Array, intercept: Array, digits: Array | None, logistic: bool) -> Network:
    weights = np.atleast_2d(coef).T  # (pixels, classes)
    bias = np.broadcast_to(intercept, weights.shape[1:])
    if digits is not None:
        weights, bias = _for_ten_digits(weights, digits, 0), _for_ten_digits(bias, digits, ABSENT)
    return Network((dense(weights, bias, "softmax" if logistic else "linear"),))


def _for_ten_digits(columns: Array, digits: Array, absent: float) -> Array:
    if len(digits) == 2:  # one column says "the second, not the first"
        columns = columns * (0, 1)
    return np.where(np.isin(range(10), digits), columns @ ONE_HOT[digits], absent)


def _digits(estimator: Any) -> Array | None:
    return np.array(digits_of(estimator.classes_)) if hasattr(estimator, "classes_") else None


def _forest(estimators: list[Any], digits: Array | None) -> Forest:
    trees = [estimator.tree_ for estimator in estimators]
    sizes = np.array([tree.node_count for tree in trees])
    own_number = np.concatenate([np.arange(size) for size in sizes])

    def joined(name: str) -> Array:
        return np.concatenate([getattr(tree, name) for tree in trees])

    leaf = joined("children_left") < 0
    values = joined("value")[leaf].reshape(leaf.sum(), -1)
    # Nearly every leaf is sure of one digit, so there are few distinct votes to store.
    votes, which = np.unique(
        values if digits is None else values @ ONE_HOT[digits], axis=0, return_inverse=True
    )
    vote = np.zeros(len(leaf), np.uint32)
    vote[leaf] = which.ravel()
    # Round each threshold down, so that single precision sorts every pixel as double did.
    exact = joined("threshold")
    threshold = exact.astype(np.float32)
    threshold = np.where(threshold > exact, np.nextafter(threshold, np.float32(-np.inf)), threshold)
    return Forest(
        roots=np.cumsum(sizes) - sizes,
        pixel=np.where(leaf, 0, joined("feature")).astype(np.uint16),
        threshold=threshold,
        left=np.where(leaf, 0, joined("children_left") - own_number).astype(np.int32),
        right=np.where(leaf, 0, joined("children_right") - own_number).astype(np.int32),
        vote=vote,
        votes=votes.astype(np.float64),
        importance=np.array([estimator.feature_importances_ for estimator in estimators], np.float32),
    )
