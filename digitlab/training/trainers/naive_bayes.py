"""Naive Bayes is only counting, so its curve is over how many pictures it is given."""

import numpy as np
from sklearn.naive_bayes import BernoulliNB

from digitlab.arrays import FULL_INK, Array
from digitlab.models.model import ONE_HOT
from digitlab.models.naive_bayes import NaiveBayes
from digitlab.training.monitor import Fitted, Monitor
from digitlab.training.recipe import Recipe
from digitlab.training.trainers.scikit import growing_subsets, timed_fit

SUBSETS = 10
NEVER_SEEN = -1e4  # the log prior of a digit that it had no picture of


def train(recipe: Recipe, monitor: Monitor) -> Fitted:
    data = monitor.training_data
    half_ink = FULL_INK[recipe.side] / 2 / data.scaling.divisor
    for _, part in growing_subsets(monitor, recipe.seed, SUBSETS):
        classifier = BernoulliNB(binarize=half_ink)
        seconds = timed_fit(classifier, data.flat(part), part.labels)
        copy = _copy(classifier)
        monitor.measure_subset(copy, part, seconds)

    def probabilities(pixels: Array) -> Array:
        return classifier.predict_proba(pixels) @ ONE_HOT[classifier.classes_]

    return Fitted(copy, probabilities, seconds)


def _copy(classifier: BernoulliNB) -> NaiveBayes:
    ink_probability = np.full((10, classifier.n_features_in_), 0.5, np.float32)
    ink_probability[classifier.classes_] = np.exp(classifier.feature_log_prob_)
    log_prior = np.full(10, NEVER_SEEN, np.float32)
    log_prior[classifier.classes_] = classifier.class_log_prior_
    return NaiveBayes(ink_probability, log_prior, classifier.binarize)
