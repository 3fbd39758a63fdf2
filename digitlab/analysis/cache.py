"""Slow results, computed once and kept on disk. Those of the shipped models ship too."""

import contextlib
from collections.abc import Callable
from functools import lru_cache

from digitlab.arrays import Array
from digitlab.errors import InputError
from digitlab.models import store
from digitlab.models.model import Model
from digitlab.models.npz import pack, unpack
from digitlab.places import ARTIFACTS, home, write_whole

SHIPPED_CACHE = ARTIFACTS / "cache"
Arrays = dict[str, Array]


def remembered(compute: Callable[[Model], Arrays]) -> Callable[[Model], Arrays]:
    """Results are filed under the weights and the function's name: rename it when its meaning changes."""

    @lru_cache(128)
    def recall(model: Model) -> Arrays:
        name = f"{compute.__name__}-{store.fingerprint(model)}.npz"
        return on_disk(name, lambda: compute(model))

    return recall


def on_disk(name: str, compute: Callable[[], Arrays]) -> Arrays:
    for folder in (SHIPPED_CACHE, home() / "cache"):
        with contextlib.suppress(InputError):
            return unpack(folder / name)
    arrays = compute()
    with contextlib.suppress(OSError):  # a full disk only makes the next visit slow
        write_whole(home() / "cache" / name, pack(arrays, compress=True))
    return arrays
