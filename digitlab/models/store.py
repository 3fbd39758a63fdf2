"""A model's folder. This is the only module that knows the format.

    model.json      the format version, the model's kind and settings, and its card
    weights.npz     the arrays
    snapshots.npz   the arrays at each earlier checkpoint
    history.json    the training curves
    results.npz     its outputs on the test sets, and a hash of each user's picture that it learned from

A folder never changes once it has its name, and holds no pickle.
"""

import hashlib
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

from digitlab.arrays import FULL_INK, Array
from digitlab.errors import InputError
from digitlab.models.estimator import Estimator
from digitlab.models.history import History
from digitlab.models.kinds import KINDS
from digitlab.models.migrations import model_from_format_1
from digitlab.models.model import Card, Model
from digitlab.models.npz import pack, unpack
from digitlab.places import write_whole

FORMAT = 2
FILES = ("model.json", "weights.npz", "snapshots.npz", "history.json", "results.npz")


class Description(msgspec.Struct):
    format: int
    kind: str
    settings: dict[str, Any]
    card: Card


class Results(NamedTuple):
    test: Array  # outputs on the model's own test set
    common: Array  # and on MNIST's, which all models share
    learned: Array  # `picture_hashes` of the user's own pictures that it was trained on


def write(
    folder: Path,
    model: Model,
    history: History,
    checkpoints: Sequence[Estimator],
    results: Mapping[str, Array],
) -> None:
    estimator = model.estimator
    earlier = {
        f"{n}-{name}": array
        for n, checkpoint in enumerate(checkpoints)
        for name, array in checkpoint.checkpoint_arrays().items()
    }
    description = Description(FORMAT, estimator.kind, estimator.settings(), model.card)
    write_whole(folder / "weights.npz", _smaller_packing(estimator.arrays()))
    write_whole(folder / "snapshots.npz", _smaller_packing(earlier))
    write_whole(folder / "results.npz", pack(results, compress=True))
    write_whole(folder / "history.json", msgspec.json.encode(history))
    write_whole(folder / "model.json", msgspec.json.format(msgspec.json.encode(description)))


def read(folder: Path) -> Model:
    with _opening(folder, "model.json"):
        description = _description((folder / "model.json").read_bytes())
    with _opening(folder, "weights.npz"):
        arrays = unpack(folder / "weights.npz")
        with _trying_arrays():
            estimator = KINDS[description.kind].restore(description.settings, arrays, description.card.side)
            model = _checked(Model(folder.name, description.card, estimator, folder))
    for name in ("snapshots.npz", "results.npz"):  # read when a page needs them, but a cut-off file shows now
        with _opening(folder, name):
            zipfile.ZipFile(folder / name).close()
    history(model)
    return model


def stored_name(model: Model) -> str:
    """The name that it was saved with, which renaming leaves alone."""
    with _opening(model.folder, "model.json"):
        return _description((model.folder / "model.json").read_bytes()).card.name


def history(model: Model) -> History:
    with _opening(model.folder, "history.json"):
        return msgspec.json.decode((model.folder / "history.json").read_bytes(), type=History)


@lru_cache(32)
def results(model: Model) -> Results:
    with _opening(model.folder, "results.npz"):
        stored = unpack(model.folder / "results.npz")
        with _trying_arrays():
            test = stored["test"]
        return Results(test, stored.get("common", test), stored.get("learned", np.empty(0, np.uint64)))


@lru_cache(12)
def checkpoints(model: Model) -> dict[float, Model]:
    """The model as it was at each checkpoint, by progress. The last is the model itself."""
    *earlier, last = history(model).snapshots or [0]
    stages = {}
    with _opening(model.folder, "snapshots.npz"):
        stored = unpack(model.folder / "snapshots.npz")
        for n, progress in enumerate(earlier):
            prefix = f"{n}-"
            arrays = {key.removeprefix(prefix): stored[key] for key in stored if key.startswith(prefix)}
            with _trying_arrays():
                estimator = model.estimator.at_checkpoint(progress, arrays, model.side)
                stages[progress] = _checked(replace(model, estimator=estimator))
    return stages | {last: model}


@lru_cache(256)
def fingerprint(model: Model) -> str:
    """Names everything that its answers depend on, wherever the folder goes."""
    estimator, card = model.estimator, model.card
    design = estimator.kind, estimator.settings(), card.side, card.scaling, card.output
    digest = hashlib.sha256(msgspec.json.encode(design))
    for array in estimator.arrays().values():
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()[:16]


def weights_bytes(model: Model) -> int:
    return sum(array.nbytes for array in model.estimator.arrays().values())


def _smaller_packing(arrays: Mapping[str, Array]) -> bytes:
    """Whole numbers compress well. Floating-point weights hardly do, and load faster as they are."""
    whole_bytes = sum(array.nbytes for array in arrays.values() if array.dtype.kind != "f")
    return pack(arrays, compress=2 * whole_bytes > sum(array.nbytes for array in arrays.values()))


def _description(content: bytes) -> Description:
    stored = msgspec.json.decode(content, type=dict[str, Any])
    version = msgspec.convert(stored.get("format"), int)
    if version > FORMAT:
        raise InputError("it was saved by a newer DigitLab")
    description = msgspec.convert(model_from_format_1(stored) if version == 1 else stored, Description)
    if description.kind not in KINDS:
        raise InputError(f"its kind, “{description.kind[:40]}”, needs a newer DigitLab")
    return description


def _checked(model: Model) -> Model:
    outputs = model.outputs(np.full((1, model.side, model.side), FULL_INK[model.side]))
    shapes = {(1, 1)} if model.card.output == "value" else {(1, 10), (1, 11)}
    if outputs.shape not in shapes or not np.isfinite(outputs).all():
        raise InputError("its card and its weights do not agree")
    return model


@contextmanager
def _trying_arrays() -> Iterator[None]:
    """The first use of stored arrays, when one that is missing or of the wrong shape or type shows."""
    try:
        yield
    except InputError:
        raise
    except (LookupError, TypeError, ValueError) as error:
        raise InputError("its arrays do not fit its description") from error


@contextmanager
def _opening(folder: Path, file: str) -> Iterator[None]:
    try:
        yield
    except (
        InputError,
        OSError,
        RecursionError,
        UnicodeError,
        zipfile.BadZipFile,
        msgspec.DecodeError,
    ) as error:
        cause = error if isinstance(error, InputError) else f"{file} is missing or damaged"
        raise InputError(f"The model “{folder.name}” cannot be opened: {cause}.") from error
