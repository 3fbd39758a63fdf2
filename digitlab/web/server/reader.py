"""Reading for everybody. Costly drawings and slow models have lanes of their own, so they delay no digit."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from digitlab.data.grids import from_hex
from digitlab.ink.sample import Sample
from digitlab.ink.strokes import check_strokes
from digitlab.models.model import Model
from digitlab.reading.readings import ModelSet, Reading, primary_of
from digitlab.web.server.lane import Lane
from digitlab.web.server.live_models import LiveModels
from digitlab.web.server.priority import Priority

# Costs are counted in ordinary digits, each of which takes about a millisecond in a batch.
STROKES_PER_DIGIT, POINTS_PER_DIGIT = 2, 500
QUICK_COST = 4
QUICK_BATCH, OTHER_BATCH = 48, 16


class Reader:
    def __init__(self, priority: Priority) -> None:
        @contextmanager
        def after_giving_way() -> Iterator[None]:
            priority.give_way()
            yield

        self._models = LiveModels()
        self._quick = Lane("reader", QUICK_BATCH, priority.live)
        self._costly_drawings = Lane("costly-drawings", OTHER_BATCH, after_giving_way)
        self._slow_models = Lane("slow-models", OTHER_BATCH, after_giving_way)

    async def read(self, sample: Sample, for_board: bool = False, wait_for_slow: bool = True) -> Reading:
        """`for_board` asks only the models on the board, and adds their input pictures.

        Slow models that are not waited for are listed under "pending".
        """
        found = await self._models.snapshot()
        everyone = list(found.models.values())
        asked, slow = found.on_board if for_board else everyone, self._models.slow(found)
        pending = [model.id for model in asked if model in slow]
        cost = _cost(sample)
        if pending and wait_for_slow:
            return await self._slow_models.read(
                sample, ModelSet(asked, primary_of(everyone)), for_board, cost
            )

        fast = ModelSet([model for model in asked if model not in slow], primary_of(everyone))
        reading = await self._lane_for(sample).read(sample, fast, for_board, cost)
        return reading | {"pending": pending} if pending and not sample.is_blank else reading

    async def read_within(self, seconds: float, sample: Sample) -> Reading:
        """The board's reading, without the slow models if they take longer than this."""
        reading = await self.read(sample, for_board=True, wait_for_slow=False)
        if "pending" not in reading:
            return reading
        try:
            return await asyncio.wait_for(self.read(sample, for_board=True), seconds)
        except TimeoutError:
            return reading

    async def call_about[Result](
        self, sample: Sample, model: Model, function: Callable[[], Result]
    ) -> Result:
        """Live work on this drawing with this model, in whichever lane they belong. Keep it short."""
        if model in self._models.slow(await self._models.snapshot()):
            return await self._slow_models.call(function)
        return await self._lane_for(sample).call(function)

    async def run(self) -> None:
        lanes = self._quick, self._costly_drawings, self._slow_models
        await asyncio.gather(self._models.keep_fresh(), *(lane.run() for lane in lanes))

    def _lane_for(self, sample: Sample) -> Lane:
        return self._quick if _cost(sample) <= QUICK_COST else self._costly_drawings


def _cost(sample: Sample) -> float:
    strokes = sample.drawn or []
    return max(1, len(strokes) / STROKES_PER_DIGIT, sum(map(len, strokes)) / POINTS_PER_DIGIT)


def sample_from(message: dict[str, Any]) -> Sample:
    """A drawing, or a data-set picture as `pixels`."""
    if "pixels" not in message or "strokes" in message:
        return Sample(check_strokes(message.get("strokes")), traced=message.get("traced") is True)
    return Sample(grid=from_hex(message["pixels"]))
