"""Heavy results by key: each is computed once, on a few workers, however many people ask."""

import contextlib
import sys
import threading
from collections.abc import Callable, Hashable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from cachetools import LRUCache

from digitlab.errors import InputError
from digitlab.models import store
from digitlab.models.model import Model
from digitlab.web.server import disk_cache
from digitlab.web.server.priority import Priority

WORKERS = 2  # so that one long job does not hold up the short ones
MOST_BYTES = 64_000_000

type Key = tuple[Hashable, ...]


def _shared_future() -> Future[Any]:
    future: Future[Any] = Future()
    future.set_running_or_notify_cancel()  # so that no one who leaves can cancel it for the others
    return future


@dataclass
class _Job:
    key: Key
    compute: Callable[[], Any]
    on_disk: bool
    future: Future[Any] = field(default_factory=_shared_future)
    claim: threading.Lock = field(default_factory=threading.Lock)  # taken for good by whoever runs it


class Results:
    """A key is a name and whatever the result depends on. A model in it stands for its fingerprint.

    Everybody gets the same object, so nobody may change it. A result on disk is a dict of arrays,
    and outlives the code that made it: give it a new name when its meaning changes.
    """

    def __init__(self, priority: Priority, most_bytes: int = MOST_BYTES) -> None:
        self._priority = priority
        self._finished: LRUCache[Key, Any] = LRUCache(most_bytes, size_of)
        self._pending: dict[Key, _Job] = {}
        self._lock = threading.Lock()
        self._is_closed = False
        self._this_thread = threading.local()
        self._workers = ThreadPoolExecutor(WORKERS, "results", self._start_worker)

    def get[Result](self, key: Key, compute: Callable[[], Result], on_disk: bool = False) -> Result:
        future = self.submit(key, compute, on_disk)
        if future.done():
            return future.result()
        with self._priority.waiting():
            return future.result()

    def submit[Result](
        self, key: Key, compute: Callable[[], Result], on_disk: bool = False
    ) -> Future[Result]:
        """Like `get`, but without waiting."""
        key = tuple(store.fingerprint(part) if isinstance(part, Model) else part for part in key)
        with self._lock:
            if key in self._finished:
                return _future_of(self._finished[key])
            is_new = key not in self._pending
            job = self._pending.setdefault(key, _Job(key, compute, on_disk))

        if is_new and on_disk and (stored := disk_cache.read(key)) is not None:
            self._run(replace(job, compute=lambda: stored, on_disk=False))
        elif hasattr(self._this_thread, "is_worker"):
            self._run(job)  # workers that waited for queued jobs could wait for ever
        elif is_new:
            self._workers.submit(self._run_when_quiet, job)
        return job.future

    def close(self) -> None:
        """Work that has not begun fails at once, so that no page waits for it while the server stops."""
        self._is_closed = True

    def _start_worker(self) -> None:
        self._this_thread.is_worker = True

    def _run_when_quiet(self, job: _Job) -> None:
        self._priority.give_way()
        self._run(job)

    def _run(self, job: _Job) -> None:
        if not job.claim.acquire(blocking=False):
            return
        try:
            if self._is_closed:
                raise InputError("DigitLab is stopping.")
            result = job.compute()
            if job.on_disk:
                disk_cache.write(job.key, result)
        except Exception as error:  # everybody who waits gets it, and the next to ask tries again
            with self._lock:
                del self._pending[job.key]
            job.future.set_exception(error)
            return
        with self._lock, contextlib.suppress(ValueError):  # it is larger than the whole cache
            del self._pending[job.key]
            self._finished[job.key] = result
        job.future.set_result(result)


def _future_of[Result](result: Result) -> Future[Result]:
    future: Future[Result] = Future()
    future.set_result(result)
    return future


def size_of(value: object) -> int:
    """Roughly how many bytes it holds."""
    if isinstance(value, np.ndarray):
        return max(value.nbytes, sys.getsizeof(value))
    if isinstance(value, Mapping):
        return sys.getsizeof(value) + sum(map(size_of, value.values()))
    if isinstance(value, list | tuple):
        return sys.getsizeof(value) + sum(map(size_of, value))
    return size_of(vars(value)) if hasattr(value, "__dict__") else sys.getsizeof(value)
