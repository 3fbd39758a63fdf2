"""A .digitlab file: a model's folder, zipped, to be taken to another DigitLab."""

import io
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import msgspec

from digitlab.errors import InputError
from digitlab.importing import limits
from digitlab.importing.conversion import library_call
from digitlab.models import npz, store
from digitlab.models.model import Model
from digitlab.models.names import slug
from digitlab.models.network import Network
from digitlab.models.publish import publish
from digitlab.places import write_whole

DESCRIPTION = "model.json"
MAX_DESCRIPTION_BYTES = 1_000_000


def export_model(model: Model) -> bytes:
    """Under the name that it has now, which may not be the one in its folder."""
    file = io.BytesIO()
    try:
        description = msgspec.json.decode((model.folder / DESCRIPTION).read_bytes())
        if description["card"].get("created", "") != model.card.created:  # another model has its id
            raise InputError(f"“{model.name}” has been deleted")
        description["card"]["name"] = model.name
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(DESCRIPTION, msgspec.json.format(msgspec.json.encode(description)))
            for name in store.FILES:
                if name != DESCRIPTION:
                    archive.write(model.folder / name, name)
    except (OSError, msgspec.DecodeError) as error:
        raise InputError(f"“{model.name}” cannot be exported: its files are gone or damaged") from error
    return file.getvalue()


def save_export(model: Model, path: Path) -> None:
    """All of it or nothing, and never over another file."""
    content = export_model(model)
    try:
        path.touch(exist_ok=False)
        try:
            write_whole(path, content)
        except BaseException:
            path.unlink()
            raise
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def exported_name(path: Path) -> str | None:
    """None if this is not an export, or is one whose import will fail."""
    try:
        with zipfile.ZipFile(path) as archive, archive.open(DESCRIPTION) as file:
            return str(msgspec.json.decode(file.read(MAX_DESCRIPTION_BYTES))["card"]["name"])
    except OSError, LookupError, TypeError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error:
        return None


@contextmanager
def opened_export(path: Path) -> Iterator[Model]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, slug(path.stem) or "model")  # errors call the model by its folder
        with library_call("this export is damaged"), zipfile.ZipFile(path) as archive:
            archive.extractall(folder, store.FILES)
            for name in store.FILES:
                if name.endswith(".npz"):
                    with zipfile.ZipFile(folder / name) as arrays:
                        limits.check_bytes(sum(entry.file_size for entry in arrays.infolist()))
        _check_graph(folder)
        model = store.read(folder)
        if isinstance(model.estimator, Network):
            limits.check_weights(model.estimator.parameters)
        yield model


def _check_graph(folder: Path) -> None:
    """An ONNX graph inside an export has no files of its own, so it may name none."""
    with zipfile.ZipFile(folder / "weights.npz") as arrays:
        if not {"graph", "graph.npy"} & set(arrays.namelist()):
            return
    from digitlab.importing.onnx_files import external_tensors, parse

    if external_tensors(parse(npz.unpack(folder / "weights.npz")["graph"].tobytes())):
        raise InputError("it keeps its weights in other files, which a model may not do")


def publish_export(model: Model, destination: Path, name: str, group: str) -> Model:
    """With its curves and checkpoints. It is scored afresh, and must answer as it did when it was saved."""
    results = store.results(model)
    return publish(
        replace(model, card=msgspec.structs.replace(model.card, name=name, group=group, order=None)),
        lambda rows: results.test[: len(rows)],
        destination,
        store.history(model),
        [stage.estimator for stage in store.checkpoints(model).values()],
        results.learned,
    )
