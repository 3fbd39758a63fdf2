"""The named recipes. To ship another model, add one here and run `make artifacts`."""

from dataclasses import replace
from typing import NamedTuple

from digitlab.training.recipe import Recipe


class Preset(NamedTuple):
    name: str
    about: str
    recipe: Recipe
    reference: float | None = None  # the test accuracy that the recipe is known for


SHIPPED = {
    "cnn": Preset(
        "Convolutional network",
        "Gives the lab's answer. Learned from MNIST, generated handwriting and non-digits.",
        Recipe(
            "cnn", filters="32x5, pool, 64, pool, 96, 96, pool", layers="128", batch_norm=True,
            learning_rate=0.008, schedule="one-cycle", weight_decay=0.02, smoothing=0.02, epochs=2.2,
            dropout=0.1, wobble=1.2, generated=240_000, non_digits=120_000,
        ),
    ),
    "mlp": Preset(
        "MLP",
        "Two hidden layers of 392 sigmoid units, trained in Keras.",
        Recipe("mlp", layers="392, 392", activation="sigmoid", optimiser="rmsprop", batch=32, epochs=10),
        0.98,
    ),
    "mlp-numpy": Preset(
        "Small MLP",
        "Hidden layers of 50 and 100 sigmoid units, trained in plain NumPy.",
        Recipe("mlp-numpy", layers="50, 100", learning_rate=0.1, batch=100, epochs=17),
        0.94,
    ),
    "forest": Preset(
        "Random forest",
        "Forty decision trees vote on the digit.",
        Recipe("forest", trees=40, scale_pixels=False, validation=5000),
    ),
    "logistic": Preset(
        "Logistic regression",
        "One template a digit, with the strength of its penalty chosen by cross-validation.",
        Recipe("logistic-cv", validation=5000),
        0.9197,
    ),
    "softmax": Preset(
        "Softmax",
        "One template a digit, grown from zeros by 1,000 steps of gradient descent.",
        Recipe("softmax-tf", learning_rate=0.5, batch=100, epochs=1000 / 550, validation=5000),
        0.92,
    ),
    "linear": Preset(
        "Least squares",
        "Linear regression on one-hot labels. Its scores are not probabilities.",
        Recipe("linear", validation=5000),
        0.861,
    ),
    "forest-regressor": Preset(
        "Regression forest",
        "Ten trees estimate the digit as a quantity, so a doubt between 1 and 7 comes out as 4.",
        Recipe("forest-regressor", trees=10, scale_pixels=False, validation=5000),
        0.7164,
    ),
    "mlp-8x8": Preset(
        "MLP 8×8",
        "How far 64 pixels can go, given generated handwriting to learn from.",
        Recipe(
            "mlp", side=8, layers="384, 256, 128", batch_norm=True, learning_rate=0.004,
            schedule="one-cycle", weight_decay=0.03, batch=256, epochs=20, generated=800_000,
        ),
    ),
    "logistic-8x8": Preset(
        "Logistic regression 8×8",
        "scikit-learn's defaults on 1,000 small digits.",
        Recipe("logistic", side=8, scale_pixels=False),
        0.97,
    ),
    "softmax-8x8": Preset(
        "Softmax 8×8",
        "Twenty steps of gradient descent on 1,000 small digits. Much depends on the seed: "
        "this is the best of 12 by training loss.",
        Recipe(
            "softmax", side=8, scale_pixels=False, optimiser="sgd", learning_rate=0.1,
            batch=1000, epochs=20, tries=12,
        ),
        0.93,
    ),
    "knn": Preset(
        "Nearest neighbours",
        "Remembers every training digit, and lets the five that are most like yours vote.",
        Recipe("knn", k=5, components=28, validation=5000),
    ),
    "svm": Preset(
        "Support vector machine",
        "Keeps only the digits near a border between two classes, and weighs yours against them.",
        Recipe("svm", c=5, components=40, validation=5000),
    ),
    "naive-bayes": Preset(
        "Naive Bayes",
        "Counts how often each pixel is inked for each digit, and takes the pixels to be independent.",
        Recipe("naive-bayes", validation=5000),
    ),
    "tree": Preset(
        "Decision tree",
        "Asks up to twelve questions, each about one pixel.",
        Recipe("tree", depth=12, scale_pixels=False, validation=5000),
    ),
}  # fmt: skip

_SMALL = Recipe("mlp", layers="64", epochs=3)
_DEEP = replace(_SMALL, layers="64, 64, 64, 64", optimiser="sgd", learning_rate=0.1)

QUICK = {
    "mlp-quick": Preset(
        "Quick MLP", "One hidden layer: a place to start from scratch.", replace(_SMALL, min_steps=600)
    ),
    "cnn-quick": Preset(
        "Quick CNN",
        "99% on MNIST in seconds.",
        Recipe(
            "cnn", filters="32x7/2, pool, 32, pool", layers="256", batch_norm=True, learning_rate=0.02,
            schedule="one-cycle", smoothing=0.1, epochs=1, min_steps=400,
        ),
    ),
}  # fmt: skip

EXPERIMENTS = {
    "too-fast": Preset(
        "Too high a learning rate",
        "Each step overshoots, and the loss goes up.",
        replace(_SMALL, optimiser="momentum", learning_rate=30),
    ),
    "overfit": Preset(
        "Overfit 200 pictures",
        "Training accuracy reaches 100% while the test loss turns upwards.",
        replace(_SMALL, layers="256", examples=200, epochs=200, batch=50, learning_rate=0.003),
    ),
    "deep-sigmoid": Preset(
        "Four sigmoid layers",
        "The gradient fades on its way back, so learning is slow to start.",
        replace(_DEEP, activation="sigmoid"),
    ),
    "deep-relu": Preset("Four ReLU layers", "The same network with ReLU learns at once.", _DEEP),
    "unscaled": Preset(
        "Unscaled pixels",
        "Pixels of 0-255 make the first steps wild.",
        replace(_SMALL, scale_pixels=False),
    ),
}

RECIPES = QUICK | SHIPPED | EXPERIMENTS


def command_for(recipe: Recipe) -> str:
    """The shortest shell command that trains this recipe. A changed experiment's name would mislead."""
    starts = {
        key: each.recipe for key, each in RECIPES.items() if key not in EXPERIMENTS or each.recipe == recipe
    }
    return min((recipe.command(key, start, None) for key, start in starts.items()), key=len)
