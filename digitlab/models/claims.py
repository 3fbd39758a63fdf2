"""The id and name of a model that is being made, which no other job or process can take meanwhile."""

import hashlib
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from typing import Self

from digitlab.errors import InputError
from digitlab.models.catalogue import catalogue, folders
from digitlab.models.names import MAX_NAME, checked_name, comparable, slug
from digitlab.places import cannot_write, home, user_models


class Claim:
    """Without a name, the model is called after `stem`: "mlp-2", or "Wide 2" if that is more than an id."""

    def __init__(self, name: str | None, stem: str) -> None:
        self._holds = Holds()
        try:
            self.id, self.name = self._choose(name, stem)
        except InputError:
            self.release()
            raise

    @property
    def folder(self) -> Path:
        return user_models() / self.id

    def release(self) -> None:
        self._holds.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.release()

    def _choose(self, name: str | None, stem: str) -> tuple[str, str]:
        if name is None:
            stem = " ".join("".join(c if c.isprintable() else " " for c in stem).split())[: MAX_NAME - 4]
            if stem in (slug(stem), ""):
                model_id = self._first_free(stem or "model", "-", _ids_and_names)
                return model_id, model_id
            name = self._first_free(stem, " ", _names)
        else:
            # The same word as an id would put `--model NAME` on the wrong model.
            name = self._holds.take_name(name, _ids_and_names)
        return self._first_free(slug(name) or "model", "-", folders), name

    def _first_free(self, stem: str, joiner: str, stored: Callable[[], Iterable[str]]) -> str:
        used = set(map(comparable, stored()))
        candidates = (f"{stem}{joiner}{n}" if n > 1 else stem for n in count(1))
        unused = (word for word in candidates if comparable(word) not in used)
        return next(word for word in unused if self._holds.take(word, stored))


class Holds(ExitStack):
    """A locked file for each word. The system unlocks it if the process dies."""

    def __init__(self) -> None:
        super().__init__()
        self._words: set[str] = set()

    def take_name(self, name: str, stored: Callable[[], Iterable[str]]) -> str:
        name = checked_name(name)
        if not self.take(name, stored):
            raise InputError(f"the name “{name}” is taken; choose another")
        return name

    def take(self, word: str, stored: Callable[[], Iterable[str]]) -> bool:
        """The lock comes first, since its last holder may have stored a model just now."""
        word = comparable(word)
        return self._lock(word) and word not in map(comparable, stored())

    def _lock(self, word: str) -> bool:
        from filelock import FileLock, Timeout  # too slow to load for every command

        if word not in self._words:
            path = home() / "cache" / "claims" / hashlib.sha256(word.encode()).hexdigest()[:32]
            try:
                self.enter_context(FileLock(path, blocking=False, thread_local=False))
            except Timeout:
                return False
            except OSError as error:
                raise cannot_write(error) from None
            self._words.add(word)
        return True


def _names() -> list[str]:
    return [model.name for model in catalogue().models.values()]


def _ids_and_names() -> list[str]:
    return [*folders(), *_names()]
