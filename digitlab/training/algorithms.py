"""What can be trained. A recipe's `kind` is a key of this table."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from digitlab.models.model import Output


class Algorithm(NamedTuple):
    label: str
    framework: str  # as its package is called
    trainer: str  # `module:function` in `trainers/`, imported only when used: a framework takes seconds
    settings: tuple[str, ...] = ()  # of a recipe, beyond those that every algorithm has
    output: Output = "probabilities"
    defaults: Mapping[str, Any] = {}  # where a setting's usual default does not suit it
    most_pictures: int | None = None  # for one whose cost grows faster than its data


SCIKIT = "scikit-learn"
TENSORFLOW_FRAMEWORKS = ("keras", "tensorflow")
DESCENT = ("learning_rate", "epochs", "batch", "min_steps", "wobble", "tries")
KERAS = (*DESCENT, "optimiser", "schedule", "weight_decay", "smoothing", "non_digits", "base")
HIDDEN = ("layers", "activation", "dropout", "batch_norm")
PLAIN_STEPS = {"learning_rate": 0.5}  # a good rate for Adam is a crawl for plain gradient descent

ALGORITHMS = {
    "linear": Algorithm("Least squares", SCIKIT, "linear:least_squares", output="scores"),
    "logistic": Algorithm("Logistic regression", SCIKIT, "linear:logistic", ("c",)),
    "logistic-cv": Algorithm("Cross-validated logistic regression", SCIKIT, "linear:logistic_cv"),
    "softmax": Algorithm("Softmax", "keras", "keras_network:train", KERAS),
    "softmax-tf": Algorithm(
        "Softmax", "tensorflow", "tensorflow_softmax:train", DESCENT, defaults=PLAIN_STEPS
    ),
    "forest": Algorithm("Random forest", SCIKIT, "forest:classifier", ("trees", "depth")),
    "forest-regressor": Algorithm(
        "Regression forest", SCIKIT, "forest:regressor", ("trees", "depth"), output="value"
    ),
    "tree": Algorithm("Decision tree", SCIKIT, "tree:train", ("depth",)),
    "knn": Algorithm("k-nearest neighbours", SCIKIT, "knn:train", ("k", "components"), output="votes"),
    "svm": Algorithm(
        "Support vector machine", SCIKIT, "svm:train", ("c", "gamma", "components"), output="margins",
        defaults={"c": 5.0}, most_pictures=100_000,
    ),
    "naive-bayes": Algorithm("Naive Bayes", SCIKIT, "naive_bayes:train"),
    "mlp": Algorithm("MLP", "keras", "keras_network:train", (*KERAS, *HIDDEN)),
    "mlp-numpy": Algorithm("MLP", "numpy", "numpy_mlp:train", (*DESCENT, "layers"), defaults=PLAIN_STEPS),
    "cnn": Algorithm("CNN", "keras", "keras_network:train", (*KERAS, *HIDDEN, "filters")),
}  # fmt: skip
LIBRARY_NAMES = {SCIKIT: SCIKIT, "keras": "Keras", "tensorflow": "plain TensorFlow", "numpy": "plain NumPy"}
