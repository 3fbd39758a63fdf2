"""Reading a collection's drawings."""

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum

import orjson

from digitlab.data.collections.managing import Collection, named
from digitlab.data.collections.storage import connect, unusable
from digitlab.errors import InputError
from digitlab.ink.sample import Sample
from digitlab.ink.strokes import check_strokes


class Status(Enum):
    """Where a drawing is, as an SQL condition. Only the presenter's review sees any but `SHOWN`."""

    SHOWN = "removed = 0 AND held = 0"
    HELD = "removed = 0 AND held = 1"
    REMOVED = "removed = 1"


def listing(collection: int, status: Status = Status.SHOWN) -> list[tuple[int, int]]:
    """Each drawing's id and label, oldest first."""
    with connect() as db:
        query = f"SELECT id, label FROM drawings WHERE collection = ? AND {status.value} ORDER BY id"
        return db.execute(query, (collection,)).fetchall()


def newest(collection: int, most: int) -> list[tuple[int, int]]:
    """The id and label of the last few that are shown, newest first."""
    with connect() as db:
        query = f"SELECT id, label FROM drawings WHERE collection = ? AND {Status.SHOWN.value}"
        return db.execute(f"{query} ORDER BY id DESC LIMIT ?", (collection, most)).fetchall()


def count(collection: int, status: Status) -> int:
    with connect() as db:
        query = f"SELECT count(*) FROM drawings WHERE collection = ? AND {status.value}"
        return int(db.execute(query, (collection,)).fetchone()[0])


def states(ids: Sequence[int]) -> dict[int, tuple[int, Status]]:
    """The label and status of those of these drawings that still exist."""
    with connect() as db:
        query = "SELECT id, label, held, removed FROM drawings WHERE id IN (SELECT value FROM json_each(?))"
        return {
            drawing: (label, Status.REMOVED if removed else Status.HELD if held else Status.SHOWN)
            for drawing, label, held, removed in db.execute(query, (orjson.dumps(ids).decode(),))
        }


def label_counts(collection: int) -> list[int]:
    with connect() as db:
        query = f"SELECT label, count(*) FROM drawings WHERE collection = ? AND {Status.SHOWN.value}"
        counts = dict(db.execute(f"{query} GROUP BY label", (collection,)))
    return [counts.get(digit, 0) for digit in range(10)]


def drawings(ids: Iterable[int]) -> Iterator[tuple[int, Sample]]:
    """Those of these drawings that still exist."""
    with connect() as db:
        for drawing in ids:
            # All of the result is fetched, or a slow consumer would hold a lock that writers wait for.
            query = "SELECT label, strokes, traced FROM drawings WHERE id = ?"
            for label, ink, traced in db.execute(query, (drawing,)).fetchall():
                try:
                    strokes = check_strokes(orjson.loads(ink))
                except ValueError:
                    raise unusable(f"drawing {drawing} is damaged") from None
                yield (
                    drawing,
                    Sample(strokes, label=str(label), source=f"drawing {drawing}", traced=bool(traced)),
                )


def samples_of(name: str) -> Iterator[Sample]:
    collection = named(name)
    ids = [drawing for drawing, _ in listing(collection.id)]
    if not ids:
        raise InputError(f"the collection “{collection.name}” is empty")
    return (sample for _, sample in drawings(ids))


def export(collection: Collection) -> bytes:
    """A drawings file of what the wall shows."""
    with connect() as db:
        query = f"SELECT label, strokes, traced FROM drawings WHERE collection = ? AND {Status.SHOWN.value}"
        rows = db.execute(f"{query} ORDER BY id", (collection.id,)).fetchall()
    lines = (
        {"label": str(label), "collection": collection.name, "strokes": orjson.Fragment(strokes)}
        | ({"traced": True} if traced else {})
        for label, strokes, traced in rows
    )
    return b"".join(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE) for line in lines)
