"""Drawings that people contribute, in SQLite. Nothing here says who drew what, or when."""

from digitlab.data.collections.changes import (
    PausedError,
    accept,
    add,
    erase_removed,
    remove,
    restore,
    take_back,
)
from digitlab.data.collections.inputs import model_inputs
from digitlab.data.collections.managing import (
    MAX_NAME,
    Collection,
    collections,
    delete,
    named,
    rename,
    set_paused,
    start,
)
from digitlab.data.collections.queries import Status, drawings, export, label_counts, listing, samples_of
from digitlab.data.collections.storage import database

__all__ = [
    "MAX_NAME", "Collection", "PausedError", "Status", "accept", "add", "collections", "database", "delete",
    "drawings", "erase_removed", "export", "label_counts", "listing", "model_inputs", "named", "remove",
    "rename", "restore", "samples_of", "set_paused", "start", "take_back",
]  # fmt: skip
