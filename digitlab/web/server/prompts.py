"""Which digit to ask for next, so that a room's collection stays balanced."""

import random
import threading
import time

from digitlab.data import collections

PATIENCE_SECONDS = 60

_asked: list[tuple[float, int]] = []  # counted too, or everyone would be asked for the same scarce digit
_lock = threading.Lock()


def next_prompt() -> dict[str, int]:
    counts, now = collections.label_counts(), time.monotonic()
    with _lock:
        _asked[:] = [(when, digit) for when, digit in _asked if now - when < PATIENCE_SECONDS]
        for _, digit in _asked:
            counts[digit] += 1
        choice = random.choice([digit for digit, count in enumerate(counts) if count == min(counts)])
        _asked.append((now, choice))
    return {"digit": choice, "paused": collections.collections()[0].paused}


def answered(digit: int) -> None:
    with _lock:
        for oldest in [entry for entry in _asked if entry[1] == digit][:1]:
            _asked.remove(oldest)
