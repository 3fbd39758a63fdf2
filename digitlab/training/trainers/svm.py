"""A support vector machine, with a curve over how many pictures it is given."""

from itertools import combinations

import numpy as np
from sklearn.svm import SVC

from digitlab.arrays import Array
from digitlab.models.pca import Projection
from digitlab.models.svm import SupportVectorMachine, narrowest
from digitlab.training.monitor import Fitted, Monitor
from digitlab.training.recipe import Recipe
from digitlab.training.trainers.pca import reduce_pictures
from digitlab.training.trainers.scikit import check_digits, growing_subsets, timed_fit

SUBSETS = 6
UNCONTESTED = 10.0  # the margin over a digit that it never saw


def train(recipe: Recipe, monitor: Monitor) -> Fitted:
    check_digits(monitor.training_data.train.labels)
    reduced = reduce_pictures(monitor, recipe.components)
    for rows, part in growing_subsets(monitor, recipe.seed, SUBSETS):
        if len(np.unique(part.labels)) < 2:
            continue
        points = reduced.points[rows].astype(np.float64)
        gamma = recipe.gamma or 1 / (points.shape[1] * float(points.var()) or 1)  # scikit-learn's "scale"
        svc = SVC(C=recipe.c, gamma=gamma, decision_function_shape="ovo")
        seconds = reduced.seconds + timed_fit(svc, points, part.labels)
        copy = _copy(svc, reduced.projection, rows)
        monitor.measure_subset(copy, part, seconds)

    def margins(pixels: Array) -> Array:
        contests = svc.decision_function(reduced.pca.transform(pixels))
        return narrowest(_by_digits(contests.reshape(len(pixels), -1), svc.classes_))

    return Fitted(copy, margins, seconds)


def _copy(svc: SVC, projection: Projection, rows: Array) -> SupportVectorMachine:
    labels = np.repeat(svc.classes_, svc.n_support_).astype(np.uint8)
    alphas = np.zeros((len(labels), 10), np.float32)
    for digit in svc.classes_:  # scikit-learn leaves out each vector's own digit
        own, rivals = labels == digit, svc.classes_[svc.classes_ != digit]
        alphas[np.ix_(own, rivals)] = np.abs(svc.dual_coef_.T[own])
    bias = _by_digits(svc.intercept_[None], svc.classes_)[0]
    vectors, vector_rows = svc.support_vectors_.astype(np.float16), rows[svc.support_].astype(np.int32)
    return SupportVectorMachine(projection, vectors, labels, vector_rows, alphas, bias, svc.gamma)


def _by_digits(contests: Array, digits: Array) -> Array:
    """From a column for each pair of digits to a table of each digit against each: (n, 10, 10)."""
    if len(digits) == 2:  # only then does scikit-learn count in favour of the second
        contests = -contests
    table = np.zeros((len(contests), 10, 10), np.float32)
    unseen = np.setdiff1d(range(10), digits)
    table[:, digits[:, None], unseen] = UNCONTESTED
    for (first, second), margin in zip(combinations(digits, 2), contests.T, strict=True):
        table[:, first, second] = margin
    return table - table.transpose(0, 2, 1)
