"""What the scikit-learn trainers share. Their models have no epochs, so each gets a curve of its own."""

import time
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from digitlab.arrays import Array
from digitlab.data.dataset import DataSet
from digitlab.errors import InputError
from digitlab.training.monitor import Monitor

SMALLEST_SUBSET = 100


def timed_fit(estimator: Any, features: Array, targets: Array | None = None) -> float:
    started = time.perf_counter()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # the recipes keep the default limit
        estimator.fit(features, targets)
    return time.perf_counter() - started


def log_spaced(low: int, high: int, count: int) -> list[int]:
    return sorted({round(each) for each in np.geomspace(low, high, count).tolist()})


def growing_subsets(monitor: Monitor, seed: int, count: int) -> Iterator[tuple[Array, DataSet]]:
    """For a learning curve: more and more of the training pictures, as their rows and as a data set."""
    monitor.history.unit = "training picture"
    train = monitor.training_data.train
    order = np.random.default_rng(seed).permutation(len(train))
    for size in log_spaced(min(SMALLEST_SUBSET, len(train)), len(train), count):
        yield order[:size], train[order[:size]]


def check_digits(labels: Array, fewest_of_each: int = 1) -> None:
    _, counts = np.unique(labels, return_counts=True)
    if len(counts) < 2 or counts.min() < fewest_of_each:
        raise InputError(f"this model needs two different digits, and at least {fewest_of_each} of each")
