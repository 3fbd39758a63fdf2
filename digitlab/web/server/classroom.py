"""What the server remembers about a class between requests. Its methods block, so call them in a thread."""

import threading
from collections import deque
from typing import Any

from digitlab.data import collections
from digitlab.errors import InputError
from digitlab.ink.sample import Sample
from digitlab.web.server.prompts import Prompts

REMEMBERED_TAKE_BACKS = 1000


class Classroom:
    def __init__(self) -> None:
        self._prompts = Prompts()
        # A send that timed out on the phone may still arrive after its own take-back.
        self._taken_back: deque[str] = deque(maxlen=REMEMBERED_TAKE_BACKS)
        self._lock = threading.Lock()

    def state(self) -> dict[str, Any]:
        return {"paused": collections.collections()[0].paused}

    def prompt(self, after: str | None = None) -> dict[str, Any]:
        newest = collections.collections()[0]
        # Phones may poll while collecting is paused, which must not pile up open prompts.
        digit = self._prompts.ask(collections.label_counts(newest.id), after, counted=not newest.paused)
        return {"digit": digit, "paused": newest.paused}

    def add(self, sample: Sample, label: int, held: bool, key: str | None, prompted: bool) -> dict[str, Any]:
        with self._lock:
            if key in self._taken_back:
                raise InputError("that drawing was taken back")
            try:
                added = collections.add(sample.drawn or [], label, held, key, sample.traced)
            except collections.PausedError:
                return {"stored": False, "paused": True}
        if prompted and added.is_new:
            self._prompts.answered(label)
        next_step = self.prompt(after=added.key) if prompted else self.state()
        review = {"held": added.held, "removed": added.removed, "presenterLabel": added.presenter_label}
        return {"stored": True, "key": added.key, "closed": added.closed} | review | next_step

    def take_back(self, key: str) -> bool:
        """False if there was nothing to take back. A repeat, after a lost reply, counts as done."""
        with self._lock:
            is_done = collections.take_back(key) or key in self._taken_back
            self._taken_back.append(key)
        return is_done
