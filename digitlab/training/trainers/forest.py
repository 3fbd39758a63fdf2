"""Random forests, grown a few trees at a time, which gives the same forest as growing it at once."""

from functools import partial
from typing import Any

from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

from digitlab.importing.from_sklearn import core_from_sklearn, sklearn_outputs
from digitlab.training.monitor import Fitted, Monitor
from digitlab.training.recipe import Recipe
from digitlab.training.trainers.scikit import log_spaced, timed_fit

CURVE_POINTS = 12


def classifier(recipe: Recipe, monitor: Monitor) -> Fitted:
    return _grow(RandomForestClassifier(), recipe, monitor)


def regressor(recipe: Recipe, monitor: Monitor) -> Fitted:
    return _grow(RandomForestRegressor(), recipe, monitor)


def _grow(forest: Any, recipe: Recipe, monitor: Monitor) -> Fitted:
    monitor.history.unit = "tree"
    forest.set_params(max_depth=recipe.depth or None, random_state=recipe.seed, warm_start=True, n_jobs=-1)
    train = monitor.training_data.train
    pixels, seconds = monitor.training_data.flat(train), 0.0
    for trees in log_spaced(1, recipe.trees, CURVE_POINTS):
        seconds += timed_fit(forest.set_params(n_estimators=trees), pixels, train.labels)
        copy = core_from_sklearn(forest)
        monitor.measure(copy, trees, trees / recipe.trees, keep=True, seconds=seconds)
    return Fitted(copy, partial(sklearn_outputs, forest), seconds)
