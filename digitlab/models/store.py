"""A model's folder. This is the only module that knows the format.

    model.json      the format version, the card and the layers
    weights.npz     the arrays
    snapshots.npz   a network's arrays at earlier moments, in half precision
    history.json    the training curves
    results.npz     the served forward pass's outputs on the test sets

A folder never changes once it has its name, and holds no pickle.
"""

import hashlib
import io
import math
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from digitlab.arrays import FULL_INK, Array
from digitlab.errors import InputError, TooLargeError
from digitlab.models.forest import Forest
from digitlab.models.history import History, Point
from digitlab.models.model import Card, Estimator, Model
from digitlab.models.network import Layer, Network
from digitlab.places import write_whole

FORMAT = 1
FILES = ("model.json", "weights.npz", "snapshots.npz", "history.json", "results.npz")
MAX_UNPACKED_BYTES = 1_000_000_000
LAYER_SETTINGS = ("kind", "activation", "stride", "window", "padded")
HALF_MAX = float(np.finfo(np.float16).max)
DAMAGE = (
    OSError,
    EOFError,
    LookupError,
    TypeError,
    ValueError,
    ArithmeticError,
    AttributeError,
    zipfile.BadZipFile,
    zlib.error,
)


def write(
    folder: Path, model: Model, history: History, snapshots: Sequence[Estimator], results: Mapping[str, Array]
) -> None:
    core = model.estimator
    layers = None
    if isinstance(core, Network):
        layers = [{key: getattr(layer, key) for key in LAYER_SETTINGS} for layer in core.layers]
    halves = {
        f"{n}-{name}": array.clip(-HALF_MAX, HALF_MAX).astype(np.float16)
        for n, snapshot in enumerate(snapshots)
        if isinstance(snapshot, Network)  # a forest's snapshot is its first trees
        for name, array in snapshot.arrays().items()
    }
    description = {"format": FORMAT, "card": asdict(model.card), "layers": layers}
    write_whole(folder / "weights.npz", pack(core.arrays(), squeeze=layers is None))
    write_whole(folder / "snapshots.npz", pack(halves))
    write_whole(folder / "results.npz", pack(results, squeeze=True))
    write_whole(folder / "history.json", orjson.dumps(history))
    write_whole(folder / "model.json", orjson.dumps(description, option=orjson.OPT_INDENT_2))


def read(folder: Path) -> Model:
    with _explained(folder):
        description = orjson.loads((folder / "model.json").read_bytes())
        if description["format"] > FORMAT:
            raise InputError("it was saved by a newer DigitLab")
        card = Card(**description["card"])
        arrays = unpack(folder / "weights.npz")
        layers = description["layers"]
        core = _forest(arrays, card.side) if layers is None else _network(layers, arrays)
        model = Model(folder.name, card, core, folder)
        _check(model)
        for name in FILES:  # the rest is read when a page needs it, but a cut-off file shows now
            if not (
                zipfile.is_zipfile(folder / name) if name.endswith(".npz") else (folder / name).stat().st_size
            ):
                raise InputError(f"its {name} is missing or damaged")
        history(model)
        return model


def history(model: Model) -> History:
    with _explained(model.folder):
        stored = History(**orjson.loads((model.folder / "history.json").read_bytes()))
        points = [_point(point) for point in stored.points]
        tries = [[_point(point) for point in run] for run in stored.tries]
        return History(str(stored.unit), str(stored.loss), points, [*map(float, stored.snapshots)], tries)


@lru_cache(32)
def results(model: Model) -> dict[str, Array]:
    """Outputs on the model's own test set ("test") and on the set that all share ("common")."""
    with _explained(model.folder):
        stored = unpack(model.folder / "results.npz")
        return {"test": stored["test"], "common": stored.get("common", stored["test"])}


