"""Learn: how soon Play reaches 90%, alone and in a full room. `python -m benchmarks.learning`."""

import argparse
import asyncio
import secrets
import time
import zlib
from typing import Any, NamedTuple

import numpy as np
import orjson
import psutil
from websockets.asyncio.client import connect

from benchmarks.clients import draw, growing_drawings
from benchmarks.harness import LAPTOP, Server, chromium, header, row, scratch_folder, serving

GOAL = 0.9
OTHERS = 10  # people who are drawing on another page meanwhile
PLAY_UNTIL_GOAL = """async (goal) => {
    const learn = document.querySelector(".dl-learn");
    const started = performance.now();
    learn.querySelector('[name="play"]').click();
    while (!(learn.dataset.accuracy >= goal)) await new Promise(requestAnimationFrame);
    return (performance.now() - started) / 1000;
}"""


class Played(NamedTuple):
    seconds_to_goal: float
    frames_a_second: float
    kilobytes_a_second: float


def frame_of(reply: str | bytes) -> dict[str, Any]:
    """A reply's JSON, whether it came as text or at the head of a frame."""
    return orjson.loads(reply if isinstance(reply, str) else zlib.decompress(reply).partition(b"\n")[0])


def learn_url(server: Server) -> str:
    return f"ws://localhost:{server.port}/api/learn"


def alone(server: Server, runs: int) -> None:
    seconds = []
    with chromium() as browser:
        for _ in range(runs):
            page = browser.new_context(**LAPTOP).new_page()
            page.goto(f"{server.url}/train")
            page.wait_for_selector('.dl-learn[data-step="0"]')
            seconds.append(page.evaluate(PLAY_UNTIL_GOAL, GOAL))
            page.context.close()
    header("Alone, in a browser", "Median (s)", "Slowest (s)")
    row("Play to 90%", f"{np.median(seconds):.1f}", f"{max(seconds):.1f}")


async def player(server: Server, seconds: float) -> Played:
    """Like the page: it asks for frames as often as the server says."""
    request = orjson.dumps({"key": secrets.token_hex(16), "do": "play"}).decode()
    reached, frames, size = np.inf, 0, 0
    async with connect(learn_url(server), open_timeout=60, compression=None) as socket:
        started = due = time.perf_counter()
        while time.perf_counter() < started + seconds:
            await socket.send(request)
            reply = await socket.recv()
            frame, now = frame_of(reply), time.perf_counter()
            frames, size = frames + 1, size + len(reply)
            if "charts" in frame and frame["charts"]["accuracy"]["test"][-1] >= GOAL:
                reached = min(reached, now - started)
            due = max(due + frame["interval"], now)
            await asyncio.sleep(due - now)
    return Played(reached, frames / seconds, size / seconds / 1000)


async def room(server: Server, people: int, seconds: float) -> None:
    drawings = growing_drawings()
    await player(server, 1)  # so that no figure is about loading MNIST
    end = time.perf_counter() + seconds
    drawing = asyncio.gather(
        *(draw(server, n, drawings, lambda: time.perf_counter() < end) for n in range(OTHERS))
    )
    played = await asyncio.gather(*(player(server, seconds) for _ in range(people)))
    waits = np.concatenate(await drawing)
    process = psutil.Process(server.process.pid)
    process.cpu_percent()
    await asyncio.sleep(2)
    row(
        people,
        f"{min(each.frames_a_second for each in played):.1f}",
        f"{max(each.seconds_to_goal for each in played):.0f}",
        f"{np.mean([each.kilobytes_a_second for each in played]):.0f}",
        f"{1000 * np.percentile(waits, 95):.0f}",
        f"{process.cpu_percent():.0f}%",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    with scratch_folder() as folder, serving(folder) as server:
        if arguments.runs:
            alone(server, arguments.runs)
        header(
            "Playing at once", "Fewest updates a second", "Slowest to 90% (s)", "kB a second each",
            "Others' p95 (ms)", "CPU after they leave",
        )  # fmt: skip
        asyncio.run(room(server, 30, arguments.seconds))


if __name__ == "__main__":
    main()
