"""A real server and a real browser, for the benchmarks and the tests."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import psutil
from playwright.sync_api import Browser, Page, sync_playwright

from digitlab.data.handwriting import generate

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
LAPTOP: dict[str, Any] = {"viewport": {"width": 1366, "height": 768}}
PHONE: dict[str, Any] = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
BASELINES = Path(__file__).with_name("baselines")
DIGITLAB = (sys.executable, "-m", "digitlab")
SERVE = (*DIGITLAB, "serve", "--no-browser", "--port")
PAD_READY = '[data-testid="pad"][data-ready="true"]'
# Takes away what Safari 17.0 lacks.
SAFARI_17 = """
const iterator = Object.getPrototypeOf(Object.getPrototypeOf([].keys()));
for (const name of Object.getOwnPropertyNames(iterator)) delete iterator[name];
for (const name of ["union", "intersection", "difference", "isSubsetOf"]) delete Set.prototype[name];
delete window.Iterator; delete window.requestIdleCallback; delete Promise.withResolvers; delete Promise.try;
delete Object.groupBy; delete Map.groupBy; delete URL.parse; delete AbortSignal.any;
delete Element.prototype.checkVisibility;
"""

type Drawing = Sequence[Sequence[Sequence[float]]]


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str


@dataclass
class Server:
    process: subprocess.Popen[bytes]
    port: int
    home: Path

    @property
    def url(self) -> str:
        return f"http://localhost:{self.port}"

    @property
    def socket_url(self) -> str:
        return f"ws://localhost:{self.port}/api/live"

    @property
    def key(self) -> str:
        return (self.home / "presenter.key").read_text()

    @property
    def output(self) -> str:
        return (self.home / "server.log").read_text()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def wait_for_port(port: int, process: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + 60
    while process.poll() is None and time.monotonic() < deadline:
        try:
            with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
                connection.request("GET", "/_stcore/health")
                connection.getresponse().read()
            return
        except OSError:
            time.sleep(0.005)
    raise RuntimeError(f"nothing came to listen on port {port}")


@contextmanager
def serving(
    home: Path, command: Sequence[str] = SERVE, port: int = 0, cwd: Path | None = None
) -> Iterator[Server]:
    """Run a command that takes its port as the last word."""
    port = port or free_port()
    home.mkdir(parents=True, exist_ok=True)
    with (home / "server.log").open("wb") as log:
        environment = os.environ | {"DIGITLAB_HOME": str(home)}
        process = subprocess.Popen([*command, str(port)], env=environment, cwd=cwd, stdout=log, stderr=log)
    try:
        wait_for_port(port, process)
        yield Server(process, port, home)
    finally:
        process.kill()
        process.wait()


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        yield browser
        browser.close()


def sign_in(page: Page, server: Server) -> None:
    page.context.request.get(f"{server.url}/api/sign-in", params={"key": server.key})


def settle(page: Page) -> None:
    """Wait until the script has run and everything that it made is drawn."""
    page.wait_for_function(
        """() => document.querySelector('[data-test-script-state="notRunning"] :is(.dl-heading, .dl-pad)')
            && !document.querySelector('[data-testid="stSkeleton"], [data-stale="true"]')
            && [...document.querySelectorAll('[data-testid="stVegaLiteChart"]')]
                .every((chart) => chart.querySelector("svg .role-mark > *, canvas"))"""
    )


def on_pad(page: Page, drawing: Drawing) -> list[list[tuple[float, float]]]:
    """From the pad's own pixels to the page's."""
    box = page.wait_for_selector(PAD_READY).bounding_box()  # type: ignore[union-attr]
    assert box
    return [[(box["x"] + x, box["y"] + y) for x, y in stroke] for stroke in drawing]


def draw_with_mouse(page: Page, drawing: Drawing, steps: int = 1) -> None:
    for first, *rest in on_pad(page, drawing):
        page.mouse.move(*first)
        page.mouse.down()
        for point in rest:
            page.mouse.move(*point, steps=steps)
        page.mouse.up()


def baseline(script: str) -> list[str]:
    """The command for a baseline app. It keeps Streamlit's defaults, short of contacting anything."""
    offline = ["--server.address=127.0.0.1", "--server.headless=true", "--browser.gatherUsageStats=false"]
    return [sys.executable, "-m", "streamlit", "run", str(BASELINES / script), *offline, "--server.port"]


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield Path(folder)


def run_timed(command: Sequence[object], folder: Path) -> Run:
    """A whole process, with `folder` as its working folder and its data folder."""
    environment = os.environ | {"DIGITLAB_HOME": str(folder)}
    with tempfile.TemporaryFile() as output:
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(
            list(map(str, command)), cwd=folder, env=environment, stdout=output, stderr=subprocess.DEVNULL
        )
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.005)
        seconds = time.perf_counter() - started
        if process.returncode:
            raise RuntimeError(f"{command} failed")
        output.seek(0)
        return Run(seconds, peak / 1e6, output.read().decode())


def megabytes(server: Server) -> float:
    return psutil.Process(server.process.pid).memory_info().rss / 1e6


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def fresh_drawings(count: int, seed: int = 2024) -> Iterator[dict[str, Any]]:
    """Generated digits that nothing was trained or tuned on, placed for the Draw page's pad."""
    random = np.random.default_rng(seed)
    for n in range(count):
        strokes = [(stroke * 2 + (150, 70)).round(1).tolist() for stroke in generate.digit(n % 10, random)]
        yield {"label": n % 10, "strokes": strokes}
