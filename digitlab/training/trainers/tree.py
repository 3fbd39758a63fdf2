"""A decision tree, with a curve against its depth."""

from functools import partial

from sklearn.tree import DecisionTreeClassifier

from digitlab.importing.from_sklearn import core_from_sklearn, sklearn_outputs
from digitlab.models.tree import Tree
from digitlab.training.monitor import Fitted, Monitor
from digitlab.training.recipe import Recipe
from digitlab.training.trainers.scikit import log_spaced, timed_fit

CURVE_POINTS = 8
CURVE_DEPTH = 20  # far enough for the curves to show overfitting


def train(recipe: Recipe, monitor: Monitor) -> Fitted:
    monitor.history.unit = "depth"
    data = monitor.training_data
    pixels = data.flat(data.train)

    def grow(depth: int | None) -> tuple[DecisionTreeClassifier, Tree, float]:
        classifier = DecisionTreeClassifier(criterion="entropy", max_depth=depth, random_state=recipe.seed)
        seconds = timed_fit(classifier, pixels, data.train.labels)
        return classifier, Tree(**core_from_sklearn(classifier).arrays()), seconds

    classifier, chosen, seconds = grow(recipe.depth or None)
    reached = max(1, classifier.get_depth())
    deepest = max(reached, CURVE_DEPTH) if reached == recipe.depth else reached
    depths = sorted({*log_spaced(1, deepest, CURVE_POINTS), reached})
    for n, depth in enumerate(depths, 1):
        tree = chosen if depth == reached else grow(depth)[1]
        monitor.measure(tree, depth, n / len(depths), keep=depth <= reached)
    return Fitted(chosen, partial(sklearn_outputs, classifier), seconds)
