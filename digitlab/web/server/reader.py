"""One worker that reads for everyone. Drawings that wait together are read together."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from digitlab.data.grids import from_hex
from digitlab.ink.sample import Sample
from digitlab.ink.strokes import check_strokes
from digitlab.reading.readings import Reading, board_models, choose_models, read_samples

MOST_AT_ONCE = 48


class Question(NamedTuple):
    sample: Sample
    for_board: bool  # only the models on the board, and with their input pictures
    answer: asyncio.Future[Reading]


class Reader:
    def __init__(self) -> None:
        self._waiting: asyncio.Queue[Question] = asyncio.Queue()

    async def read(self, sample: Sample, for_board: bool = False) -> Reading:
        question = Question(sample, for_board, asyncio.get_running_loop().create_future())
        self._waiting.put_nowait(question)
        return await question.answer

    async def run(self) -> None:
        loop = asyncio.get_running_loop()
        with ThreadPoolExecutor(1, "reader") as thread:
            while True:
                batch = [await self._waiting.get()]
                batch += [
                    self._waiting.get_nowait() for _ in range(min(self._waiting.qsize(), MOST_AT_ONCE - 1))
                ]
                for for_board in {question.for_board for question in batch}:
                    group = [question for question in batch if question.for_board == for_board]
                    results = await loop.run_in_executor(
                        thread, _read, [each.sample for each in group], for_board
                    )
                    for question, result in zip(group, results, strict=True):
                        if question.answer.cancelled():
                            continue
                        if isinstance(result, Exception):
                            question.answer.set_exception(result)
                        else:
                            question.answer.set_result(result)


def _read(samples: list[Sample], for_board: bool) -> list[Reading | Exception]:
    try:
        return [
            *read_samples(samples, board_models() if for_board else choose_models(), with_inputs=for_board)
        ]
    except Exception as error:  # one person's fault must not reach the others in the batch
        return [error] if len(samples) == 1 else [_read([sample], for_board)[0] for sample in samples]


def sample_from(message: dict[str, Any]) -> Sample:
    """A drawing, or a data-set picture as `pixels`."""
    if "pixels" not in message or "strokes" in message:
        return Sample(check_strokes(message.get("strokes")), traced=message.get("traced") is True)
    return Sample(grid=from_hex(message["pixels"]))
