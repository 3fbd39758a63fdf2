"""The room's figures that depend on the network: real pages in Chromium, through a throttled link."""

import asyncio
import time
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

from playwright.sync_api import Browser

from benchmarks import draw
from benchmarks.clients import download
from benchmarks.harness import (
    LAPTOP,
    PAD_READY,
    PHONE,
    SAFARI_17,
    Server,
    baseline,
    chromium,
    header,
    row,
    serving,
    settle,
)
from benchmarks.link import link_to

MEGABITS, ROOM_ROUND_TRIP, FAR_ROUND_TRIP = 20, 0.01, 0.15
PATIENCE_MS = 180_000


def joining(folder: Path, people: int) -> None:
    header(
        f"{people} phones on {MEGABITS} Mbit/s",
        "To a usable pad (s)",
        "First visit (kB)",
        "Second visit (kB)",
        "Sooner",
        "Without Safari 18's methods",
    )
    with (
        chromium() as browser,
        serving(folder / "ours") as ours,
        serving(folder / "usual", baseline("pad_app.py"), cwd=folder) as usual,
    ):
        pages = {
            "A Streamlit page with only the canvas": (usual, "/", draw.THEIRS_READY),
            "Draw": (ours, "/", draw.OURS_READY),
            "`/pad`": (ours, "/pad", draw.OURS_READY),
            "`/join`": (ours, "/join", draw.OURS_READY),
        }
        seconds = []
        for name, page in pages.items():
            paths, first, second = _two_visits(browser, *page)
            seconds.append(_in_a_room(browser, *page, paths, people))
            works = "works" if _works_in_safari_17(browser, *page) else "blank"
            row(
                name,
                f"{seconds[-1]:.1f}",
                f"{first / 1000:,.0f}",
                f"{second / 1000:,.0f}",
                f"{seconds[0] / seconds[-1]:.1f}×",
                works,
            )


def _two_visits(browser: Browser, server: Server, path: str, ready: str) -> tuple[list[str], int, int]:
    """What a first visit fetches, and the bytes of that visit and of the next."""
    with link_to(server.port) as link, browser.new_context(**PHONE) as context:
        page, requests, totals = context.new_page(), [], []
        page.on("request", lambda request: requests.append(request))
        for _ in range(2):
            page.goto(link.url + path)
            page.wait_for_function(ready, timeout=PATIENCE_MS)
            page.wait_for_load_state("networkidle")
            totals.append(link.bytes_carried)
            page.goto("about:blank")
        fetched = [each.url for each in requests if each.method == "GET" and each.url.startswith(link.url)]
    return list(dict.fromkeys(urlsplit(url).path for url in fetched)), totals[0], totals[1] - totals[0]


def _in_a_room(
    browser: Browser, server: Server, path: str, ready: str, paths: list[str], people: int
) -> float:
    """One real browser among phones that only download. The clock stops when the last of them is done."""

    async def the_others() -> None:
        await asyncio.gather(*(download(link.port, paths) for _ in range(people - 1)))

    with link_to(server.port, MEGABITS, ROOM_ROUND_TRIP) as link, browser.new_context(**PHONE) as context:
        page = context.new_page()
        started, others = time.perf_counter(), link.start(the_others())
        page.goto(link.url + path, wait_until="commit")
        page.wait_for_function(ready, timeout=PATIENCE_MS)
        others.result(PATIENCE_MS / 1000)
        return time.perf_counter() - started


def _works_in_safari_17(browser: Browser, server: Server, path: str, ready: str) -> bool:
    with browser.new_context(**PHONE) as context:
        page = context.new_page()
        page.add_init_script(SAFARI_17 + 'addEventListener("error", () => { window.hasFailed = true; });')
        page.goto(server.url + path)
        page.wait_for_function(f"window.hasFailed || {ready}", timeout=PATIENCE_MS)
        return not page.evaluate("window.hasFailed")


def far_away(folder: Path, _people: int) -> None:
    with (
        chromium() as browser,
        serving(folder) as server,
        link_to(server.port, MEGABITS, FAR_ROUND_TRIP) as link,
    ):
        page = browser.new_page(**LAPTOP)
        page.goto(link.url)
        page.wait_for_selector(PAD_READY, timeout=PATIENCE_MS)
        settle(page)
        lifts, flicks = draw.pen_up_latencies(page, draw.OURS_ANSWERED, seed=0)
        rate = draw.updates_a_second(page)
    header(f"With {FAR_ROUND_TRIP * 1000:.0f} ms of round trip", "Draw")
    row("Updates a second during a stroke", f"{rate:.0f}")
    row("Pen-up to the answer's frame (ms)", f"{median(lifts):.0f}")
    row("The same, lifting at a new point (ms)", f"{median(flicks):.0f}")
