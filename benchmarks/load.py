"""A room drawing at once, on loopback, and whether memory stays flat."""

import argparse
import asyncio
import time

import httpx
import numpy as np
import orjson
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from benchmarks.harness import Server, fresh_drawings, header, megabytes, row, scratch_folder, serving

UPDATES_A_SECOND = 10
PAGES = ("", "compare", "class", "confusion", "weights", "curves", "data")


def growing_drawings() -> list[bytes]:
    """What a pad sends while a digit is drawn: more of it each time."""
    messages = []
    for drawing in fresh_drawings(50):
        *done, last = drawing["strokes"]
        for end in range(3, len(last) + 3, 4):
            messages.append(orjson.dumps({"seq": 0, "board": True, "strokes": [*done, last[:end]]}))
    return messages


async def person(server: Server, number: int, messages: list[bytes], seconds: float) -> list[float]:
    """Like the pad: one question in flight, and no more often than the pen gives news."""
    waits: list[float] = []
    async with connect(server.socket_url, open_timeout=60) as socket:
        await asyncio.sleep(number * 0.618 % 1 / UPDATES_A_SECOND)
        end = time.perf_counter() + seconds
        while (sent := time.perf_counter()) < end:
            await socket.send(messages[(7 * number + len(waits)) % len(messages)], text=True)
            if b'"error"' in await socket.recv(decode=False):
                raise RuntimeError("the server answered with an error")
            waits.append(time.perf_counter() - sent)
            await asyncio.sleep(1 / UPDATES_A_SECOND - waits[-1])
    return waits


async def visit(server: Server, page: str) -> float:
    """The server's share of a visit: the HTML, then a run of the page's script."""
    started = time.perf_counter()
    await asyncio.to_thread(httpx.get, f"{server.url}/{page}", verify=False)
    request = BackMsg()
    request.rerun_script.page_name = page
    async with connect(f"ws://localhost:{server.port}/_stcore/stream", max_size=None) as socket:
        await socket.send(request.SerializeToString())
        while not ForwardMsg.FromString(await socket.recv(decode=False)).HasField("script_finished"):
            pass
    return time.perf_counter() - started


async def room(
    server: Server, people: int, seconds: float, visits: int
) -> tuple[list[list[float]], list[float]]:
    async def visitors() -> list[float]:
        times = []
        for n in range(visits):
            times.append(await visit(server, PAGES[n % len(PAGES)]))
            await asyncio.sleep(seconds / visits - times[-1])
        return times

    messages = growing_drawings()
    opening = asyncio.create_task(visitors())
    return await asyncio.gather(*(person(server, n, messages, seconds) for n in range(people))), await opening


async def measure(server: Server, minutes: int) -> None:
    await room(server, 2, 3, len(PAGES))  # so that the first figures are not about imports
    header(
        "People",
        "Answers a second",
        "Median (ms)",
        "p95 (ms)",
        "Fewest to most answers each",
        "Slowest page (s)",
    )
    for people in (40, 200):
        waits, pages = await room(server, people, 20, 14)
        middle, p95 = np.percentile(np.concatenate(waits), (50, 95)) * 1000
        counts = [len(each) for each in waits]
        row(
            people,
            round(sum(counts) / 20),
            f"{middle:.0f}",
            f"{p95:.0f}",
            f"{min(counts)}-{max(counts)}",
            f"{max(pages):.2f}",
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
