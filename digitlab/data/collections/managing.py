"""The collections themselves: finding, starting, pausing, renaming and deleting them."""

import sqlite3
import unicodedata
from typing import NamedTuple

from digitlab.data.collections.storage import FIRST_NAME, connect, transaction, unusable
from digitlab.errors import InputError

MAX_NAME = 60


class Collection(NamedTuple):
    id: int
    name: str
    paused: bool
    revision: int
    format_1_name: str | None


def collections() -> list[Collection]:
    """Newest first. New drawings go to the newest, and there always is one."""
    with connect() as db:
        return read_collections(db)


def read_collections(db: sqlite3.Connection) -> list[Collection]:
    rows = db.execute("SELECT id, name, paused, revision, format_1_name FROM collections ORDER BY id DESC")
    found = [Collection(number, name, bool(paused), *rest) for number, name, paused, *rest in rows]
    if not found:
        raise unusable("it lists no collection")
    return found


def named(name: str) -> Collection:
    """The closest spelling wins, because format 1 let “École” stand beside “école”."""
    known, name = collections(), _single_spaced(name)
    for spelling in (str, _composed, _caseless):
        matches = [each for each in known if spelling(each.name) == spelling(name)]
        if len(matches) == 1:
            return matches[0]
        if matches:
            raise InputError(f"“{name}” could be any of the collections {_quoted(matches)}")
    raise InputError(f"there is no collection “{name}”; choose from {_quoted(known)}")


def same_name(one: str, other: str) -> bool:
    return _caseless(_single_spaced(one)) == _caseless(_single_spaced(other))


def start(name: str) -> None:
    with transaction() as db:
        db.execute("INSERT INTO collections (name) VALUES (?)", (_free_name(name, read_collections(db)),))


def rename(collection: int, name: str) -> None:
    with transaction() as db:
        known = {each.id: each for each in read_collections(db)}
        if collection not in known:
            raise InputError("that collection has been deleted")
        if name != known.pop(collection).name:
            name = _free_name(name, list(known.values()))
            db.execute("UPDATE collections SET name = ? WHERE id = ?", (name, collection))


def delete(collection: int) -> None:
    """Erase it with its drawings. Safe to repeat, since an id is never used again."""
    with transaction() as db:
        newest, *older = read_collections(db)
        db.execute("DELETE FROM drawings WHERE collection = ?", (collection,))
        db.execute("DELETE FROM collections WHERE id = ?", (collection,))
        if collection != newest.id:
            return
        if older:  # today's drawings must not flow into an earlier class's collection unasked
            db.execute("UPDATE collections SET paused = 1 WHERE id = ?", (older[0].id,))
        else:
            db.execute("INSERT INTO collections (name, paused) VALUES (?, ?)", (FIRST_NAME, newest.paused))


def set_paused(collection: int, paused: bool) -> None:
    with transaction() as db:
        db.execute("UPDATE collections SET paused = ? WHERE id = ?", (paused, collection))


def _free_name(name: str, others: list[Collection]) -> str:
    name = _composed(_single_spaced(name))
    if not 0 < len(name) <= MAX_NAME or "\0" in name:
        raise InputError(f"a name needs 1 to {MAX_NAME} characters")
    for other in others:
        if same_name(other.name, name):
            raise InputError(f"the name “{other.name}” is taken; choose another")
    return name


def _single_spaced(name: str) -> str:
    return " ".join(name.split())


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def _caseless(name: str) -> str:
    """Unicode's canonical caseless form. SQLite's NOCASE folds ASCII only."""
    return _composed(unicodedata.normalize("NFD", name).casefold())


def _quoted(found: list[Collection]) -> str:
    return ", ".join(f"“{each.name}”" for each in found)
