"""A real server and a real browser, for the benchmarks and the tests."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
LAPTOP: dict[str, Any] = {"viewport": {"width": 1366, "height": 768}}
PHONE: dict[str, Any] = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
SERVE = (sys.executable, "-m", "digitlab", "serve", "--no-browser", "--port")
PAD_READY = '.dl-slate[data-ready="true"]'

Drawing = Sequence[Sequence[Sequence[float]]]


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
