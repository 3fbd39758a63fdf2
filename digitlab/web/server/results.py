"""Heavy results by key: each is computed once, on a few workers, however many people ask."""

import contextlib
import sys
import threading
from collections.abc import Callable, Hashable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
from cachetools import LRUCache

from digitlab.errors import InputError
from digitlab.models import store
from digitlab.models.model import Model
from digitlab.web.server import disk_cache
from digitlab.web.server.priority import Priority

WORKERS = 2  # so that one long job does not hold up the short ones
MOST_BYTES = 64_000_000

Key = tuple[Hashable, ...]
Result = TypeVar("Result")


class Results:
    """A key is a name and whatever the result depends on. A model in it stands for its fingerprint.

    Everybody gets the same object, so nobody may change it. A result on disk is a dict of arrays,
    and outlives the code that made it: give it a new name when its meaning changes.
    """

    def __init__(self, priority: Priority, most_bytes: int = MOST_BYTES) -> None:
        self._priority = priority
        self._finished: LRUCache[Key, Any] = LRUCache(most_bytes, size_of)
        self._pending: dict[Key, Future[Any]] = {}
        self._lock = threading.Lock()
        self._is_closed = False
        self._this_thread = threading.local()
        self._workers = ThreadPoolExecutor(WORKERS, "results", self._start_worker)

    def get(self, key: Key, compute: Callable[[], Result], on_disk: bool = False) -> Result:
        future = self.submit(key, compute, on_disk)
        if future.done():
            return future.result()
        with self._priority.waiting():
            return future.result()

    def submit(self, key: Key, compute: Callable[[], Result], on_disk: bool = False) -> Future[Result]:
        """Like `get`, but without waiting."""
        key = tuple(store.fingerprint(part) if isinstance(part, Model) else part for part in key)
        is_worker = hasattr(self._this_thread, "is_worker")
        future: Future[Any] = Future()
        with self._lock:
            if key in self._finished:
                future.set_result(self._finished[key])
                return future
            if key in self._pending and not is_worker:
                return self._pending[key]
            future.set_running_or_notify_cancel()  # it is shared, so no one who leaves may cancel it
            self._pending.setdefault(key, future)

        if on_disk and (stored := disk_cache.read(key)) is not None:
            self._run(key, lambda: stored, future, False)
        elif is_worker:  # workers that waited for each other could wait for ever
            self._run(key, compute, future, on_disk)
        else:
            self._workers.submit(self._run_when_quiet, key, compute, future, on_disk)
        return future

    def close(self) -> None:
        """Work that has not begun fails at once, so that no page waits for it while the server stops."""
        self._is_closed = True

    def _start_worker(self) -> None:
        self._this_thread.is_worker = True

    def _run_when_quiet(self, *work: Any) -> None:
        self._priority.give_way()
        self._run(*work)

    def _run(self, key: Key, compute: Callable[[], Any], future: Future[Any], on_disk: bool) -> None:
        try:
            if self._is_closed:
                raise InputError("DigitLab is stopping.")
            result = compute()
            if on_disk:
                disk_cache.write(key, result)
        except Exception as error:  # everybody who waits gets it, and the next to ask tries again
            with self._lock:
                self._pending.pop(key, None)
            future.set_exception(error)
            return
        with self._lock, contextlib.suppress(ValueError):  # it is larger than the whole cache
            self._pending.pop(key, None)
            self._finished[key] = result
        future.set_result(result)


def size_of(value: object) -> int:
    """Roughly how many bytes it holds."""
    if isinstance(value, np.ndarray):
        return max(value.nbytes, sys.getsizeof(value))
    if isinstance(value, Mapping):
        return sys.getsizeof(value) + sum(map(size_of, value.values()))
    if isinstance(value, list | tuple):
        return sys.getsizeof(value) + sum(map(size_of, value))
    return size_of(vars(value)) if hasattr(value, "__dict__") else sys.getsizeof(value)
