"""Which models there are: the shipped ones, and the user's with the names they gave them."""

import threading
import time
import zlib
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from pathlib import Path

import msgspec

from digitlab.errors import InputError
from digitlab.models import preferences, store
from digitlab.models.model import Model
from digitlab.models.names import checked_name, comparable
from digitlab.places import SHIPPED_MODELS, home, user_models

RECHECK_SECONDS = 2  # to notice changes inside a folder, and those that a coarse file clock hides
CLOCK_STEP_NS = 20_000_000  # two changes this close together may get the same time stamp

type Stamp = tuple[int, int, int] | None


@dataclass(frozen=True, eq=False)
class Catalogue:
    """The models at one moment. It never changes, so any thread may read it."""

    models: dict[str, Model]  # in board order
    hidden: list[str]
    damaged: dict[str, str]  # why each of the others cannot be opened
    preferences_problem: str | None = None

    @cached_property
    def on_board(self) -> list[Model]:
        return [model for model in self.models.values() if model.id not in self.hidden]

    @cached_property
    def board_version(self) -> int:
        """Changes when a model on the board comes, goes or is renamed."""
        return zlib.crc32(ascii([(model.id, model.name) for model in self.on_board]).encode())

    @property
    def problems(self) -> list[str]:
        return [*self.damaged.values(), *filter(None, [self.preferences_problem])]


class _Loader:
    """Reads each folder once, however often the catalogue is asked for."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._opened: dict[Path, tuple[list[Stamp], Model | str]] = {}
        self.latest = Catalogue({}, [], {})
        self._seen: tuple[Path, Stamp, Stamp] | None = None
        self._expires = 0.0

    def catalogue(self) -> Catalogue:
        with self._lock:
            stamps = _stamp(user_models()), _stamp(preferences.path())
            seen = home(), *stamps
            if seen != self._seen or time.monotonic() > self._expires:
                now = time.time_ns()
                settled = all(stamp is None or abs(now - stamp[0]) > CLOCK_STEP_NS for stamp in stamps)
                self.latest = self._scan()
                self._seen, self._expires = seen, time.monotonic() + RECHECK_SECONDS * settled
            return self.latest

    def open(self, folder: Path) -> Model | str:
        """The model as it is stored, or why it cannot be opened."""
        stamps = [_stamp(folder / name) for name in store.FILES]
        known_stamps, opened = self._opened.get(folder, (None, ""))
        if stamps != known_stamps:
            try:
                opened = store.read(folder)
            except InputError as error:
                opened = str(error)
            self._opened[folder] = stamps, opened
        return opened

    def _scan(self) -> Catalogue:
        chosen, problem = _preferences()
        known = folders()
        opened = {model_id: self.open(folder) for model_id, folder in known.items()}
        self._opened = {folder: self._opened[folder] for folder in known.values()}
        stored = [replace(each, id=key) for key, each in opened.items() if isinstance(each, Model)]
        places = {model.folder: model.place for model in self.latest.models.values()}
        placed = _named_and_placed(stored, chosen, places)
        models = {model.id: self._same_as_before(model) for model in placed}
        hidden = [key for key, folder in known.items() if preferences.key_of(folder) in chosen.hidden]
        damaged = {key: each for key, each in opened.items() if isinstance(each, str)}
        return Catalogue(models, hidden, damaged, problem)

    def _same_as_before(self, model: Model) -> Model:
        """Caches know a model by its identity, so one that has not changed stays the same object."""
        old = self.latest.models.get(model.id)
        if old and (old.estimator, old.name, old.place) == (model.estimator, model.name, model.place):
            return old
        return model


_loader = _Loader()


def catalogue() -> Catalogue:
    """Every model that opens, and a sentence for each that does not. It may have to load some first."""
    return _loader.catalogue()


def latest_catalogue() -> Catalogue:
    """What `catalogue` last gave. This never waits, and never touches the disk."""
    return _loader.latest


def load_model(model_id: str) -> Model:
    """One model, by the id that `digitlab models` lists."""
    known = folders()
    if model_id not in known:
        raise InputError(f"there is no model “{model_id}”; choose from {', '.join(known)}")
    model = _loader.open(known[model_id])
    if isinstance(model, str):
        raise InputError(model)
    name = _preferences()[0].names.get(preferences.key_of(model.folder), model.name)
    if (model_id, name) == (model.id, model.name):
        return model
    return replace(model, id=model_id, card=msgspec.structs.replace(model.card, name=name))


def folders() -> dict[str, Path]:
    """Each model's folder by its id, which is the folder's name unless a shipped model has taken that."""
    shipped, own = ([path for path in sorted(place.glob("[!.]*/")) if path.is_dir()] for place in _places())
    found = {folder.name: folder for folder in shipped}
    own_names = {folder.name for folder in own}
    for folder in own:
        model_id = folder.name
        while model_id in found or (model_id != folder.name and model_id in own_names):
            model_id += "-own"
        found[model_id] = folder
    return found


def is_shipped(model: Model) -> bool:
    return model.folder.parent == SHIPPED_MODELS


def _places() -> tuple[Path, Path]:
    return SHIPPED_MODELS, user_models()


def _preferences() -> tuple[preferences.Preferences, str | None]:
    try:
        return preferences.read(), None
    except InputError as error:  # no preference is worth losing the models for
        return preferences.Preferences(), str(error)


def _named_and_placed(
    models: list[Model], chosen: preferences.Preferences, places: dict[Path, int]
) -> list[Model]:
    """In board order, each with a name of its own. Where two share one, the user's older model keeps it."""
    shipped = sorted(filter(is_shipped, models), key=lambda model: model.card.order or 0)
    own = sorted((model for model in models if not is_shipped(model)), key=lambda model: model.card.created)
    taken: set[str] = set()

    def finish(model: Model, place: int) -> Model:
        wanted = name = chosen.names.get(preferences.key_of(model.folder), model.name)
        numbers = count(2)
        while name.casefold() in taken:
            name = f"{wanted} ({next(numbers)})"
        taken.add(name.casefold())
        return replace(model, card=msgspec.structs.replace(model.card, name=name), place=place)

    # A model's place gives its colour, so it keeps the one that it had when others come and go.
    kept = {places.get(model.folder) for model in own}
    free = (place for place in count() if place not in kept)
    own = [finish(model, places[model.folder] if model.folder in places else next(free)) for model in own]
    return [finish(model, model.card.order or 0) for model in shipped] + own


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def group_named(name: str) -> str:
    """In the spelling that the group has, if there is one."""
    name = checked_name(name)
    groups = sorted({model.card.group for model in catalogue().models.values()})
    return (
        name
        if name in groups
        else next((each for each in groups if comparable(each) == comparable(name)), name)
    )
