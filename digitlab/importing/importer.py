"""Models made elsewhere: in a notebook, or in another DigitLab."""

import io
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import orjson

from digitlab.arrays import FULL_INK, Array
from digitlab.data.grids import side_of
from digitlab.data.shipped import shipped
from digitlab.errors import InputError, TooLargeError
from digitlab.importing.from_keras import check_supported, network_from_keras
from digitlab.importing.from_sklearn import core_from_sklearn, sklearn_outputs
from digitlab.models import npz, store
from digitlab.models.estimator import Estimator
from digitlab.models.history import History
from digitlab.models.model import ONE_HOT, Card, Model, Output
from digitlab.models.network import Network, dense, softmax
from digitlab.models.publish import publish
from digitlab.models.scaling import Scaling

HIDDEN_ACTIVATIONS = ("sigmoid", "relu", "tanh", "linear")
PICKLE_ADVICE = """a pickle can run code, so DigitLab never opens one. If you trust it, convert it in Python:
import digitlab, joblib
digitlab.import_model(joblib.load("model.pkl"), "My model")"""


def export_model(model: Model) -> bytes:
    """The model's folder as one file."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name in store.FILES:
            archive.write(model.folder / name, name)
    return file.getvalue()


def import_any(
    source: Any, destination: Path, name: str, activation: str | None, divisor: float | None
) -> Model:
    if activation not in (None, *HIDDEN_ACTIVATIONS):
        raise InputError(f"activation: expected one of {', '.join(HIDDEN_ACTIVATIONS)}, got {activation!r}")
    if divisor is not None and not 0 < divisor < np.inf:
        raise InputError(f"divisor: expected a positive number, got {divisor!r}")
    adopt = partial(_adopt, destination=destination, name=name, divisor=divisor)
    try:
        if isinstance(source, Path):
            members = _members(source)
            if "model.json" in members:
                return _import_export(source, destination, name)
            if "config.json" not in members:
                networks = _networks_from_arrays(npz.unpack(source), activation)
                return adopt(networks, (len(networks[0].layers[0].weights),), "numpy", None)
            source = _load_keras(source)
        if hasattr(source, "layers"):
            shape = tuple(source.inputs[0].shape[1:])
            last = network_from_keras(source).layers[-1]
            gives_logits = last.activation == "linear" and source.outputs[0].shape[-1] == 10

            def original(rows: Array) -> Array:
                outputs = np.asarray(source(rows.reshape(-1, *shape), training=False))
                return softmax(outputs) if gives_logits else outputs

            return adopt([network_from_keras(source, add_softmax=gives_logits)], shape, "keras", original)
        core = core_from_sklearn(source)
        return adopt([core], (source.n_features_in_,), "scikit-learn", partial(sklearn_outputs, source))
    except InputError:
        raise
    except (
        OSError,
        EOFError,
        LookupError,
        TypeError,
        ValueError,
        AttributeError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        cause = str(error).partition("\n")[0][:200] or "it is damaged"
        raise InputError(f"this model cannot be read: {cause}") from error


def _members(path: Path) -> list[str]:
    with path.open("rb") as file:
        if file.read(1) == b"\x80" or path.suffix.lower() in (".pkl", ".pickle", ".joblib"):
            raise InputError(f"{path.name}: {PICKLE_ADVICE}")
    if not zipfile.is_zipfile(path):
        raise InputError(f"{path.name}: expected a .digitlab, .npz or .keras file")
    with zipfile.ZipFile(path) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > npz.MAX_UNPACKED_BYTES:
            raise TooLargeError(f"{path.name} unpacks to more than the limit of 1 GB")
        return archive.namelist()


def _import_export(path: Path, destination: Path, name: str) -> Model:
    with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(path) as archive:
        folder = Path(scratch, destination.name)
        archive.extractall(folder, store.FILES)
        model = store.read(folder)
        original = store.results(model).test
        snapshots = [stage.estimator for stage in store.checkpoints(model).values()]
        model = replace(model, card=msgspec.structs.replace(model.card, name=name, order=None))
        return publish(
            model,
            lambda rows: original[: len(rows)],
            destination,
            store.history(model),
            snapshots,
            store.results(model).learned,
        )


def _load_keras(path: Path) -> Any:
    # Look before loading, so that no layer we cannot use is ever built.
    with zipfile.ZipFile(path) as archive:
        for layer in orjson.loads(archive.read("config.json"))["config"]["layers"]:
            check_supported(layer["class_name"], layer["config"].get("name", "?"))
    from digitlab.importing.quiet_tensorflow import keras

    return keras.saving.load_model(path, compile=False, safe_mode=True)


def _networks_from_arrays(stored: Mapping[str, Array], activation: str | None) -> list[Network]:
    """One network for each activation that the hidden layers might have."""
    arrays = {key.lower(): array for key, array in stored.items()}
    endings = [""] if "w" in arrays else [str(n) for n in range(1, len(arrays) // 2 + 1) if f"w{n}" in arrays]
    if not endings or not all(f"b{n}" in arrays for n in endings):
        raise InputError(f"expected arrays W and b, or W1, b1 … Wn, bn; found {', '.join(stored) or 'none'}")
    pairs = [(arrays[f"w{n}"], arrays[f"b{n}"].ravel()) for n in endings]
    if any(weights.ndim != 2 for weights, _ in pairs):
        raise InputError("an .npz can hold dense layers only; bring a CNN as a .keras file")
    if any(weights.shape[1] != len(bias) for weights, bias in pairs):  # saved as (units, inputs)
        pairs = [(weights.T, bias) for weights, bias in pairs]
    inputs = len(pairs[0][0])
    for n, (weights, bias) in zip(endings, pairs, strict=True):
        if weights.shape != (inputs, len(bias)):
            raise InputError(f"W{n}: expected a shape of {inputs}×{len(bias)} to match its input and b{n}")
        inputs = len(bias)
    return [
        Network((*(dense(*pair, hidden) for pair in pairs[:-1]), dense(*pairs[-1], "softmax")))
        for hidden in ([activation] if activation else HIDDEN_ACTIVATIONS)
    ]


def _adopt(
    cores: list[Estimator] | list[Network],
    shape: tuple[int, ...],
    framework: str,
    original: Callable[[Array], Array] | None,
    *,
    destination: Path,
    name: str,
    divisor: float | None,
) -> Model:
    side = side_of(shape)
    if side is None:
        raise InputError(f"expected a model of 28×28 or 8×8 pixels, found one whose input is {shape}")
    trial = shipped(side, "train")[:500]
    outputs = cores[0](np.zeros((1, side, side), np.float32))
    if outputs.shape[1:] not in ((1,), (10,)):
        raise InputError(f"expected a model with ten outputs or one, found {outputs[0].size}")
    output: Output = "value" if outputs.size == 1 else "probabilities"
    if outputs.size > 1 and isinstance(cores[0], Network) and cores[0].layers[-1].activation != "softmax":
        output = "scores"

    def misfit(model: Model) -> float:
        """The loss, since accuracy hardly depends on the scale of the pixels."""
        outputs, one_hot = model.outputs(trial.images), ONE_HOT[trial.labels]
        if output == "probabilities":
            return float(-np.log((outputs * one_hot).sum(axis=1) + 1e-12).mean())
        targets = [trial.labels[:, None]] if output == "value" else [one_hot, 2 * one_hot - 1]
        return min(float(np.square(outputs - target).mean()) for target in targets)

    readings = [
        Model(
            destination.name,
            Card(
                name,
                side,
                Scaling(scale),
                output,
                framework,
                f"Imported. Its pixels are divided by {scale:g}.",
            ),
            core,
        )
        for core in cores
        for scale in ([divisor] if divisor else [FULL_INK[side], 1])
    ]
    model = min(readings, key=misfit)
    # Bare arrays have no original to disagree with.
    return publish(model, original or model.estimator, destination, History())