@lru_cache(12)
def through_training(model: Model) -> dict[float, Model]:
    """The model as it was at each stored moment, by progress. The last is the model itself."""
    moments = history(model).snapshots
    with _explained(model.folder):
        stored = unpack(model.folder / "snapshots.npz")
        stages = {}
        for n, progress in enumerate(moments[:-1]):
            if isinstance(model.estimator, Forest):
                core: Estimator = model.estimator.first(int(progress))
            else:
                arrays = {name: stored[f"{n}-{name}"] for name in model.estimator.arrays()}
                core = _with_arrays(model.estimator.layers, arrays)
            stages[progress] = replace(model, estimator=core)
    return stages | {moments[-1] if moments else 0: model}


@lru_cache(32)
def fingerprint(model: Model) -> str:
    """Names these weights, wherever the folder goes."""
    with _explained(model.folder):
        return hashlib.sha256((model.folder / "weights.npz").read_bytes()).hexdigest()[:16]


def weights_bytes(model: Model) -> int:
    return sum(array.nbytes for array in model.estimator.arrays().values())


def pack(arrays: Mapping[str, Any], squeeze: bool = False) -> bytes:
    buffer = io.BytesIO()
    (np.savez_compressed if squeeze else np.savez)(buffer, **arrays)
    return buffer.getvalue()


def unpack(path: Path) -> dict[str, Array]:
    with path.open("rb") as file:
        if sum(entry.file_size for entry in zipfile.ZipFile(file).infolist()) > MAX_UNPACKED_BYTES:
            raise TooLargeError(f"{path.name} unpacks to more than the limit of 1 GB")
        file.seek(0)
        return dict(np.load(file, allow_pickle=False))


def _point(stored: Point) -> Point:
    """An imported history may hold anything, and charts need numbers."""
    numbers = stored["progress"], stored["accuracy"], stored["examples"]
    math.fsum([*numbers, stored["step"] or 0, stored["seconds"] or 0, stored["loss"] or 0])  # or TypeError
    stored["split"] = str(stored["split"])
    return stored


def _network(settings: list[dict[str, Any]], arrays: Mapping[str, Array]) -> Network:
    layers = [Layer(**{key: layer[key] for key in LAYER_SETTINGS}) for layer in settings]
    if not all(layer.stride >= 1 and layer.window >= 1 for layer in layers):
        raise InputError("a layer has an impossible stride or window")
    return _with_arrays(layers, arrays)


def _with_arrays(layers: Sequence[Layer], arrays: Mapping[str, Array]) -> Network:
    filled, n = [], 0
    for layer in layers:
        if layer.kind.endswith("pool"):
            filled.append(layer)
            continue
        n += 1
        weights, bias = (arrays[f"{letter}{n}"].astype(np.float32) for letter in "Wb")
        filled.append(replace(layer, weights=weights, bias=bias))
    return Network(tuple(filled))


def _forest(arrays: Mapping[str, Array], side: int) -> Forest:
    forest = Forest(**arrays)
    # Children lie ahead of their parents, so every walk ends, and ends inside the arrays.
    room = np.arange(len(forest.pixel))[::-1]
    sound = all(((child >= 0) & (child <= room)).all() for child in (forest.left, forest.right))
    if not sound or forest.pixel.max() >= side**2 or forest.vote.max() >= len(forest.votes):
        raise InputError("its trees are not sound")
    return forest


def _check(model: Model) -> None:
    card = model.card
    outputs = model.outputs(np.full((1, card.side, card.side), FULL_INK[card.side]))
    sound = (
        outputs.shape in ({(1, 1)} if card.output == "value" else {(1, 10), (1, 11)})
        and np.isfinite(outputs).all()
        and card.output in ("probabilities", "scores", "value")
        and all(isinstance(text, str) for text in (card.name, card.about, card.framework, card.created))
        and isinstance(card.recipe, dict)
        and isinstance(card.data, dict)
        and all(
            math.isfinite(n or 0)
            for n in (card.order, card.reference, card.train_seconds, card.train_accuracy)
        )
        and 0 <= card.test_accuracy <= 1
    )
    if not sound:
        raise InputError("its card and its weights do not agree")


@contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        cause = error if isinstance(error, InputError) else "a file in its folder is missing or damaged"
        raise InputError(f"The model “{folder.name}” cannot be opened: {cause}.") from error
