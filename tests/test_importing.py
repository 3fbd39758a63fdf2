import pickle

import numpy as np
import pytest
from digitlab.training.with_tensorflow import keras
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier

import digitlab
from digitlab.data.shipped import shipped
from digitlab.models import store

TRAIN, TEST = shipped(8, "train"), shipped(8, "test")
X, TEST_X = TRAIN.images.reshape(-1, 64) / 16, TEST.images.reshape(-1, 64) / 16


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    "estimator",
    [
        LogisticRegression(),
        RidgeClassifier(),
        LinearRegression(),
        RandomForestClassifier(5, max_depth=6, random_state=0),
        ExtraTreesClassifier(5, random_state=0),
        RandomForestRegressor(3, random_state=0),
        MLPClassifier((20, 20), "tanh", max_iter=60, random_state=0),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_scikit_learn_models_answer_as_they_did(estimator):
    model = digitlab.import_model(estimator.fit(X, TRAIN.labels))
    assert model.card.scaling.divisor == 16
    assert np.array_equal(model.predict(TEST.images), np.rint(estimator.predict(TEST_X)).clip(0, 9))


@pytest.mark.parametrize("kind", [LogisticRegression, RidgeClassifier])
@pytest.mark.parametrize("lowest", [7, 8])
def test_classes_as_text_with_some_missing(kind, lowest):
    some = TRAIN.labels >= lowest
    estimator = kind().fit(X[some], TRAIN.labels[some].astype(str))
    model = digitlab.import_model(estimator, divisor=16)
    assert model.predict(TEST.images).astype(str).tolist() == estimator.predict(TEST_X).tolist()


def test_a_keras_file_with_every_supported_layer(cli, tmp_path):
    layers = keras.layers
    network = keras.Sequential(
        [
            keras.Input((8, 8, 1)),
            layers.Rescaling(1 / 16),
            layers.Conv2D(6, 2, activation="relu"),
            layers.BatchNormalization(),
            layers.MaxPooling2D(2, 1),
            layers.Conv2D(6, 3, 2, "same", use_bias=False),
            layers.BatchNormalization(),
            layers.ReLU(),
            layers.AveragePooling2D(2, 1),
            layers.GlobalAveragePooling2D(),
            layers.Dropout(0.1),
            layers.Dense(10),
            layers.Softmax(),
        ]
    )
    network.compile("adam", "sparse_categorical_crossentropy")
    network.fit(TRAIN.images[..., None], TRAIN.labels, verbose=0)
    network.save(tmp_path / "mine.keras")
    cli("import", tmp_path / "mine.keras", "--divisor", 1)
    assert np.allclose(
        digitlab.load_model("mine").outputs(TEST.images), network(TEST.images[..., None]), atol=1e-5
    )


def test_a_keras_model_of_logits_gives_probabilities_at_the_right_scale():
    keras.utils.set_random_seed(0)
    network = keras.Sequential([keras.Input((64,)), keras.layers.Dense(32, "relu"), keras.layers.Dense(10)])
    network.compile(keras.optimizers.Adam(0.02), keras.losses.SparseCategoricalCrossentropy(from_logits=True))
    network.fit(X, TRAIN.labels, epochs=4, verbose=0)
    assert np.allclose(
        digitlab.import_model(network).outputs(TEST.images), keras.ops.softmax(network(TEST_X)), atol=1e-5
    )


def test_an_unsupported_layer_is_named(cli, tmp_path):
    keras.Sequential([keras.Input((64,)), keras.layers.Lambda(lambda x: x, name="odd")]).save(
        tmp_path / "m.keras"
    )
    assert "“odd”: DigitLab does not support Lambda" in cli("import", tmp_path / "m.keras", status=1)


def test_a_copy_that_disagrees_is_not_saved(home):
    layers = [keras.Input((64,)), keras.layers.Dense(10), keras.layers.ReLU(negative_slope=0.5)]
    with pytest.raises(digitlab.InputError, match="does not answer as the original"):
        digitlab.import_model(keras.Sequential(layers))
    assert not list(home.glob("models/*"))


@pytest.mark.parametrize("transposed", [False, True])
def test_an_npz_has_its_activation_and_scale_worked_out(tmp_path, transposed):
    original = digitlab.load_model("mlp-numpy")
    np.savez(
        tmp_path / "w.npz",
        **{key: each.T if transposed else each for key, each in original.estimator.arrays().items()},
    )
    assert np.allclose(
        store.results(digitlab.import_model(tmp_path / "w.npz")).test,
        store.results(original).test,
        atol=1e-5,
    )


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"weights": np.zeros(3)}, "expected arrays W and b"),
        ({"W": np.zeros((100, 10)), "b": np.zeros(10)}, "28×28 or 8×8"),
        ({"W": np.zeros((64, 3)), "b": np.zeros(3)}, "ten outputs"),
        ({"W": np.full((64, 10), np.nan), "b": np.zeros(10)}, "finite"),
        ({"W1": np.zeros((64, 5)), "b1": np.zeros(5), "W2": np.zeros((6, 10)), "b2": np.zeros(10)}, "W2"),
    ],
)
def test_a_wrong_npz_is_explained(cli, tmp_path, arrays, message):
    np.savez(tmp_path / "w.npz", **arrays)
    assert message in cli("import", tmp_path / "w.npz", status=1)


def test_pickles_and_other_estimators_are_refused(cli, tmp_path):
    (tmp_path / "model.npz").write_bytes(pickle.dumps("anything"))
    assert "digitlab.import_model(joblib.load(" in cli("import", tmp_path / "model.npz", status=1)
    with pytest.raises(digitlab.InputError, match="KNeighborsClassifier"):
        digitlab.import_model(KNeighborsClassifier().fit(X, TRAIN.labels))


@pytest.mark.parametrize("model_id", ["softmax-8x8", "forest-regressor"])
def test_an_export_comes_back_whole(cli, tmp_path, model_id):
    cli("export", model_id, tmp_path / "m.digitlab")
    assert "exists" in cli("export", model_id, tmp_path / "m.digitlab", status=1)
    cli("import", tmp_path / "m.digitlab", "--name", "Back again")
    original, copy = digitlab.load_model(model_id), digitlab.load_model("back-again")
    assert copy.card.test_accuracy == original.card.test_accuracy
    assert store.history(copy) == store.history(original)
    assert list(store.checkpoints(copy)) == list(store.checkpoints(original))
