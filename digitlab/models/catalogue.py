"""Which models there are: the shipped ones, and the user's with the names they gave them."""

import re
import shutil
import threading
import time
import unicodedata
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

import orjson

from digitlab.errors import InputError
from digitlab.models import store
from digitlab.models.model import Model
from digitlab.places import ARTIFACTS, home, write_whole

SHIPPED = ARTIFACTS / "models"
MAX_NAME = 60
WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d")

_opened: dict[tuple[Path, int, str | None], Model] = {}
_lock = threading.RLock()


@dataclass
class Preferences:
    """Kept apart from the model folders, which never change."""

    names: dict[str, str] = field(default_factory=dict)
    hidden: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Catalogue:
    models: dict[str, Model]
    hidden: list[str]
    problems: list[str]

    @property
    def on_board(self) -> list[Model]:
        return [model for model in self.models.values() if model.id not in self.hidden]


def user_folder() -> Path:
    return home() / "models"


def folders() -> dict[str, Path]:
    found = [path for place in (user_folder(), SHIPPED) for path in sorted(place.glob("[!.]*/"))]
    return {path.name: path for path in found if path.is_dir()}


def catalogue() -> Catalogue:
    """Every model that opens, in board order, and a sentence for each that does not."""
    preferences, models, problems = _preferences(), [], []
    for folder in folders().values():
        try:
            models.append(_open(folder, preferences))
        except InputError as error:
            problems.append(str(error))
    with _lock:
        for key in [key for key, model in _opened.items() if model not in models]:
            del _opened[key]
    models.sort(key=lambda model: (not is_shipped(model), model.card.order or 0, model.card.created))
    return Catalogue({model.id: model for model in models}, preferences.hidden, problems)


def load_model(model_id: str) -> Model:
    """One model, by the id that `digitlab models` lists."""
    known = folders()
    if model_id not in known:
        raise InputError(f"there is no model “{model_id}”; choose from {', '.join(known)}")
    return _open(known[model_id], _preferences())


def is_shipped(model: Model) -> bool:
    return model.folder.parent == SHIPPED


def slug(name: str) -> str:
    """A name made safe for a folder and a link, on any system."""
    plain = unicodedata.normalize("NFKD", name.replace("×", "x")).encode("ascii", "ignore").decode()
    words = "-".join(re.findall(r"[a-z0-9]+", plain.lower()))[:MAX_NAME].strip("-")
    return f"{words}-model" if WINDOWS_DEVICES.fullmatch(words) else words


def claim(name: str | None, stem: str, reserved: tuple[str, ...] = ()) -> tuple[str, str]:
    """The id and name for a new model. Without a name it gets the first free `stem-N`."""
    taken = {*folders(), *reserved}

    def free(stem: str) -> str:
        ids = (f"{stem}-{n}" if n > 1 else stem for n in count(1))
        return next(candidate for candidate in ids if candidate not in taken)

    if name is None:
        plain = slug(stem) or "model"
        model_id = free(plain)
        is_title = " " in stem  # "Unscaled pixels" stays readable, as "Unscaled pixels 2"
        return model_id, stem[:MAX_NAME] + model_id.removeprefix(plain).replace(
            "-", " "
        ) if is_title else model_id
    name = _free_name(name)
    if slug(name) in taken:
        raise InputError(f"the name “{name}” is taken; choose another")
    return slug(name) or free("model"), name


@contextmanager
def new_folder(destination: Path) -> Iterator[Path]:
    """A hidden folder to fill. It takes its real name in one step, or not at all."""
    draft = destination.with_name(f".draft-{uuid.uuid4().hex}")
    try:
        draft.mkdir(parents=True)
        for left_by_a_crash in destination.parent.glob(".draft-*"):
            if time.time() - left_by_a_crash.stat().st_mtime > 3600:
                shutil.rmtree(left_by_a_crash, ignore_errors=True)
        yield draft
        if destination.exists():
            raise InputError(f"the name “{destination.name}” is taken; choose another")
        draft.rename(destination)
    except OSError as error:
        raise InputError(f"the model could not be saved: {error.strerror}") from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def rename(model: Model, name: str) -> None:
    with _editing() as preferences:
        preferences.names[model.id] = _free_name(name, model.id)


def set_hidden(model: Model, hidden: bool) -> None:
    with _editing() as preferences:
        others = [model_id for model_id in preferences.hidden if model_id != model.id]
        preferences.hidden = [*others, model.id] if hidden else others


def delete(model: Model) -> None:
    if is_shipped(model):
        raise InputError("a shipped model can be hidden, but not deleted")
    doomed = model.folder.rename(model.folder.with_name(f".draft-{uuid.uuid4().hex}"))
    shutil.rmtree(doomed, ignore_errors=True)
    set_hidden(model, False)
    with _editing() as preferences:
        preferences.names.pop(model.id, None)


def _free_name(name: str, owner: str | None = None) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME or any(unicodedata.category(c) in ("Cc", "Cs") for c in name):
        raise InputError(f"a name needs 1 to {MAX_NAME} printable characters")
    others = (model for model in catalogue().models.values() if model.id != owner)
    if any(model.name.casefold() == name.casefold() for model in others):
        raise InputError(f"the name “{name}” is taken; choose another")
    return name


def _open(folder: Path, preferences: Preferences) -> Model:
    name = preferences.names.get(folder.name)
    try:
        key = folder, folder.stat().st_mtime_ns, name
    except FileNotFoundError:
        raise InputError(f"The model “{folder.name}” has just been deleted.") from None
    with _lock:
        if key not in _opened:
            model = store.read(folder)
            _opened[key] = replace(model, card=replace(model.card, name=name or model.name))
        return _opened[key]


def _preferences() -> Preferences:
    try:
        return Preferences(**orjson.loads((home() / "preferences.json").read_bytes()))
    except (OSError, ValueError, TypeError):  # no preference is worth losing the models for
        return Preferences()


@contextmanager
def _editing() -> Iterator[Preferences]:
    with _lock:
        preferences = _preferences()
        yield preferences
        write_whole(home() / "preferences.json", orjson.dumps(preferences))
