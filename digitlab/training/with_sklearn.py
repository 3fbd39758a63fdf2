"""scikit-learn's models have no epochs, so each gets the curve that is true for it."""

import time
import warnings
from functools import partial
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LinearRegression, LogisticRegression, LogisticRegressionCV

from digitlab.arrays import Array
from digitlab.data.dataset import DataSet
from digitlab.errors import InputError
from digitlab.importing.from_sklearn import core_from_sklearn, linear_network, sklearn_outputs
from digitlab.models.history import Point
from digitlab.models.model import ONE_HOT
from digitlab.training.monitor import Fitted, Monitor
from digitlab.training.recipe import Recipe

FOLDS = 5


def least_squares(recipe: Recipe, monitor: Monitor) -> Fitted:
    """Solved in one go, so the curve is over how many pictures it is given."""
    monitor.history.unit = "training picture"
    train = monitor.training_data.train
    train = train[np.random.default_rng(recipe.seed).permutation(len(train))]
    for size in _ladder(min(100, len(train)), len(train), 10):
        estimator, part = LinearRegression(), train[:size]
        seconds = _fit(estimator, _pixels(monitor, part), ONE_HOT[part.labels])
        monitor.measure(
            core_from_sklearn(estimator), size, size / len(train), keep=True, seconds=seconds, train=part
        )
    return _fitted(estimator, seconds)


def logistic(_recipe: Recipe, monitor: Monitor) -> Fitted:
    """The solver is deterministic, so stopping it early shows where the full run had got to."""
    monitor.history.unit = "solver iteration"
    pixels, labels = _pixels(monitor, monitor.training_data.train), _labels(monitor, 1)
    most = LogisticRegression().max_iter
    for limit in _ladder(1, most, 14):
        estimator = LogisticRegression(max_iter=limit)
        seconds = _fit(estimator, pixels, labels)
        taken = int(estimator.n_iter_[0])
        if taken in monitor.history.snapshots:  # it had already converged
            break
        monitor.measure(core_from_sklearn(estimator), taken, limit / most, keep=True, seconds=seconds)
    return _fitted(estimator, seconds)


def logistic_cv(_recipe: Recipe, monitor: Monitor) -> Fitted:
    """The curve is the path over the penalty C, which cross-validation chooses from."""
    monitor.history.unit = "C"
    estimator = LogisticRegressionCV(scoring="accuracy", l1_ratios=(0,), use_legacy_attributes=False)
    labels = _labels(monitor, FOLDS)
    seconds = _fit(estimator, _pixels(monitor, monitor.training_data.train), labels)
    paths = estimator.coefs_paths_[:, 0].mean(axis=0)  # (Cs, classes, pixels + 1), over the folds
    scores = estimator.scores_[:, 0].mean(axis=0)
    for c, path, score in zip(estimator.Cs_.tolist(), paths, scores.tolist(), strict=True):
        core = linear_network(path[:, :-1], path[:, -1], estimator.classes_, logistic=True)
        monitor.measure(core, c, 1, keep=c <= estimator.C_)
        monitor.history.points.append(
            Point(
                split="cross-validation",
                progress=c,
                step=None,
                seconds=None,
                loss=None,
                accuracy=score,
                examples=len(labels),
            )
        )
    return _fitted(estimator, seconds)


def forest(recipe: Recipe, monitor: Monitor) -> Fitted:
    """Grown a few trees at a time, which gives the same forest as growing it at once."""
    monitor.history.unit = "tree"
    kind = RandomForestClassifier if recipe.kind == "forest" else RandomForestRegressor
    estimator = kind(random_state=recipe.seed, warm_start=True, n_jobs=-1)
    pixels, seconds = monitor.training_data.flat(monitor.training_data.train), 0.0
    for trees in _ladder(1, recipe.trees, 12):
        seconds += _fit(estimator.set_params(n_estimators=trees), pixels, monitor.training_data.train.labels)
        monitor.measure(core_from_sklearn(estimator), trees, trees / recipe.trees, keep=True, seconds=seconds)
    return _fitted(estimator, seconds)


def _ladder(low: int, high: int, rungs: int) -> list[int]:
    return sorted({round(rung) for rung in np.geomspace(low, high, rungs).tolist()})


def _pixels(monitor: Monitor, data: DataSet) -> Array:
    return monitor.training_data.flat(data).astype(np.float64)


def _labels(monitor: Monitor, fewest: int) -> Array:
    labels = monitor.training_data.train.labels
    _, counts = np.unique(labels, return_counts=True)
    if len(counts) < 2 or counts.min() < fewest:
        raise InputError(f"logistic regression needs two different digits, and at least {fewest} of each")
    return labels


def _fit(estimator: Any, pixels: Array, targets: Array) -> float:
    started = time.perf_counter()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # the recipes keep the default limit
        estimator.fit(pixels, targets)
    return time.perf_counter() - started


def _fitted(estimator: Any, seconds: float) -> Fitted:
    return Fitted(core_from_sklearn(estimator), partial(sklearn_outputs, estimator), seconds)


TRAINERS = {
    "linear": least_squares,
    "logistic": logistic,
    "logistic-cv": logistic_cv,
    "forest": forest,
    "forest-regressor": forest,
}
