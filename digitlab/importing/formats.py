"""What a model file is, going by its content first and its name second."""

import zipfile
from pathlib import Path, PurePosixPath
from typing import Literal

from digitlab.errors import InputError
from digitlab.importing import limits, remedies

type Format = Literal["export", "keras", "npz", "onnx"]
HDF5 = b"\x89HDF"
PICKLE = b"\x80"
OLD_TORCH = b"\x8a\x0a\x6c\xfc\x9c\x46"  # the pickled number that torch.save began with before 1.6
ONNX = b"\x08"  # the protobuf key of its first field, the version
BY_ENDING = {
    **dict.fromkeys((".pt", ".pth", ".pt2"), remedies.TORCH),
    **dict.fromkeys((".pkl", ".pickle", ".joblib"), remedies.PICKLE),
    **dict.fromkeys((".ipynb", ".py"), remedies.NOTEBOOK),
    **dict.fromkeys((".data", ".onnx_data"), remedies.ONNX_DATA),
    **dict.fromkeys((".keras", ".h5", ".npz", ".digitlab", ".zip"), "the file is damaged or incomplete"),
    ".safetensors": remedies.SAFETENSORS,
    ".pb": remedies.SAVED_MODEL,
}


def identify(path: Path) -> Format:
    """Raises, with the remedy, for what we cannot take. Nothing is unpickled to find out."""
    try:
        if path.is_dir() and (remedy := folder_remedy(path)):
            raise InputError(remedy)
        if path.exists() and not path.is_file():
            raise InputError(remedies.UNKNOWN)
        with path.open("rb") as file:
            start = file.read(4096)
        if start.startswith(b"PK"):
            return _identify_zip(path)
        found = _identify_other(start, path.suffix.lower())
        limits.check_bytes(path.stat().st_size)
    except OSError as error:
        raise InputError(error.strerror or "the file cannot be read") from error
    return found


def folder_remedy(folder: Path) -> str | None:
    """For a folder that is one model, not a set of them."""
    if (folder / "saved_model.pb").exists():
        return remedies.SAVED_MODEL
    if (folder / "model.json").exists() and any(folder.glob("*shard*")):
        return remedies.TFJS
    return None


def is_zip_of_files(path: Path) -> bool:
    """A .keras, .npz, .digitlab or PyTorch file is a zip too."""
    try:
        with zipfile.ZipFile(path) as archive:
            return _zip_format(archive.namelist()) is None
    except OSError, zipfile.BadZipFile:
        return False


def _identify_zip(path: Path) -> Format:
    try:
        with zipfile.ZipFile(path) as archive:
            found = _zip_format(archive.namelist())
            size = sum(entry.file_size for entry in archive.infolist())
    except zipfile.BadZipFile as error:
        raise InputError("the file is damaged or incomplete") from error
    if found is None:
        raise InputError("this zip is not one model; for a set of them, use `digitlab import` or /train")
    if found == "torch":
        raise InputError(remedies.TORCH)
    limits.check_bytes(size)
    return found


def _zip_format(members: list[str]) -> Format | Literal["torch"] | None:
    names = {PurePosixPath(member).name for member in members}
    if {"model.json", "weights.npz"} <= set(members):
        return "export"
    if {"config.json", "metadata.json"} <= set(members):
        return "keras"
    if {"data.pkl", "version"} <= names or "archive_format" in names:
        return "torch"
    return "npz" if members and all(member.endswith(".npy") for member in members) else None


def _identify_other(start: bytes, ending: str) -> Format:
    if start.startswith(HDF5):
        return "keras"
    if start.startswith(b"version https://git-lfs"):
        raise InputError(remedies.LFS_POINTER)
    if start[4:8] == b"TFL3":
        raise InputError(remedies.TFLITE)
    if start[8:10] == b'{"' and b"data_offsets" in start:
        raise InputError(remedies.SAFETENSORS)
    if ending == ".json" and (b"modelTopology" in start or b"weightsManifest" in start):
        raise InputError(remedies.TFJS)
    if start.startswith(PICKLE) and BY_ENDING.get(ending) != remedies.ONNX_DATA:
        raise InputError(remedies.TORCH if OLD_TORCH in start[:20] else remedies.PICKLE)
    if ending == ".onnx" or (start.startswith(ONNX) and ending not in BY_ENDING):
        return "onnx"
    raise InputError(BY_ENDING.get(ending, remedies.UNKNOWN))
