"""How long an import takes from the command line, from Python and on the Train page."""

import json
import os
import shutil
import time
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.linear_model import RidgeClassifier
from sklearn.neighbors import KNeighborsClassifier

import digitlab
from benchmarks.harness import (
    DIGITLAB,
    LAPTOP,
    chromium,
    header,
    row,
    run_timed,
    scratch_folder,
    serving,
    settle,
    sign_in,
)
from digitlab.data.shipped import shipped
from digitlab.importing.quiet_tensorflow import keras

CLASS_SIZE = 30
A_JOB_MS = 300_000
TRAIN = shipped(28, "train")[:5000]
PIXELS = TRAIN.images / np.float32(255)


def keras_cnn(branched: bool) -> Any:
    layers = keras.layers
    pictures = keras.Input((28, 28, 1))
    x = layers.MaxPooling2D()(layers.Conv2D(16, 3, activation="relu")(pictures))
    inner = layers.Conv2D(16, 3, padding="same", activation="relu")(x)
    x = layers.MaxPooling2D()(layers.Add()([x, inner]) if branched else inner)
    model = keras.Model(pictures, layers.Dense(10, "softmax")(layers.Flatten()(x)))
    model.compile("adam", "sparse_categorical_crossentropy")
    model.fit(PIXELS[..., None], TRAIN.labels, verbose=0)
    return model


def from_python(models: dict[str, Any]) -> None:
    header("`import_model` of", "Seconds", "Served as")
    for name, source in models.items():
        started = time.perf_counter()
        kind = digitlab.import_model(source).estimator.kind
        row(name, f"{time.perf_counter() - started:.1f}", kind)


def write_files(folder: Path, plain: Any, branched: Any) -> dict[str, Path]:
    arrays: dict[str, Any] = digitlab.load_model("mlp").estimator.arrays()
    np.savez(folder / "mlp.npz", **arrays)
    plain.save(folder / "plain.keras")
    branched.export(str(folder / "branched.onnx"), format="onnx", verbose=False)
    (folder / "class").mkdir()
    for n in range(CLASS_SIZE):
        name = ("mlp.npz", "plain.keras", "branched.onnx")[n % 3]
        shutil.copy(folder / name, folder / "class" / f"{n}-{name}")
    shutil.make_archive(str(folder / "class"), "zip", folder / "class")
    return {
        "`mlp`'s weights as `.npz`": folder / "mlp.npz",
        "The residual CNN as `.onnx`": folder / "branched.onnx",
        "The plain CNN as `.keras`": folder / "plain.keras",
        "A zip of ten of each": folder / "class.zip",
    }


def from_files(files: dict[str, Path], folder: Path) -> None:
    header("File", "`digitlab import` (s)", "Click to the result on `/train` (s)")
    with serving(folder / "served") as server, chromium() as browser:
        page = browser.new_page(**LAPTOP)
        sign_in(page, server)
        for name, path in files.items():
            run = run_timed([*DIGITLAB, "import", path, "--json"], folder)
            assert all(json.loads(line)["test_accuracy"] > 0.5 for line in run.output.splitlines())
            page.goto(f"{server.url}/train?view=import")
            settle(page)
            page.set_input_files("input[type=file]", path)
            page.get_by_test_id("stBaseButton-primary").click()
            clicked = time.perf_counter()
            result = page.get_by_test_id("stAlertContentSuccess").filter(has_text=path.stem)
            result.wait_for(timeout=A_JOB_MS)
            row(name, f"{run.seconds:.1f}", f"{time.perf_counter() - clicked:.1f}")


def main() -> None:
    keras.utils.set_random_seed(0)
    plain, branched = keras_cnn(branched=False), keras_cnn(branched=True)
    flat = PIXELS.reshape(len(PIXELS), -1)
    with scratch_folder() as folder:
        os.environ["DIGITLAB_HOME"] = str(folder / "python")
        from_python(
            {
                "A `RidgeClassifier`": RidgeClassifier().fit(flat, TRAIN.labels),
                "A `KNeighborsClassifier` of 5,000 digits": KNeighborsClassifier().fit(flat, TRAIN.labels),
                "A plain Keras CNN": plain,
                "A residual Keras CNN": branched,
            }
        )
        from_files(write_files(folder, plain, branched), folder)


if __name__ == "__main__":
    main()
