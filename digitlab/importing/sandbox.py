"""A model file is untrusted, so it is opened, tried and saved by a process that can be killed."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import psutil
from threadpoolctl import threadpool_limits

from digitlab.child_process import ChildProcess, Message, Send, serve
from digitlab.errors import TooLargeError
from digitlab.importing import formats, limits
from digitlab.importing.importer import Destination, import_file
from digitlab.importing.options import Options

BUSY_MACHINE = 10  # the limits are of processor time; one that only waits is given this many times as long


class Sandbox(ChildProcess):
    """One process serves many files, since TensorFlow takes seconds to load."""

    def __init__(self) -> None:
        super().__init__("digitlab.importing.sandbox")

    def import_file(
        self, path: Path, destination: Destination, options: Options, check: Callable[[], None]
    ) -> None:
        formats.identify(path)  # most refusals need no process
        path = path.absolute()
        watchdog = _Watchdog(self.start())
        folder, name, group = destination
        request = {"path": str(path), "folder": str(folder), "name": name, "group": group, **asdict(options)}

        def check_all() -> None:
            check()
            watchdog.check()

        try:
            self.run(request, lambda _: watchdog.allow(limits.MAX_SECONDS_TO_SCORE), check_all, folder.exists)
        finally:
            if watchdog.memory > limits.MAX_MEMORY / 2:  # what it has kept must not count against the next
                self.kill()


class _Watchdog:
    def __init__(self, process: psutil.Popen) -> None:
        self.process = process
        self.memory = 0
        self.allow(limits.MAX_SECONDS_TO_OPEN)

    def allow(self, seconds: float) -> None:
        self.seconds, self.started, self.used_before = seconds, time.monotonic(), self._used()

    def check(self) -> None:
        with suppress(psutil.Error):  # it has ended, which its pipe shows
            self.memory = self.process.memory_info().rss
        if self.memory > limits.MAX_MEMORY:
            raise TooLargeError(f"it needs more than the limit of {limits.MAX_MEMORY / 1e9:g} GB of memory")
        waited = time.monotonic() - self.started
        if max(self._used() - self.used_before, waited / BUSY_MACHINE) > self.seconds:
            raise TooLargeError(f"it takes longer than the limit of {self.seconds:g} seconds")

    def _used(self) -> float:
        try:
            return sum(self.process.cpu_times()[:2])
        except psutil.Error:
            return 0


def _handle(request: Message, send: Send) -> None:
    path = Path(request.pop("path"))
    destination = Destination(Path(request.pop("folder")), request.pop("name"), request.pop("group"))
    import_file(path, destination, Options(**request), lambda: send({"opened": True}))


if __name__ == "__main__":
    threadpool_limits(1, "blas")  # on a busy machine, threads that wait for each other use up the time limit
    serve(_handle)
