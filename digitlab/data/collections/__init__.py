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
    same_name,
    set_paused,
    start,
)
from digitlab.data.collections.queries import (
    Status,
    count,
    drawings,
    export,
    label_counts,
    listing,
    newest,
    samples_of,
    states,
)
from digitlab.data.collections.storage import database

__all__ = [
    "MAX_NAME",
    "Collection",
    "PausedError",
    "Status",
    "accept",
    "add",
    "collections",
    "count",
    "database",
    "delete",
    "drawings",
    "erase_removed",
    "export",
    "label_counts",
    "listing",
    "model_inputs",
    "named",
    "newest",
    "remove",
    "rename",
    "restore",
    "same_name",
    "samples_of",
    "set_paused",
    "start",
    "states",
    "take_back",
]  # fmt: skip
