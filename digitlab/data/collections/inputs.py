"""Each drawing as the models get it. Normalising is slow, so the result is stored beside the strokes."""

import contextlib
import hashlib
import sqlite3
from collections.abc import Sequence
from functools import cache
from itertools import batched
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import orjson

from digitlab import ink
from digitlab.arrays import Array, Images
from digitlab.data.collections.queries import drawings
from digitlab.data.collections.storage import connect, transaction
from digitlab.errors import InputError
from digitlab.ink.sample import Sample

LARGE_PIXELS, SMALL_PIXELS = 28 * 28, 8 * 8
ROW_BYTES = LARGE_PIXELS + SMALL_PIXELS
STORED_AT_ONCE = 1000  # senders wait while they are written


class Inputs(NamedTuple):
    ids: Array
    images: dict[int, Images]  # by side


def model_inputs(ids: Sequence[int]) -> Inputs:
    """For those of these drawings that still exist, in the same order."""
    with connect() as db:
        query = """SELECT drawing, pixels FROM inputs
            WHERE drawing IN (SELECT value FROM json_each(?)) AND version = ? AND length(pixels) = ?"""
        pixels = dict(db.execute(query, (orjson.dumps(ids).decode(), normalisation_version(), ROW_BYTES)))
    missing = [drawing for drawing in ids if drawing not in pixels]
    for batch in batched(missing, STORED_AT_ONCE, strict=False):
        computed = {drawing: normalised(sample) for drawing, sample in drawings(batch)}
        pixels |= computed
        # A full disk only makes the next start slow.
        with contextlib.suppress(InputError), transaction() as db:
            store_inputs(db, computed)
    found = [drawing for drawing in ids if drawing in pixels]
    rows = np.frombuffer(b"".join(pixels[drawing] for drawing in found), np.uint8).reshape(-1, ROW_BYTES)
    images = {28: rows[:, :LARGE_PIXELS].reshape(-1, 28, 28), 8: rows[:, LARGE_PIXELS:].reshape(-1, 8, 8)}
    return Inputs(np.array(found, np.int64), images)


def normalised(sample: Sample) -> bytes:
    return sample.input(28).tobytes() + sample.input(8).tobytes()


def store_inputs(db: sqlite3.Connection, pixels: dict[int, bytes]) -> None:
    """Skips any drawing that was taken back while it was being normalised."""
    db.executemany(
        "INSERT OR REPLACE INTO inputs SELECT id, ?, ? FROM drawings WHERE id = ?",
        [(normalisation_version(), row, drawing) for drawing, row in pixels.items()],
    )


@cache
def normalisation_version() -> str:
    """A digest of the code that normalises, so that nobody has to remember to raise a number."""
    digest = hashlib.blake2s(cv2.__version__.encode(), digest_size=6)
    for source in sorted(Path(ink.__file__).parent.rglob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()
