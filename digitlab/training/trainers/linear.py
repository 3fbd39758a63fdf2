"""Linear models that scikit-learn solves for."""

from functools import partial
from typing import Any

import numpy as np
from sklearn.linear_model import LinearRegression, LogisticRegression, LogisticRegressionCV

from digitlab.arrays import Array
from digitlab.data.dataset import DataSet
from digitlab.importing.from_sklearn import core_from_sklearn, linear_network, sklearn_outputs
from digitlab.models.history import Point
from digitlab.models.model import ONE_HOT
from digitlab.training.monitor import Fitted, Monitor
from digitlab.training.recipe import Recipe
from digitlab.training.trainers.scikit import check_digits, growing_subsets, log_spaced, timed_fit

FOLDS = 5
SUBSETS, STOPS = 10, 14  # points on the curves


def least_squares(recipe: Recipe, monitor: Monitor) -> Fitted:
    """Solved in one go, so the curve is over how many pictures it is given."""
    for _, part in growing_subsets(monitor, recipe.seed, SUBSETS):
        regression = LinearRegression()
        seconds = timed_fit(regression, _pixels(monitor, part), ONE_HOT[part.labels])
        monitor.measure_subset(core_from_sklearn(regression), part, seconds)
    return _fitted(regression, seconds)


def logistic(recipe: Recipe, monitor: Monitor) -> Fitted:
    """The solver is deterministic, so stopping it early shows where the full run had got to."""
    monitor.history.unit = "solver iteration"
    train = monitor.training_data.train
    check_digits(train.labels)
    pixels, most = _pixels(monitor, train), LogisticRegression().max_iter
    for limit in log_spaced(1, most, STOPS):
        regression = LogisticRegression(alpha=1 / recipe.c, max_iter=limit)
        seconds = timed_fit(regression, pixels, train.labels)
        taken = int(regression.n_iter_[0])
        if taken in monitor.history.snapshots:  # it had already converged
            break
        monitor.measure(core_from_sklearn(regression), taken, limit / most, keep=True, seconds=seconds)
    return _fitted(regression, seconds)


def logistic_cv(_recipe: Recipe, monitor: Monitor) -> Fitted:
    """The curve is the path over the penalty C, which cross-validation chooses from."""
    monitor.history.unit = "C"
    train = monitor.training_data.train
    check_digits(train.labels, FOLDS)
    search = LogisticRegressionCV(scoring="accuracy")
    seconds = timed_fit(search, _pixels(monitor, train), train.labels)
    paths = search.coefs_paths_[:, 0].mean(axis=0)  # (penalties, classes, pixels + 1), over the folds
    scores = search.scores_[:, 0].mean(axis=0)
    for alpha, path, score in zip(search.alphas_.tolist(), paths, scores.tolist(), strict=True):
        c = 1 / alpha
        network = linear_network(path[:, :-1], path[:, -1], search.classes_, logistic=True)
        monitor.measure(network, c, 1, keep=alpha >= search.alpha_)
        point = Point(
            split="cross-validation", progress=c, step=None, seconds=None,
            loss=None, accuracy=score, examples=len(train),
        )  # fmt: skip
        monitor.history.points.append(point)
    return _fitted(search, seconds)


def _pixels(monitor: Monitor, data: DataSet) -> Array:
    return monitor.training_data.flat(data).astype(np.float64)


def _fitted(regression: Any, seconds: float) -> Fitted:
    return Fitted(core_from_sklearn(regression), partial(sklearn_outputs, regression), seconds)
