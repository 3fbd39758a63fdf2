"""Models from scikit-learn and bare arrays, and the search for their scaling."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import (
    ExtraTreesClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
    RandomForestRegressor,
    VotingClassifier,
)
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer, StandardScaler
from sklearn.svm import SVC, LinearSVC

import digitlab
from digitlab.data.readers.labels import WORDS
from digitlab.data.shipped import shipped
from digitlab.importing.scalings import usual_scaling
from digitlab.models import store
from digitlab.models.scaling import Scaling
from digitlab.web.ui.weights import weights_file

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore::FutureWarning")

TRAIN, TEST = shipped(8, "train"), shipped(8, "test")
X, TEST_X = TRAIN.images.reshape(-1, 64) / 16, TEST.images.reshape(-1, 64) / 16
HOME_MADE_SCALINGS = {
    "raw": lambda x: x * 16,
    "plus-minus-1": lambda x: 2 * x - 1,
    "standardised": lambda x: (x - X.mean()) / X.std(),
    "per-pixel": StandardScaler().fit(X).transform,
    "unit-length": Normalizer().transform,
    "inverted-0-to-1": lambda x: 1 - x,
}


def fitted(estimator, labels=TRAIN.labels):
    return clone(estimator).fit(X, labels)


def arrays_of(mlp, first=1):
    layers = enumerate(zip(mlp.coefs_, mlp.intercepts_, strict=True), first)
    return {f"{letter}{n}": array for n, pair in layers for letter, array in zip("Wb", pair, strict=True)}


@pytest.fixture(scope="module")
def mlp():
    return fitted(MLPClassifier((64, 20), "tanh", learning_rate_init=0.01, max_iter=20, random_state=0))


@pytest.mark.parametrize(
    ("estimator", "kind"),
    [
        (LogisticRegression(), "network"),
        (RidgeClassifier(), "network"),
        (LinearRegression(), "network"),
        (NearestCentroid(), "network"),
        (make_pipeline(StandardScaler(), PCA(20), LinearSVC()), "network"),
        (GridSearchCV(LogisticRegression(), {"alpha": [1, 0.2]}, cv=2), "network"),
        (RandomForestClassifier(5, max_depth=6, random_state=0), "forest"),
        (ExtraTreesClassifier(5, random_state=0), "forest"),
        (RandomForestRegressor(3, random_state=0), "forest"),
        (make_pipeline(PCA(20), KNeighborsClassifier(3)), "onnx"),
        (make_pipeline(Normalizer(), LogisticRegression()), "onnx"),
        (SVC(), "onnx"),
        (KNeighborsClassifier(4, weights="distance"), "onnx"),
        (make_pipeline(StandardScaler(), RandomForestClassifier(5, random_state=0)), "onnx"),
        (GaussianNB(), "onnx"),
        (HistGradientBoostingClassifier(max_iter=3, max_depth=3), "onnx"),
        (VotingClassifier([("a", MultinomialNB()), ("b", LogisticRegression())], voting="soft"), "onnx"),
    ],
    ids=lambda value: value if isinstance(value, str) else type(value).__name__,
)
def test_scikit_learn_models_answer_as_they_did(estimator, kind):
    estimator = fitted(estimator, TRAIN.labels.astype(np.uint8))
    model = digitlab.import_model(estimator)
    assert (model.estimator.kind, model.card.scaling) == (kind, Scaling(16))
    assert np.array_equal(model.predict(TEST.images), np.rint(estimator.predict(TEST_X)).clip(0, 9))


@pytest.mark.parametrize("scaling", HOME_MADE_SCALINGS)
@pytest.mark.parametrize(
    "estimator",
    [
        LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.01),
        RidgeClassifier(),
        MLPClassifier((30,), learning_rate_init=0.01, max_iter=25, random_state=0),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_a_model_scores_what_it_scored_at_home(estimator, scaling):
    scale = HOME_MADE_SCALINGS[scaling]
    estimator = clone(estimator).fit(scale(X), TRAIN.labels)
    model = digitlab.import_model(estimator)
    assert model.card.test_accuracy == pytest.approx(estimator.score(scale(TEST_X), TEST.labels), abs=0.002)


def test_large_scores_on_raw_pixels_are_not_shrunk():
    model = digitlab.import_model(LinearDiscriminantAnalysis().fit(X * 16, TRAIN.labels))
    assert model.card.scaling == Scaling(1)


def test_the_scaling_is_named_and_can_be_set():
    estimator = RidgeClassifier().fit(1 - X, TRAIN.labels)
    assert "inverted, and scaled to 0-1" in digitlab.import_model(estimator).card.about
    assert digitlab.import_model(estimator, scaling="raw").card.scaling == Scaling(1)
    assert digitlab.import_model(estimator, divisor=4, offset=2).card.scaling == Scaling(4, 2)


@pytest.mark.parametrize("kind", [LogisticRegression, RidgeClassifier, SVC, MultinomialNB])
@pytest.mark.parametrize("lowest", [0, 7, 8])
def test_classes_as_words_with_some_missing(kind, lowest):
    some, words = TRAIN.labels >= lowest, np.array(WORDS)
    estimator = kind().fit(X[some], words[TRAIN.labels[some]])
    model = digitlab.import_model(estimator, divisor=16)
    assert words[model.predict(TEST.images)].tolist() == estimator.predict(TEST_X).tolist()


@pytest.mark.parametrize("labels", [TRAIN.labels == 5, (TRAIN.labels == 5) * 1, (TRAIN.labels == 1) * 1])
def test_a_yes_or_no_classifier_is_not_taken_for_digits_0_and_1(labels):
    with pytest.raises(digitlab.InputError, match="yes or no"):
        digitlab.import_model(fitted(LogisticRegression(), labels), divisor=16)


def test_a_true_classifier_of_0_and_1_imports():
    some = TRAIN.labels < 2
    model = digitlab.import_model(LogisticRegression().fit(X[some], TRAIN.labels[some]))
    assert (model.predict(TRAIN.images[some]) == TRAIN.labels[some]).all()


def test_a_model_that_works_under_no_scaling_is_not_saved(home):
    with pytest.raises(digitlab.InputError, match="every usual scaling"):
        digitlab.import_model(fitted(RidgeClassifier(), (TRAIN.labels + 1) % 10))
    assert not list(home.glob("models/*"))


@pytest.mark.parametrize(("first", "transposed"), [(0, False), (1, True)])
def test_arrays_have_their_activation_and_scaling_worked_out(mlp, first, transposed):
    arrays = {name: each.T if transposed else each for name, each in arrays_of(mlp, first).items()}
    model = digitlab.import_model(arrays)
    assert np.allclose(store.results(model).test, mlp.predict_proba(TEST_X), atol=1e-5)
    assert "tanh" in model.card.about


@pytest.mark.parametrize("name", ["standardised", "unit-rows", "inverted-raw", "per-pixel"])
def test_the_scaling_that_a_download_of_weights_states_is_used(mlp, name):
    scaling = usual_scaling(name, 8)
    model = digitlab.import_model(arrays_of(mlp) | {"scaling": np.array(f"x = {scaling.formula()}")})
    assert np.allclose(model.card.scaling(TEST.images), scaling(TEST.images), atol=1e-5)


LAYER = {"W": np.zeros((64, 10)), "b": np.zeros(10)}


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ({"weights": np.zeros(3)}, "expected arrays W and b"),
        (LAYER | {"gamma": np.ones(10)}, "no others; found W, b, gamma"),
        (LAYER | {"W2": np.eye(10), "b2": np.zeros(10)}, "expected arrays"),
        (LAYER | {"scaling": "__import__('os')"}, "set the scaling yourself"),
        (LAYER | {"W": np.zeros((100, 10))}, "28×28 or 8×8"),
        (LAYER | {"W": np.full((64, 10), np.nan)}, "finite"),
        (LAYER | {"W": "text"}, "W: expected an array of numbers"),
        ({"W": np.zeros((64, 3)), "b": np.zeros(3)}, "ten outputs"),
        ({"W1": np.zeros((64, 5)), "b1": np.zeros(5), "W2": np.zeros((6, 10)), "b2": np.zeros(10)}, "W2"),
        (SVC(), "has not been fitted"),
        (fitted(RidgeClassifier(), np.array(list("abcdefghij"))[TRAIN.labels]), "digits 0-9; found a, b"),
        (42, "got int"),
    ],
)
def test_what_cannot_be_imported_is_explained(source, message):
    with pytest.raises(digitlab.InputError, match=message):
        digitlab.import_model(source)


def test_a_setting_that_would_have_no_effect_is_refused(mlp):
    with pytest.raises(digitlab.InputError, match="only bare arrays"):
        digitlab.import_model(mlp, activation="relu")


@pytest.mark.parametrize("model_id", ["mlp", "mlp-8x8"])
def test_downloaded_weights_come_back_with_their_activation(model_id, tmp_path):
    untrained = store.checkpoints(digitlab.load_model(model_id))[0]
    (tmp_path / "w.npz").write_bytes(weights_file(untrained))
    back = digitlab.import_model(tmp_path / "w.npz")
    assert back.estimator.layers[0].activation == untrained.estimator.layers[0].activation
