"""Drawings that people contribute, in SQLite. Nothing here says who drew what, or when."""

import secrets
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import orjson

from digitlab.arrays import Strokes
from digitlab.errors import InputError
from digitlab.ink.sample import Sample
from digitlab.ink.strokes import check_strokes
from digitlab.places import home

FORMAT = 1
MAX_DRAWINGS = 100_000
MAX_NAME = 60
FIRST_NAME = "First collection"
SCHEMA = (
    """CREATE TABLE collections (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL UNIQUE COLLATE NOCASE,
        paused INTEGER NOT NULL DEFAULT 0,
        revision INTEGER NOT NULL DEFAULT 0  -- rises with every change to its drawings
    )""",
    """CREATE TABLE drawings (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        collection INTEGER NOT NULL REFERENCES collections,
        label INTEGER NOT NULL CHECK (label BETWEEN 0 AND 9),
        held INTEGER NOT NULL,  -- off the wall until the presenter lets it through
        receipt TEXT NOT NULL UNIQUE,  -- whoever has this may take the drawing back
        strokes BLOB NOT NULL  -- JSON
    )""",
    "CREATE INDEX by_collection ON drawings (collection, held, label)",
    *(
        f"""CREATE TRIGGER after_{change} AFTER {change} ON drawings BEGIN
            UPDATE collections SET revision = revision + 1 WHERE id = {row}.collection;
        END"""
        for change, row in (("insert", "new"), ("update", "new"), ("delete", "old"))
    ),
    f"INSERT INTO collections (name) VALUES ('{FIRST_NAME}')",
    f"PRAGMA user_version = {FORMAT}",
)

_writing = threading.Lock()  # threads queue here, which is fairer than SQLite's retrying


class Collection(NamedTuple):
    id: int
    name: str
    paused: bool
    revision: int


def database() -> Path:
    return home() / "collections.sqlite"


def collections() -> list[Collection]:
    """Newest first. New drawings go to the newest."""
    with _connect() as db:
        return [
            Collection(*row)
            for row in db.execute("SELECT id, name, paused, revision FROM collections ORDER BY id DESC")
        ]


def start(name: str) -> None:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME or "\0" in name:
        raise InputError(f"a name needs 1 to {MAX_NAME} characters")
    with _transaction() as db:
        if not db.execute("INSERT OR IGNORE INTO collections (name) VALUES (?)", (name,)).rowcount:
            raise InputError(f"the name “{name}” is taken; choose another")


def set_paused(collection: int, paused: bool) -> None:
    with _transaction() as db:
        db.execute("UPDATE collections SET paused = ? WHERE id = ?", (paused, collection))


def add(strokes: Strokes, label: int, held: bool) -> str:
    """Store a drawing for good, then return its receipt."""
    receipt = secrets.token_urlsafe(16)
    with _transaction() as db:
        collection, paused = db.execute("SELECT id, paused FROM collections ORDER BY id DESC").fetchone()
        if paused:
            raise InputError("collecting is paused")
        if (
            db.execute("SELECT count(*) FROM drawings WHERE collection = ?", (collection,)).fetchone()[0]
            >= MAX_DRAWINGS
        ):
            raise InputError(f"this collection is full, at {MAX_DRAWINGS:,} drawings")
        db.execute(
            "INSERT INTO drawings (collection, label, held, receipt, strokes) VALUES (?, ?, ?, ?, ?)",
            (collection, label, held, receipt, orjson.dumps([stroke.tolist() for stroke in strokes])),
        )
    return receipt


def take_back(receipt: str) -> bool:
    with _transaction() as db:
        return db.execute("DELETE FROM drawings WHERE receipt = ?", (receipt,)).rowcount > 0


def accept(drawing: int, label: int) -> None:
    """Give a drawing this label, and let it through if it was held."""
    with _transaction() as db:
        db.execute("UPDATE drawings SET label = ?, held = 0 WHERE id = ?", (label, drawing))


def remove(drawing: int) -> None:
    with _transaction() as db:
        db.execute("DELETE FROM drawings WHERE id = ?", (drawing,))


def listing(collection: int, held: bool = False) -> list[tuple[int, int]]:
    """Each drawing's id and label, oldest first."""
    with _connect() as db:
        query = "SELECT id, label FROM drawings WHERE collection = ? AND held = ? ORDER BY id"
        return db.execute(query, (collection, held)).fetchall()


def label_counts() -> list[int]:
    """How many of each digit the newest collection has."""
    with _connect() as db:
        query = """SELECT label, count(*) FROM drawings
            WHERE collection = (SELECT max(id) FROM collections) AND held = 0 GROUP BY label"""
        counts = dict(db.execute(query))
    return [counts.get(digit, 0) for digit in range(10)]


def drawings(ids: Sequence[int]) -> Iterator[tuple[int, Sample]]:
    """Those of these drawings that still exist."""
    with _connect() as db:
        for drawing in ids:
            for label, strokes in db.execute(
                "SELECT label, strokes FROM drawings WHERE id = ?", (drawing,)
            ).fetchall():
                yield (
                    drawing,
                    Sample(
                        check_strokes(orjson.loads(strokes)), label=str(label), source=f"drawing {drawing}"
                    ),
                )


def samples_of(name: str) -> Iterator[Sample]:
    known = collections()
    found = next((each for each in known if each.name.casefold() == name.strip().casefold()), None)
    if found is None:
        raise InputError(
            f"there is no collection “{name}”; choose from {', '.join(each.name for each in known)}"
        )
    ids = [drawing for drawing, _ in listing(found.id)]
    if not ids:
        raise InputError(f"the collection “{found.name}” is empty")
    return (sample for _, sample in drawings(ids))


def export(collection: Collection) -> bytes:
    """A drawings file. Held drawings are left out, as they are everywhere."""
    with _connect() as db:
        query = "SELECT label, strokes FROM drawings WHERE collection = ? AND held = 0 ORDER BY id"
        return b"".join(
            orjson.dumps(
                {"label": str(label), "collection": collection.name, "strokes": orjson.Fragment(strokes)}
            )
            + b"\n"
            for label, strokes in db.execute(query, (collection.id,))
        )


@contextmanager
def _connect() -> Iterator[sqlite3.Connection]:
    try:
        home().mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(database(), timeout=30, isolation_level=None)) as db:
            db.execute("PRAGMA synchronous = FULL")  # a commit has reached the disk
            db.execute("PRAGMA secure_delete = ON")  # what is taken back is gone
            if _version(db) == 0:
                db.execute("BEGIN IMMEDIATE")
                for statement in SCHEMA if _version(db) == 0 else ():  # another process may have been first
                    db.execute(statement)
                db.execute("COMMIT")
            if _version(db) > FORMAT:
                raise InputError("the collections were saved by a newer DigitLab")
            yield db
    except (sqlite3.Error, OSError) as error:
        raise InputError(f"the collections cannot be used: {error}") from error


@contextmanager
def _transaction() -> Iterator[sqlite3.Connection]:
    with _writing, _connect() as db:
        db.execute("BEGIN IMMEDIATE")
        yield db
        db.execute("COMMIT")  # on an error, closing rolls back


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])
