"""Keras models, and their files."""

import h5py
import numpy as np
import pytest

import digitlab
from digitlab.importing.keras_files import load_keras_file
from digitlab.importing.quiet_tensorflow import keras, tf
from tests.test_importing import TEST, TRAIN

layers = keras.layers
PIXELS = TEST.images[..., None].astype(np.float32)


def stack(*parts, shape=(8, 8, 1)):
    """With every weight random, so that none can be left out unnoticed."""
    model = keras.Sequential([keras.Input(shape), *parts])
    random = np.random.default_rng(0)
    for variable in model.weights:
        if variable.dtype == "float32":
            values = random.normal(0, 0.3, variable.shape)
            variable.assign(np.abs(values) + 0.5 if variable.name == "moving_variance" else values)
    return model


def residual():
    pictures = keras.Input((8, 8, 1))
    x = layers.Conv2D(4, 3, padding="same")(layers.RandomRotation(0.3)(pictures / 16))
    x = layers.Add()([x, layers.SeparableConv2D(4, 3, padding="same", activation="gelu")(x)])
    return keras.Model(
        pictures, layers.Dense(10, "softmax")(layers.Flatten()(layers.LayerNormalization()(x)))
    )


def convolution(filters=4, **more):
    return layers.Conv2D(filters, 3, **more)


def logits():
    return [layers.Flatten(), layers.Dense(10)]


PLAIN = {
    "the usual": lambda: stack(
        layers.Rescaling(1 / 8, -1), convolution(padding="same", activation="relu"),
        layers.BatchNormalization(),
        layers.MaxPooling2D(2, 1), convolution(strides=2, use_bias=False), layers.BatchNormalization(),
        layers.LeakyReLU(0.1), layers.AveragePooling2D(2, 1), layers.Dropout(0.1), *logits(),
    ),
    "flat batch norm": lambda: stack(layers.Flatten(), layers.BatchNormalization(), layers.Dense(10)),
    "global pooling": lambda: stack(convolution(10), layers.GlobalAveragePooling2D(), layers.Softmax()),
    "padded pooling": lambda: stack(
        convolution(), layers.MaxPooling2D(3, 2, "same"), layers.AveragePooling2D(2, 2, "same"), *logits()
    ),
    "ReLU(6)": lambda: stack(convolution(), layers.ReLU(6), *logits()),
    "nested": lambda: stack(stack(layers.RandomZoom(0.2), *logits()), layers.Softmax()),
}  # fmt: skip
OTHERS = {
    "residual": residual,
    "recurrent": lambda: stack(layers.LSTM(6), layers.Dense(10), shape=(8, 8)),
    "ReLU(2)": lambda: stack(convolution(), layers.ReLU(2), *logits()),
}


@pytest.mark.parametrize("name", [*PLAIN, *OTHERS])
def test_a_model_answers_as_it_did(name):
    original = (PLAIN | OTHERS)[name]()
    model = digitlab.import_model(original, divisor=1)
    theirs = np.asarray(original(PIXELS.reshape(-1, *original.input_shape[1:]), training=False))
    if not np.allclose(theirs.sum(axis=1), 1):
        theirs = keras.ops.softmax(theirs)
    assert model.estimator.kind == ("network" if name in PLAIN else "onnx")
    assert np.allclose(model.outputs(TEST.images), theirs, atol=1e-4)


def test_an_imported_stack_can_be_fine_tuned(cli):
    parts = layers.ZeroPadding2D(2), convolution(), layers.LeakyReLU(0.3), layers.MaxPooling2D(3, 2, "same")
    base = digitlab.import_model(stack(*parts, *logits()), "Base", divisor=16)
    settings = "--base", "base", "--learning-rate", 1e-6, "--epochs", 0.01
    (tuned,) = cli("train", "mlp-quick", *settings, "--json")
    assert np.allclose(
        digitlab.load_model(tuned["id"]).outputs(TEST.images), base.outputs(TEST.images), atol=0.01
    )


def test_files_new_and_old(cli, tmp_path):
    keras.utils.set_random_seed(0)
    inner = [keras.Input((8, 8)), layers.Flatten(), layers.Dense(32, "relu"), layers.Dense(10, tf.nn.softmax)]
    original = keras.Sequential(inner)
    original.compile(keras.optimizers.Adam(0.02), "sparse_categorical_crossentropy")
    original.fit(keras.utils.normalize(TRAIN.images * 1.0, axis=1), TRAIN.labels, epochs=6, verbose=0)
    at_home = original(keras.utils.normalize(TEST.images * 1.0, axis=1))
    folder = tmp_path / "files"
    folder.mkdir()
    for name in ("a.keras", "b.h5", "c.h5"):
        original.save(folder / name)
    with h5py.File(folder / "c.h5", "a") as file:
        file.attrs["keras_version"] = "2.2.4"
        file.attrs["model_config"] = file.attrs["model_config"].replace('"Flatten"', '"Forgotten"')
    original.save_weights(folder / "d.weights.h5")
    stack(layers.Lambda(lambda x: x), *logits()).save(folder / "e.keras")

    a, b, old, weights, with_code = cli("import", folder, "--json", status=1)
    for imported in (a, b):
        assert np.allclose(digitlab.load_model(imported["id"]).outputs(TEST.images), at_home, atol=1e-5)
    assert "Keras 2.2.4" in old["error"] and "tf2onnx" in old["error"]
    assert "model.load_weights(" in weights["error"]
    assert "Lambda layer holds code" in with_code["error"]


@pytest.mark.parametrize("how", ["link", "storage"])
def test_an_h5_cannot_reach_another_file(tmp_path, how):
    (tmp_path / "other").write_bytes(bytes(4))
    with h5py.File(tmp_path / "m.h5", "w") as file:
        file.attrs["model_config"] = "{}"
        if how == "link":
            file["model_weights"] = h5py.ExternalLink(str(tmp_path / "other"), "/")
        else:
            file.create_dataset("kernel", (1,), "f", external=[(str(tmp_path / "other"), 0, 4)])
    with pytest.raises(digitlab.InputError, match="other files"):
        load_keras_file(tmp_path / "m.h5")
