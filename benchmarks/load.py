"""A room drawing at once, on loopback, and whether memory stays flat."""

import argparse
import asyncio
import time

import numpy as np

from benchmarks.clients import draw, growing_drawings, visit
from benchmarks.harness import Server, header, megabytes, row, scratch_folder, serving

PAGES = ("", "compare", "class", "confusion", "weights", "curves", "data")
SECONDS = 20


async def room(server: Server, people: int, seconds: float, visits: int) -> list[list[float]]:
    """Each person's waits, while pages are opened."""

    async def visitors() -> None:
        for n in range(visits):
            await asyncio.gather(visit(server, PAGES[n % len(PAGES)]), asyncio.sleep(seconds / visits))

    messages = growing_drawings()
    opening, end = asyncio.create_task(visitors()), time.perf_counter() + seconds
    waits = await asyncio.gather(
        *(draw(server, n, messages, lambda: time.perf_counter() < end) for n in range(people))
    )
    await opening
    return waits


async def measure(server: Server, minutes: int) -> None:
    await room(server, 2, 3, len(PAGES))  # so that the first figures are not about imports
    header("People", "Answers a second", "Median (ms)", "p95 (ms)", "Fewest to most answers each")
    for people in (40, 200):
        waits = await room(server, people, SECONDS, 2 * len(PAGES))
        middle, p95 = np.percentile(np.concatenate(waits), (50, 95)) * 1000
        counts = [len(each) for each in waits]
        row(
            people,
            round(sum(counts) / SECONDS),
            f"{middle:.0f}",
            f"{p95:.0f}",
            f"{min(counts)}-{max(counts)}",
        )
    header("Minutes of 40 people drawing", "Visits so far", "Resident memory (MB)")
    for minute in range(1, minutes + 1):
        await room(server, 40, 60, 50)
        row(minute, 50 * minute, f"{megabytes(server):.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=10)
    with scratch_folder() as folder, serving(folder) as server:
        asyncio.run(measure(server, parser.parse_args().minutes))


if __name__ == "__main__":
    main()
