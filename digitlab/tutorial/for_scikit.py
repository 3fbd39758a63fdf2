"""Scripts for scikit-learn."""

from typing import NamedTuple

from digitlab.training.recipe import Recipe
from digitlab.tutorial.parts import ONE_HOT, Body


class Build(NamedTuple):
    module: str
    call: str  # with the recipe's settings in braces
    comment: str


BUILDS = {
    "linear": Build("linear_model", "LinearRegression()", "Fit ten scores to the labels by least squares."),
    "logistic": Build(
        "linear_model",
        "LogisticRegression(alpha=1 / {c})",
        "The penalty alpha is 1 / C. It keeps the weights small.",
    ),
    "logistic-cv": Build(
        "linear_model",
        'LogisticRegressionCV(scoring="accuracy")',
        "Cross-validation chooses the strength of the penalty.",
    ),
    "forest": Build(
        "ensemble",
        "RandomForestClassifier({trees}, max_depth={depth}, random_state={seed}, n_jobs=-1)",
        "Each tree sees its own sample of the pictures, and they vote.",
    ),
    "forest-regressor": Build(
        "ensemble",
        "RandomForestRegressor({trees}, max_depth={depth}, random_state={seed}, n_jobs=-1)",
        "Each tree estimates the digit as a quantity.",
    ),
    "tree": Build(
        "tree",
        'DecisionTreeClassifier(criterion="entropy", max_depth={depth}, random_state={seed})',
        "Each question is the one that tells most about the digit.",
    ),
    "knn": Build("neighbors", "KNeighborsClassifier({k})", "The nearest training digits vote."),
    "svm": Build(
        "svm", "SVC(C={c}, gamma={gamma})", "A Gaussian kernel, and a contest for each pair of digits."
    ),
    "naive-bayes": Build(
        "naive_bayes",
        "BernoulliNB(binarize={half_ink})",
        "Count how often each pixel is inked for each digit.",
    ),
}
PREDICTIONS = {"scores": "model.predict(x_test).argmax(axis=1)", "value": "model.predict(x_test).round()"}


def body(recipe: Recipe, full_ink: float) -> Body:
    module, call, comment = BUILDS[recipe.kind]
    imports = [f"from sklearn.{module} import {call.partition('(')[0]}"]
    words = {"depth": recipe.depth or None, "gamma": recipe.gamma or '"scale"', "half_ink": full_ink / 2}
    call = call.format(**recipe.values() | words)
    if recipe.uses("components"):
        imports += ["from sklearn.decomposition import PCA", "from sklearn.pipeline import make_pipeline"]
        # The default solver is a random one for a small data set.
        may_be_small = recipe.data or recipe.examples
        count = f"min({recipe.components}, len(x_train))" if may_be_small else recipe.components
        call = f'make_pipeline(PCA({count}, svd_solver="covariance_eigh"), {call})'
        comment = f"Keep {recipe.components} principal components of each picture. {comment}"
    output = recipe.algorithm.output
    needs_one_hot = output == "scores"
    fit = f"# {comment}\nmodel = {call}\nmodel.fit(x_train, {'targets' if needs_one_hot else 'y_train'})"
    accuracy = (
        f"({PREDICTIONS[output]} == y_test).mean()"
        if output in PREDICTIONS
        else "model.score(x_test, y_test)"
    )
    if needs_one_hot:
        return Body(["import numpy as np", *imports], [ONE_HOT, fit], accuracy)
    return Body(sorted(imports), [fit], accuracy)
