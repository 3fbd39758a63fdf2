"""The visitors' own networks: who has a place, and each one's share of the time."""

import asyncio
import math
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, NamedTuple

from cachetools import TTLCache

if TYPE_CHECKING:
    from digitlab.training.interactive.run import Design, Run

MOST_VISITORS = 50
KEPT_MINUTES = 10  # in memory, so that a reload or a sleeping phone loses nothing
MOST_KEPT = 4 * MOST_VISITORS
# For one player at most, slow enough to watch; and for all together, leaving time for live answers.
STEPS_A_SECOND, ROOM_STEPS_A_SECOND = 350, 900
FRAMES_A_SECOND, ROOM_FRAMES_A_SECOND = 25, 360
LONGEST_TURN = 0.1  # seconds of play in one frame, or late frames would cost more and come later still


class Turn(NamedTuple):
    """What a player may do for one frame."""

    steps: int
    interval: float  # seconds until the next frame


class Learning:
    """For the event loop's thread only. A browser asks for each frame, so none is made for one that left."""

    def __init__(self) -> None:
        self.visitors: set[object] = set()
        self._runs: TTLCache[tuple[str, Design], Run] = TTLCache(MOST_KEPT, 60 * KEPT_MINUTES)
        self._players: TTLCache[object, float] = TTLCache(2 * MOST_VISITORS, ttl=1)  # when each last played
        self._trainer = ThreadPoolExecutor(1, "learning")
        self._writer = ThreadPoolExecutor(1, "learning-files")

    def admit(self, visitor: object, is_presenter: bool) -> bool:
        if is_presenter or len(self.visitors) < MOST_VISITORS:
            self.visitors.add(visitor)
        return visitor in self.visitors

    def leave(self, visitor: object) -> None:
        self.visitors.discard(visitor)
        asyncio.get_running_loop().call_later(60 * KEPT_MINUTES + 1, self._runs.expire)

    def find(self, key: str, design: Design) -> Run | None:
        return self._runs.get((key, design))

    def keep(self, key: str, run: Run) -> None:
        self._runs[key, run.design] = run

    def turn(self, visitor: object) -> Turn:
        now = time.monotonic()
        elapsed = min(now - self._players.get(visitor, now - 1 / FRAMES_A_SECOND), LONGEST_TURN)
        self._players[visitor] = now
        players = len(self._players)
        interval = max(1 / FRAMES_A_SECOND, players / ROOM_FRAMES_A_SECOND)
        return Turn(math.ceil(elapsed * min(STEPS_A_SECOND, ROOM_STEPS_A_SECOND / players)), interval)

    async def compute[Result](self, function: Callable[[], Result]) -> Result:
        """Every run is read and changed on this one thread."""
        return await asyncio.get_running_loop().run_in_executor(self._trainer, function)

    async def write[Result](self, function: Callable[[], Result]) -> Result:
        """Scoring and packing a model takes as long as a hundred frames, so it has a thread of its own."""
        return await asyncio.get_running_loop().run_in_executor(self._writer, function)

    def close(self) -> None:
        for thread in (self._trainer, self._writer):
            thread.shutdown(wait=False, cancel_futures=True)
