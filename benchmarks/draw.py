"""The Draw page against the usual app, in a real browser."""

import sys
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median

import numpy as np
from playwright.sync_api import Browser, Page

from benchmarks.harness import (
    BASELINES,
    LAPTOP,
    PAD_READY,
    SERVE,
    baseline,
    chromium,
    fresh_drawings,
    header,
    megabytes,
    row,
    run_timed,
    scratch_folder,
    serving,
)

LAUNCHES, SESSIONS, STROKES = 5, 3, 9
CANVAS = "canvas.upper-canvas"
# From the pen-up event until the frame that shows the answer has been rendered.
STOPWATCH = """(isAnswered) => {
    const answered = new Function(`return ${isAnswered}`);
    window.barsBefore = document.querySelector(".mark-rect.role-mark")?.innerHTML;
    window.latency = new Promise((resolve) => addEventListener("pointerup", ({ timeStamp }) => {
        const check = () => answered()
            ? setTimeout(() => resolve(performance.now() - timeStamp)) : requestAnimationFrame(check);
        requestAnimationFrame(check);
    }, { capture: true, once: true }));
}"""
OURS_ANSWERED = "document.querySelector('[data-testid=board]').dataset.strokes === '{}'"
THEIRS_ANSWERED = """document.body.textContent.includes("After {} strokes")
    && document.querySelector(".mark-rect.role-mark")?.innerHTML !== window.barsBefore"""
OURS_READY = f"document.querySelector('{PAD_READY}')"
THEIRS_READY = "[...document.querySelectorAll('div')].some((e) => e.shadowRoot?.querySelector('canvas'))"
EMPTY_READY = "document.querySelector('[data-testid=stElementContainer]')?.textContent"
COUNT_UPDATES = """() => {
    window.readings = new Set();
    document.addEventListener("digitlab:reading", ({ detail }) => readings.add(detail.reading));
}"""


def pen_up_latencies(page: Page, answered: str, seed: int) -> tuple[list[float], list[float]]:
    """For a pen lifted straight after its last move, and for one that lands on a new point as it lifts."""
    box = page.locator(CANVAS).bounding_box()
    assert box
    session, latencies = page.context.new_cdp_session(page), []
    for count, drawing in enumerate(fresh_drawings(STROKES, seed), 1):
        first, *rest, last = (np.array(drawing["strokes"][0]).clip(20, 340) + (box["x"], box["y"])).tolist()
        page.evaluate(STOPWATCH, answered.format(count))
        page.mouse.move(*first)
        page.mouse.down()
        for point in rest:
            page.mouse.move(*point)
        if count % 2:
            page.mouse.move(*last)
        lift = {"type": "mouseReleased", "x": last[0], "y": last[1], "button": "left", "clickCount": 1}
        session.send("Input.dispatchMouseEvent", lift)
        latencies.append(page.evaluate("window.latency"))
        page.wait_for_timeout(1500 if count == 1 else 300)
    return latencies[2::2], latencies[1::2]  # the first also pays for loading, which would flatter the ratio


def updates_a_second(page: Page) -> float:
    page.keyboard.press("c")
    page.evaluate(COUNT_UPDATES)
    page.mouse.move(400, 250)
    page.mouse.down()
    started = time.perf_counter()
    for angle in np.linspace(0, 4 * np.pi, 180).tolist():
        page.mouse.move(300 + 100 * np.cos(angle), 250 + 120 * np.sin(angle))
    rate = page.evaluate("readings.size") / (time.perf_counter() - started)
    page.mouse.up()
    return float(rate)


def measure(browser: Browser, folder: Path, command: Sequence[str], ours: bool) -> list[float]:
    lifts, flicks, memories, rates = [], [], [], []
    for launch in range(SESSIONS):
        page = browser.new_page(**LAPTOP)
        with serving(folder, command, cwd=folder) as server:
            page.goto(server.url, wait_until="commit")
            page.wait_for_function(OURS_READY if ours else THEIRS_READY, timeout=90_000)
            page.wait_for_timeout(1000)
            lifted, flicked = pen_up_latencies(page, OURS_ANSWERED if ours else THEIRS_ANSWERED, launch)
            lifts += lifted
            flicks += flicked
            rates.append(updates_a_second(page) if ours else 0)
            memories.append(megabytes(server))
            page.close()
    return [median(figures) for figures in (lifts, flicks, memories, rates)]


def launch_seconds(browser: Browser, folder: Path, command: Sequence[str], is_ready: str) -> float:
    page = browser.new_page(**LAPTOP)
    started = time.perf_counter()
    with serving(folder, command, cwd=folder) as server:
        page.goto(server.url, wait_until="commit")
        page.wait_for_function(is_ready, timeout=90_000)
        seconds = time.perf_counter() - started
        page.close()
    return seconds


def launches(browser: Browser, folder: Path) -> None:
    """In turns, so that all meet the same machine."""
    apps = {
        "DigitLab, to a usable pad": (SERVE, OURS_READY),
        "An empty Streamlit app, to its first text": (baseline("empty_app.py"), EMPTY_READY),
        "A Streamlit page with only the canvas": (baseline("pad_app.py"), THEIRS_READY),
        "The usual app, to a usable pad": (baseline("canvas_app.py"), THEIRS_READY),
    }
    rounds = [[launch_seconds(browser, folder, *app) for app in apps.values()] for _ in range(LAUNCHES)]
    header("Launch", "Seconds")
    for name, seconds in zip(apps, np.median(rounds, axis=0), strict=True):
        row(name, f"{seconds:.2f}")


def main() -> None:
    with scratch_folder() as folder, chromium() as browser:
        run_timed([sys.executable, BASELINES / "keras_mlp.py", "save"], folder)
        launches(browser, folder)
        *ours, rate = measure(browser, folder, SERVE, ours=True)
        *theirs, _ = measure(browser, folder, baseline("canvas_app.py"), ours=False)
    header("Draw page", "DigitLab", "Usual app", "Ratio")
    names = (
        "Pen-up to the answer's frame (ms)",
        "The same, lifting at a new point (ms)",
        "Resident memory (MB)",
    )
    for name, mine, other in zip(names, ours, theirs, strict=True):
        row(name, f"{mine:,.1f}", f"{other:,.0f}", f"{other / mine:.1f}×")
    row("Updates a second during a stroke", f"{rate:.0f}", "none", "")


if __name__ == "__main__":
    main()
