"""The room's figures that depend on the server: everybody opens one page, while a few go on drawing."""

import asyncio
import os
import shutil
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
import orjson
import psutil

from benchmarks.clients import draw, growing_drawings, live_message, visit
from benchmarks.harness import (
    DIGITLAB,
    LAPTOP,
    Server,
    chromium,
    fresh_drawings,
    header,
    megabytes,
    row,
    run_timed,
    serving,
)
from digitlab.data.collections.storage import transaction
from digitlab.ink.strokes import MAX_POINTS, MAX_STROKES

DRAWINGS_PER_PERSON = 20_000 / 30
DRAWERS = 5
SCRIBBLE_SECONDS, SCRIBBLE_RATE = 4, 60
IDLE_SHARE = 0.1  # of one core
WALL, SCORING = "class?view=wall", "scoring…"
WARM_UP = ("inside?step=input", "compare?view=robustness", "data?view=map")  # so that imports are not counted

type Work = Callable[[Server, int], Awaitable[object]]


class Cost(NamedTuple):
    cpu_seconds: float
    seconds: float
    megabytes: float


def opening(address: str) -> Work:
    """Each with a drawing of their own, where the page has a pad."""
    return lambda server, people: asyncio.gather(
        *(visit(server, address, each) for each in fresh_drawings(people, seed=7))
    )


async def scribble(server: Server, _people: int) -> None:
    steps = np.random.default_rng(0).normal(0, 15, (MAX_STROKES, MAX_POINTS // MAX_STROKES, 2))
    message = live_message(steps.cumsum(axis=1).round(1).tolist())
    end = time.perf_counter() + SCRIBBLE_SECONDS
    await draw(server, 0, [message], lambda: time.perf_counter() < end, SCRIBBLE_RATE)


VIEWS: dict[str, Work] = {
    "Why this digit?, each with their own": opening("inside?step=why"),
    "Robustness, with a new model": opening("compare?view=robustness"),
    "A new model's map": opening("data?view=map&model=new"),
    "The wall, with a new model": opening(WALL),
}


def crowd(folder: Path, people: int) -> None:
    drawings = round(DRAWINGS_PER_PERSON * people)
    _collect(folder / "before", drawings)
    with chromium() as browser, serving(folder / "before") as server:
        page = browser.new_page(**LAPTOP)
        page.goto(server.url)
        page.wait_for_selector(
            ".dl-pad"
        )  # a teacher starts here, so the wall's time is not Streamlit's loading
        started = time.perf_counter()
        page.goto(f"{server.url}/{WALL}", wait_until="commit")
        page.wait_for_function("document.querySelector('.dl-standings')")
        shown = time.perf_counter() - started
        page.wait_for_function(f"!document.querySelector('.dl-standings').textContent.includes('{SCORING}')")
        header(f"The wall of {drawings:,} drawings, after a start", "Seconds")
        row("To its first view", f"{shown:.1f}")
        row("To every model's score", f"{time.perf_counter() - started:.1f}")

    run_timed([*DIGITLAB, "train", "cnn-quick", "--name", "new"], folder / "before")
    alone = _in_a_copy(folder, lambda server: _costs(server, 1))
    together = _in_a_copy(folder, lambda server: _costs(server, people))
    waits = _in_a_copy(folder, lambda server: _waits(server, people, together))
    header(
        "Everybody opens",
        "One person (CPU s)",
        f"{people} people (CPU s)",
        "Ratio",
        "Until all have it (s)",
        "Peak memory (MB)",
        "Others' median wait (ms)",
        "Others' p95 (ms)",
    )
    for name, (middle, p95) in waits.items():
        figures = [""] * 5
        if name in VIEWS:
            one, (cpu, seconds, peak) = alone[name].cpu_seconds, together[name]
            figures = [f"{one:.2f}", f"{cpu:.2f}", f"{cpu / one:.1f}×", f"{seconds:.1f}", f"{peak:.0f}"]
        row(name, *figures, f"{middle:.0f}", f"{p95:.0f}")


def _collect(home: Path, count: int) -> None:
    """A collection that the wall has shown once. Sending it row by row would wait for the disk each time."""
    rows = [
        (each["label"], f"key-{n}", orjson.dumps(each["strokes"]))
        for n, each in enumerate(fresh_drawings(count))
    ]
    with patch.dict(os.environ, DIGITLAB_HOME=str(home)), transaction() as db:
        db.executemany(
            "INSERT INTO drawings (collection, held, label, key, strokes) VALUES (1, 0, ?, ?, ?)", rows
        )
    with serving(home) as server:
        while SCORING in asyncio.run(visit(server, WALL)):
            time.sleep(0.5)


def _in_a_copy[Figures](folder: Path, measure: Callable[[Server], Awaitable[Figures]]) -> Figures:
    """On a new server, with nothing computed for the new model."""

    async def warmed(server: Server) -> Figures:
        for address in WARM_UP:
            await visit(server, address, next(fresh_drawings(1)))
        shutil.move(home / "new", home / "models")
        await _until_idle(server)
        return await measure(server)

    home = folder / "copy"
    shutil.rmtree(home, ignore_errors=True)
    shutil.copytree(folder / "before", home)
    (home / "models").rename(home / "new")
    with serving(home) as server:
        return asyncio.run(warmed(server))


async def _costs(server: Server, people: int) -> dict[str, Cost]:
    return {name: await _cost(server, work, people) for name, work in VIEWS.items()}


async def _cost(server: Server, work: Work, people: int) -> Cost:
    async def all_of_it() -> None:
        await work(server, people)
        await _until_idle(server)  # the wall goes on scoring after its script has ended

    cpu, started, peak = _cpu_seconds(server), time.perf_counter(), 0.0
    task = asyncio.create_task(all_of_it())
    while not task.done():
        peak = max(peak, megabytes(server))
        await asyncio.sleep(0.02)
    await task
    return Cost(_cpu_seconds(server) - cpu, time.perf_counter() - started, peak)


async def _waits(server: Server, people: int, costs: dict[str, Cost]) -> dict[str, list[float]]:
    """A run of its own, so that the drawers' CPU time is not counted as the pages'."""
    messages, waits = growing_drawings(), {}

    def is_busy() -> bool:
        return not busy.done()

    for name, work in (VIEWS | {f"One person scribbles {MAX_STROKES} strokes": scribble}).items():
        at_least = asyncio.sleep(costs[name].seconds if name in costs else 0)
        busy = asyncio.gather(work(server, people), at_least)
        each = await asyncio.gather(*(draw(server, n, messages, is_busy) for n in range(DRAWERS)))
        await busy
        waits[name] = (np.percentile(np.concatenate(each), (50, 95)) * 1000).tolist()
        await _until_idle(server)
    return waits


async def _until_idle(server: Server, interval: float = 0.25) -> None:
    while True:
        before = _cpu_seconds(server)
        await asyncio.sleep(interval)
        if _cpu_seconds(server) - before < IDLE_SHARE * interval:
            return


def _cpu_seconds(server: Server) -> float:
    times = psutil.Process(server.process.pid).cpu_times()
    return times.user + times.system
