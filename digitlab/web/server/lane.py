"""One thread that reads drawings. Those that wait together are read together, the cheap ones first."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass

from digitlab.ink.sample import Sample
from digitlab.reading.readings import ModelSet, Reading, read_samples

SECONDS_BEHIND_PER_COST = 0.01  # a costly drawing lets later ones pass, but only for so long
CALLS_AT_ONCE = 2  # one running and one ready, so that the thread never idles


@dataclass(eq=False)
class Question:
    sample: Sample
    models: ModelSet
    with_inputs: bool
    cost: float  # in ordinary digits
    due: float
    answer: asyncio.Future[Reading]


class Lane:
    def __init__(
        self, name: str, batch_cost: float, around: Callable[[], AbstractContextManager[None]]
    ) -> None:
        """A batch costs at most `batch_cost`, unless it is one drawing. Each runs inside `around()`."""
        self._batch_cost, self._around = batch_cost, around
        self._thread = ThreadPoolExecutor(1, name)
        self._waiting: list[Question] = []
        self._has_work = asyncio.Event()
        self._calls = asyncio.Semaphore(CALLS_AT_ONCE)

    async def read(self, sample: Sample, models: ModelSet, with_inputs: bool, cost: float) -> Reading:
        due = time.monotonic() + cost * SECONDS_BEHIND_PER_COST
        answer: asyncio.Future[Reading] = asyncio.get_running_loop().create_future()
        self._waiting.append(Question(sample, models, with_inputs, cost, due, answer))
        self._has_work.set()
        return await answer

    async def call[Result](self, function: Callable[[], Result]) -> Result:
        """Other work. It queues outside the thread, so that a batch never waits behind a room's worth."""
        async with self._calls:
            return await self._on_thread(function)

    async def run(self) -> None:
        try:
            while await self._has_work.wait():
                self._has_work.clear()
                while batch := self._next_batch():
                    await self._answer(batch)
        finally:
            self._thread.shutdown(wait=False, cancel_futures=True)

    async def _on_thread[Result](self, function: Callable[[], Result]) -> Result:
        def work() -> Result:
            with self._around():
                return function()

        return await asyncio.get_running_loop().run_in_executor(self._thread, work)

    def _next_batch(self) -> list[Question]:
        """The most urgent question, and as many as fit of those that ask the same models."""
        wanted = [question for question in self._waiting if not question.answer.cancelled()]
        batch: list[Question] = []
        self._waiting, cost = [], 0.0
        for question in sorted(wanted, key=lambda question: question.due):
            if not batch or (cost + question.cost <= self._batch_cost and _alike(question, batch[0])):
                batch.append(question)
                cost += question.cost
            else:
                self._waiting.append(question)
        return batch

    async def _answer(self, batch: list[Question]) -> None:
        results = await self._on_thread(lambda: _read(batch))
        for question, result in zip(batch, results, strict=True):
            if question.answer.cancelled():
                continue
            if isinstance(result, Exception):
                question.answer.set_exception(result)
            else:
                question.answer.set_result(result)


def _alike(one: Question, other: Question) -> bool:
    return (one.models, one.with_inputs) == (other.models, other.with_inputs)


def _read(batch: list[Question]) -> list[Reading | Exception]:
    first = batch[0]
    try:
        return [*read_samples([question.sample for question in batch], first.models, first.with_inputs)]
    except Exception as error:  # one person's fault must not reach the others in the batch
        return [error] if len(batch) == 1 else [_read([question])[0] for question in batch]
