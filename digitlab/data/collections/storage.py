"""The database file: its schema, its migrations, and commits that survive a power cut."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from digitlab.errors import InputError
from digitlab.places import home

FIRST_NAME = "First collection"
BUSY_SECONDS = 30

TO_FORMAT_1 = (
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
)
TO_FORMAT_2 = (
    # A format-1 model knows the collection that it learned from only by the name that it had then.
    "ALTER TABLE collections ADD COLUMN format_1_name TEXT",
    "UPDATE collections SET format_1_name = name",
    "ALTER TABLE drawings RENAME COLUMN receipt TO key",
    # The sender may correct the label only while this equals it, which the presenter's saving ends.
    "ALTER TABLE drawings ADD COLUMN sent_label INTEGER",
    "ALTER TABLE drawings ADD COLUMN removed INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE drawings ADD COLUMN traced INTEGER NOT NULL DEFAULT 0",  # from a picture, not a pen
    "DROP INDEX by_collection",
    "CREATE INDEX by_collection ON drawings (collection, removed, held, label)",
    """CREATE TABLE inputs (  -- here and not in the cache folder, so that a take-back erases them too
        drawing INTEGER PRIMARY KEY REFERENCES drawings ON DELETE CASCADE,
        version TEXT NOT NULL,  -- of the code that normalised it
        pixels BLOB NOT NULL  -- 28×28 bytes, then 8×8
    )""",
)
MIGRATIONS = (TO_FORMAT_1, TO_FORMAT_2)  # a new file goes through them all
FORMAT = len(MIGRATIONS)
SETTINGS = (
    "synchronous = EXTRA",  # FULL does not sync the journal's deletion, which is the commit
    "fullfsync = ON",  # on macOS a plain fsync stops at the drive's cache
    "secure_delete = ON",  # what is taken back is overwritten
    "foreign_keys = ON",
)

_writing = threading.Lock()  # threads queue here, which is fairer than SQLite's retrying


def database() -> Path:
    return home() / "collections.sqlite"


@contextmanager
def connect() -> Iterator[sqlite3.Connection]:
    try:
        home().mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(database(), timeout=BUSY_SECONDS, isolation_level=None)) as db:
            for setting in SETTINGS:
                db.execute(f"PRAGMA {setting}")
            if _format(db) != FORMAT:
                _migrate(db)
            yield db
    except (sqlite3.Error, OSError) as error:
        raise unusable(str(error)) from error


@contextmanager
def transaction() -> Iterator[sqlite3.Connection]:
    with _writing, connect() as db:
        db.execute("BEGIN IMMEDIATE")
        yield db
        db.execute("COMMIT")  # on an error, closing rolls back


def unusable(cause: str) -> InputError:
    return InputError(f"the collections in {database()} cannot be used: {cause}")


def _migrate(db: sqlite3.Connection) -> None:
    """All steps or none, so an interrupted upgrade leaves the old file whole."""
    db.execute("BEGIN IMMEDIATE")
    found = _format(db)  # again, since another process may have been first
    if found > FORMAT:
        raise unusable("a newer DigitLab saved them")
    for migration in MIGRATIONS[found:]:
        for statement in migration:
            db.execute(statement)
    db.execute(f"PRAGMA user_version = {FORMAT}")
    db.execute("COMMIT")


def _format(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])
