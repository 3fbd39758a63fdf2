"""What senders and the presenter do to drawings. Each change is one transaction, and safe to repeat."""

import secrets
import sqlite3
from typing import NamedTuple

import orjson

from digitlab.arrays import Strokes
from digitlab.data.collections.inputs import normalised, store_inputs
from digitlab.data.collections.managing import Collection, read_collections
from digitlab.data.collections.storage import transaction
from digitlab.errors import InputError
from digitlab.ink.sample import Sample

MAX_DRAWINGS = 100_000


class PausedError(InputError):
    def __init__(self) -> None:
        super().__init__("collecting is paused")


class Added(NamedTuple):
    key: str
    is_new: bool  # not a repeat or a correction
    held: bool
    removed: bool = False  # by the presenter, since it was first sent
    presenter_label: int | None = None  # if the presenter has saved one, which then stands
    closed: bool = False  # it is in a collection that has been closed since


def add(strokes: Strokes, label: int, held: bool, key: str | None = None, traced: bool = False) -> Added:
    """Store a drawing for good. A key stands for one row: used again, it corrects the label or the ink."""
    key = key or secrets.token_urlsafe()
    ink = orjson.dumps([stroke.tolist() for stroke in strokes])
    pixels = normalised(Sample(strokes, traced=traced))
    with transaction() as db:
        newest = read_collections(db)[0]
        query = "SELECT strokes, collection, label, sent_label, held, removed FROM drawings WHERE key = ?"
        earlier = db.execute(query, (key,)).fetchone()
        if earlier and earlier[0] == ink:
            _, collection, stored_label, sent_label, was_held, removed = earlier
            presenter_label = stored_label if stored_label != sent_label else None
            if presenter_label is None and label != sent_label:
                db.execute("UPDATE drawings SET label = ?, sent_label = ? WHERE key = ?", (label, label, key))
            return Added(
                key,
                is_new=False,
                held=bool(was_held),
                removed=bool(removed),
                presenter_label=presenter_label,
                closed=collection != newest.id,
            )
        _check_room(db, newest)
        # Other ink gets another id, so that whatever was computed for an id stays true.
        untouched = "collection = ? AND label = sent_label AND removed = 0"
        db.execute(f"DELETE FROM drawings WHERE key = ? AND {untouched}", (key, newest.id))
        # One that the presenter has closed, saved or removed stays, and only gives up its key.
        db.execute("UPDATE drawings SET key = ? WHERE key = ?", (secrets.token_urlsafe(), key))
        drawing = db.execute(
            """INSERT INTO drawings (collection, label, sent_label, held, key, strokes, traced)
                VALUES (?, ?, ?, ?, ?, ?, ?)""",
            (newest.id, label, label, held, key, ink, traced),
        ).lastrowid
        assert drawing is not None
        store_inputs(db, {drawing: pixels})
    return Added(key, is_new=not earlier, held=held)


def take_back(key: str) -> bool:
    """Erase a drawing, whatever the presenter has done with it. False if it was not there."""
    with transaction() as db:
        return db.execute("DELETE FROM drawings WHERE key = ?", (key,)).rowcount > 0


def accept(drawing: int, label: int) -> bool:
    """Give a drawing a label that its sender cannot change, and let it through. False if it has gone."""
    with transaction() as db:
        change = "UPDATE drawings SET label = ?, sent_label = NULL, held = 0 WHERE id = ? AND removed = 0"
        return db.execute(change, (label, drawing)).rowcount > 0


def remove(drawing: int) -> bool:
    """Hide a drawing from everything but the presenter's list of removed ones."""
    return _set_removed(drawing, True)


def restore(drawing: int) -> bool:
    """Undo `remove`. A drawing that was held is held again."""
    return _set_removed(drawing, False)


def erase_removed(drawings: list[int]) -> None:
    """Erase those of these drawings that are still removed."""
    with transaction() as db:
        db.executemany("DELETE FROM drawings WHERE id = ? AND removed = 1", [(each,) for each in drawings])


def _set_removed(drawing: int, removed: bool) -> bool:
    with transaction() as db:
        return db.execute("UPDATE drawings SET removed = ? WHERE id = ?", (removed, drawing)).rowcount > 0


def _check_room(db: sqlite3.Connection, newest: Collection) -> None:
    if newest.paused:
        raise PausedError
    query = "SELECT count(*) FROM drawings WHERE collection = ? AND removed = 0"
    if db.execute(query, (newest.id,)).fetchone()[0] >= MAX_DRAWINGS:
        raise InputError(f"this collection is full, at {MAX_DRAWINGS:,} drawings")
