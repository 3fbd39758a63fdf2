"""Where shipped and user files live, and how to replace a file safely."""

import os
import uuid
from pathlib import Path

import platformdirs

from digitlab.errors import InputError

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the checkout's top level inside the package.
ROOT = _PACKAGE / "bundle" if (_PACKAGE / "bundle").is_dir() else _PACKAGE.parent
ARTIFACTS = ROOT / "artifacts"
SHIPPED_MODELS = ARTIFACTS / "models"


def home() -> Path:
    """The user's data folder: their models, collections, cache and key."""
    chosen = os.environ.get("DIGITLAB_HOME")
    if chosen:
        return Path(chosen).expanduser().absolute()
    return platformdirs.user_data_path("digitlab", appauthor=False)


def user_models() -> Path:
    return home() / "models"


def cannot_write(error: OSError) -> InputError:
    return InputError(f"cannot write to {home()}: {error.strerror}; set DIGITLAB_HOME to another folder")


def write_whole(path: Path, content: bytes) -> None:
    """Write beside the file and rename, so that a reader sees all of it or none."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
