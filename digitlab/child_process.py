"""Work done in a process that can be killed. Requests go in and events come out, a JSON line each."""

import contextlib
import importlib
import os
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO, Any

import orjson
import psutil

from digitlab.errors import InputError, TooLargeError

CHECK_SECONDS = 0.02
LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10)

type Message = dict[str, Any]
type Send = Callable[[Message], None]


class StoppedError(Exception):
    """The user has asked for the work to stop."""


class ChildProcess:
    """Runs a module that calls `serve`. It starts when first needed, and again after it has ended."""

    def __init__(self, module: str) -> None:
        self.module = module
        self.process: psutil.Popen | None = None
        self._lines: queue.Queue[bytes] = queue.Queue()
        self._lock = threading.Lock()

    def start(self) -> psutil.Popen:
        with self._lock:
            if self.process is None or self.process.poll() is not None:
                # It must find this very copy of the package, installed or not.
                paths = [str(Path(__file__).parents[1]), os.environ.get("PYTHONPATH", "")]
                self.process = psutil.Popen(
                    [sys.executable, "-P", "-m", self.module],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, paths))},
                    # Ctrl+C is for the parent, on any system; the child follows its pipe.
                    start_new_session=True,
                    creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
                )
                with contextlib.suppress(psutil.Error):  # drawing comes first; its threads inherit this
                    self.process.nice(LOW_PRIORITY)
                self._lines = _lines_of(self.process.stdout, at_end=lambda lines: lines.put(b""))
            return self.process

    def run(
        self, request: Message, on_event: Send, check: Callable[[], None], is_done: Callable[[], bool]
    ) -> None:
        """Wait for one request. `check` is called meanwhile, and ends the process by raising.

        The work may be complete a moment before the process says so, which `is_done` can tell.
        """
        process = self.start()
        try:
            with contextlib.suppress(OSError):  # it has died, which the end of its events shows
                process.stdin.write(orjson.dumps(request) + b"\n")
                process.stdin.flush()
            while "error" not in (event := self._next_event(check)):
                on_event(event)
        except BaseException as error:
            self.kill()
            if isinstance(error, StoppedError | InputError) and is_done():
                return
            raise
        if event["error"]:
            raise (TooLargeError if event.get("too_large") else InputError)(event["error"])

    def kill(self) -> None:
        with self._lock:
            if self.process:
                with contextlib.suppress(psutil.Error):
                    self.process.kill()
                self.process.wait()
                with contextlib.suppress(OSError):
                    self.process.stdin.close()
                self.process = None

    def _next_event(self, check: Callable[[], None]) -> Message:
        while True:
            check()
            with contextlib.suppress(queue.Empty):
                line = self._lines.get(timeout=CHECK_SECONDS)
                if not line.endswith(b"\n"):
                    raise InputError("The process that was working on it ended unexpectedly.")
                return orjson.loads(line)


def serve(handle: Callable[[Message, Send], None], preload: Iterable[str] = ()) -> None:
    """The child's side. The last event for each request has an "error", which is null if all went well."""
    # The pipes are moved out of the libraries' way: they print, and on Windows loading one
    # can hang while a thread is reading standard input.
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    def send(event: Message) -> None:
        outgoing.write(orjson.dumps(event, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE))
        outgoing.flush()

    requests = _lines_of(incoming, at_end=lambda _: os._exit(0))  # the pipe closes however the parent ends
    for module in preload:
        if requests.empty():
            importlib.import_module(module)
    while True:
        try:
            handle(orjson.loads(requests.get()), send)
            send({"error": None})
        except InputError as error:
            send({"error": str(error), "too_large": isinstance(error, TooLargeError)})
        except MemoryError:
            send({"error": "The machine ran out of memory."})


def _lines_of(pipe: IO[bytes], at_end: Callable[[queue.Queue[bytes]], None]) -> queue.Queue[bytes]:
    lines: queue.Queue[bytes] = queue.Queue()

    def listen() -> None:
        with pipe:
            for line in pipe:
                lines.put(line)
        at_end(lines)

    threading.Thread(target=listen, daemon=True).start()
    return lines
