"""Live answers first. Python runs one thread at a time, so the others have to step aside."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

SWITCH_SECONDS = 0.0002  # how long a thread waits for Python's lock; by default 5 ms, at each NumPy call
LONGEST_PAUSE = 0.05  # a full room is never quiet, and the other work must still get done
LONGEST_TURN = 0.5


class Priority:
    def __init__(self) -> None:
        self._quiet = threading.Event()
        self._quiet.set()
        self._next_in_line = threading.Lock()
        self._turn_over = threading.Event()
        self._turn_over.set()
        self._this_thread = threading.local()

    @contextmanager
    def live(self) -> Iterator[None]:
        """Round work that somebody's pen is waiting for."""
        self._quiet.clear()
        try:
            yield
        finally:
            self._quiet.set()

    def give_way(self) -> None:
        """Call this between the steps of long work. It pauses while live answers are being computed."""
        self._quiet.wait(LONGEST_PAUSE)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Round a page's script. Thirty at once would end no sooner, and crowd out the live answers."""
        if self._has_turn:
            yield
            return
        self._take_turn()
        try:
            yield
        finally:
            self._end_turn()

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """Round a wait, during which another page may run."""
        if not self._has_turn:
            yield
            return
        self._end_turn()
        try:
            yield
        finally:
            self._take_turn()

    @property
    def _has_turn(self) -> bool:
        return getattr(self._this_thread, "turn_over", None) is not None

    def _take_turn(self) -> None:
        with self._next_in_line:
            self._turn_over.wait(LONGEST_TURN)  # a page that takes longer goes on beside the next
            self.give_way()
            self._turn_over = self._this_thread.turn_over = threading.Event()

    def _end_turn(self) -> None:
        self._this_thread.turn_over.set()
        self._this_thread.turn_over = None
