"""k-nearest neighbours only stores its training digits, so its curve is against k."""

from dataclasses import replace

import numpy as np
from sklearn.neighbors import KNeighborsClassifier

from digitlab.arrays import Array
from digitlab.errors import InputError
from digitlab.models.knn import NearestNeighbours
from digitlab.models.model import ONE_HOT
from digitlab.training.monitor import Fitted, Monitor
from digitlab.training.recipe import Recipe
from digitlab.training.trainers.pca import reduce_pictures
from digitlab.training.trainers.scikit import timed_fit

CURVE_KS = (1, 2, 3, 4, 5, 7, 11, 15, 25, 51)
MOST_MEASURED = 5000
ROUNDING = 1e-5  # of a squared distance in single precision, as a share of the squares that make it up


def train(recipe: Recipe, monitor: Monitor) -> Fitted:
    monitor.history.unit = "k"
    labels = monitor.training_data.train.labels
    if recipe.k > len(labels):
        raise InputError(f"k: there are only {len(labels)} training pictures to be neighbours")
    reduced = reduce_pictures(monitor, recipe.components)
    classifier = KNeighborsClassifier(recipe.k, algorithm="brute")
    seconds = reduced.seconds + timed_fit(classifier, reduced.points.astype(np.float32), labels)

    copy = NearestNeighbours(reduced.projection, reduced.points, labels, recipe.k)
    ks = sorted(k for k in {*CURVE_KS, recipe.k} if k <= len(labels))
    for n, k in enumerate(ks, 1):
        monitor.measure(replace(copy, k=k), k, n / len(ks), keep=k <= recipe.k, most=MOST_MEASURED)

    def votes(pixels: Array) -> Array:
        points = reduced.pca.transform(pixels)
        theirs = recipe.k * classifier.predict_proba(points) @ ONE_HOT[classifier.classes_]
        if recipe.k == len(labels):
            return theirs
        # Where two digits tie for the last place among the neighbours, either may vote.
        squared = classifier.kneighbors(points, recipe.k + 1)[0] ** 2
        is_tied = squared[:, -1] - squared[:, -2] <= ROUNDING * (squared[:, -1] + (points**2).sum(axis=1))
        return np.ma.masked_where(np.broadcast_to(is_tied[:, None], theirs.shape), theirs)

    return Fitted(copy, votes, seconds)
