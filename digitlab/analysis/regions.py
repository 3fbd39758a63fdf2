"""Decision regions: classifiers refitted on two principal components, where they can be drawn."""

import warnings
from typing import Any, NamedTuple

import numpy as np

from digitlab.arrays import Array
from digitlab.data.dataset import DataSet

FITTED_PICTURES, SCORED_PICTURES = 240, 2000
GRID = 150  # cells across
MARGIN = 0.06  # of the points' range


class Plane(NamedTuple):
    """Pictures as points between 0 and 1, with y up."""

    points: Array
    labels: Array
    test_points: Array
    test_labels: Array


class Regions(NamedTuple):
    answers: Array  # (GRID, GRID), the top row first
    accuracy: float  # on the test points


def plane(train: DataSet, test: DataSet, digits: tuple[int, ...]) -> Plane:
    from sklearn.decomposition import PCA  # a second to import

    train = train[np.isin(train.labels, digits)].subsample(FITTED_PICTURES)
    test = test[np.isin(test.labels, digits)].subsample(SCORED_PICTURES)
    pca = PCA(2, svd_solver="full")
    points = pca.fit_transform(train.images.reshape(len(train), -1).astype(float))
    test_points = pca.transform(test.images.reshape(len(test), -1).astype(float))
    # One scale for both axes, so that distances stay true.
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    size = np.ptp(points, axis=0).max() * (1 + 2 * MARGIN)
    return Plane(
        (points - middle) / size + 0.5, train.labels, (test_points - middle) / size + 0.5, test.labels
    )


def decision_regions(data: Plane, family: str) -> Regions:
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer

    spread = data.points.std(axis=0).mean()
    standardise = FunctionTransformer(lambda points: (points - 0.5) / spread)
    classifier = make_pipeline(standardise, _classifier(family))
    with warnings.catch_warnings(action="ignore"):  # the network may stop before it has converged
        classifier.fit(data.points, data.labels)
    centres = (np.arange(GRID) + 0.5) / GRID
    x, y = np.meshgrid(centres, centres[::-1])
    answers = classifier.predict(np.column_stack((x.ravel(), y.ravel()))).reshape(GRID, GRID)
    return Regions(answers, float(classifier.score(data.test_points, data.test_labels)))


def _classifier(family: str) -> Any:
    from sklearn import ensemble, linear_model, naive_bayes, neighbors, neural_network, svm, tree

    classifiers = {
        "linear": linear_model.LogisticRegression(),
        "knn": neighbors.KNeighborsClassifier(5),
        "svm": svm.SVC(C=5),
        "naive-bayes": naive_bayes.GaussianNB(),
        "tree": tree.DecisionTreeClassifier(criterion="entropy", max_depth=6, random_state=0),
        "forest": ensemble.RandomForestClassifier(40, random_state=0),
        "network": neural_network.MLPClassifier((16,), solver="lbfgs", alpha=0.3, random_state=0),
    }
    return classifiers[family]
