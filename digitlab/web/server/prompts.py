"""Which digit to ask for next, so that a room's collection stays balanced."""

import random
import threading
import time
from typing import NamedTuple

PATIENCE_SECONDS = 60


class Prompt(NamedTuple):
    digit: int
    asked_at: float
    after: str | None  # the key of the drawing whose reply carried it


class Prompts:
    """Open prompts count as drawings, or everyone would be asked for the same scarce digit."""

    def __init__(self) -> None:
        self._open: list[Prompt] = []
        self._lock = threading.Lock()

    def ask(self, label_counts: list[int], after: str | None, counted: bool) -> int:
        """The scarcest digit. A repeated send is given the same prompt as the first time."""
        counts, now = list(label_counts), time.monotonic()
        with self._lock:
            self._open = [prompt for prompt in self._open if now - prompt.asked_at < PATIENCE_SECONDS]
            for prompt in self._open:
                if after is not None and prompt.after == after:
                    return prompt.digit
                counts[prompt.digit] += 1
            digit = random.choice([digit for digit, count in enumerate(counts) if count == min(counts)])
            if counted:
                self._open.append(Prompt(digit, now, after))
        return digit

    def answered(self, digit: int) -> None:
        with self._lock:
            oldest = next((prompt for prompt in self._open if prompt.digit == digit), None)
            if oldest:
                self._open.remove(oldest)
