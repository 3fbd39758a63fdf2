"""The names that the user gave to models, and which they hid. Kept apart from the models' folders."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from digitlab.errors import InputError
from digitlab.places import SHIPPED_MODELS, home, write_whole

FORMAT = 2
SHIPPED_WITH_FORMAT_1 = (
    "cnn", "mlp", "mlp-numpy", "forest", "logistic", "softmax", "linear", "forest-regressor",
    "mlp-8x8", "logistic-8x8", "softmax-8x8",
)  # fmt: skip

_editing = threading.Lock()


class Preferences(msgspec.Struct, forbid_unknown_fields=True):
    """Models appear here by `key_of` their folder."""

    format: int = 1
    names: dict[str, str] = {}
    hidden: list[str] = []


def key_of(folder: Path) -> str:
    """A later release may ship a model with the same id as one of the user's."""
    return f"shipped/{folder.name}" if folder.parent == SHIPPED_MODELS else folder.name


def path() -> Path:
    return home() / "preferences.json"


def read() -> Preferences:
    try:
        stored = msgspec.json.decode(path().read_bytes(), type=Preferences)
    except FileNotFoundError, NotADirectoryError:
        return Preferences(FORMAT)
    except (OSError, UnicodeError, msgspec.DecodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise InputError(
            f"preferences.json in the data folder cannot be read ({cause}). "
            "Until it is mended or deleted, no model is renamed or hidden."
        ) from error
    if stored.format > FORMAT:
        raise InputError("preferences.json in the data folder was saved by a newer DigitLab.")
    return _from_format_1(stored) if stored.format == 1 else stored


@contextmanager
def editing() -> Iterator[Preferences]:
    with _editing:
        preferences = read()
        yield preferences
        try:
            write_whole(path(), msgspec.json.encode(preferences))
        except OSError as error:
            raise InputError(f"preferences.json could not be saved: {error.strerror}") from error


def _from_format_1(old: Preferences) -> Preferences:
    """Format 1 listed shipped models and the user's alike, by id."""

    def key(model_id: str) -> str:
        return key_of(SHIPPED_MODELS / model_id) if model_id in SHIPPED_WITH_FORMAT_1 else model_id

    names = {key(model_id): name for model_id, name in old.names.items()}
    return Preferences(FORMAT, names, [key(model_id) for model_id in old.hidden])
