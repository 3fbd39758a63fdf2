"""The live picture of `cnn`: how fast it repaints, and what thirty phones on it cost the room."""

import asyncio
import time
from statistics import median

import numpy as np
import orjson
from playwright.sync_api import Page
from websockets.asyncio.client import connect

from benchmarks import clients
from benchmarks.harness import PAD_READY, Server, chromium, header, row, scratch_folder, serving

SCREENS = {
    "1366×768": ("", 1366, 768),
    "1920×1080, on stage": ("?stage=on", 1920, 1080),
    "360×640": ("", 360, 640),
}
STROKES, MOVES = 5, 120
PHONES, PADS, SECONDS = 30, 5, 15
# Notes each frame of new ink that is painted, and the time from pen-up until the last has been rendered.
WATCH = """() => {
    const root = document.querySelector("[data-testid=network]"), { panel } = root.firstElementChild;
    const { onPainted } = panel;
    window.painted = [];
    panel.onPainted = () => { painted.push(performance.now()); onPainted(); };
    addEventListener("pointerup", ({ timeStamp }) => {
        window.latency = new Promise((resolve) => {
            const check = () => root.dataset.strokes === "1"
                ? setTimeout(() => resolve(performance.now() - timeStamp)) : requestAnimationFrame(check);
            requestAnimationFrame(check);
        });
    }, { capture: true });
}"""
RATE = "(painted.length - 1) * 1000 / (painted.at(-1) - painted[0])"


def one_stroke(page: Page) -> tuple[float, float]:
    """Frames a second, and milliseconds from pen-up."""
    page.keyboard.press("c")
    page.wait_for_selector('[data-testid=network][data-strokes="0"]')
    page.wait_for_timeout(300)
    page.evaluate("painted.length = 0")
    box = page.locator(PAD_READY).bounding_box()
    assert box
    angles = np.linspace(0, 2 * np.pi, MOVES)
    eight = np.c_[0.5 + 0.2 * np.sin(2 * angles), 0.5 - 0.4 * np.cos(angles)]
    points = (eight * (box["width"], box["height"]) + (box["x"], box["y"])).tolist()
    page.mouse.move(*points[0])
    page.mouse.down()
    for point in points:
        page.mouse.move(*point)  # returns with the browser's next frame
    page.mouse.up()
    return page.evaluate(RATE), page.evaluate("latency")


def in_a_browser(server: Server) -> None:
    header("Screen", "Frames a second", "Pen-up to the last frame (ms)")
    with chromium() as browser:
        for name, (query, width, height) in SCREENS.items():
            page = browser.new_page(viewport={"width": width, "height": height})
            page.goto(f"{server.url}/inside{query}")
            page.get_by_label("The network answers").wait_for()
            page.wait_for_selector(PAD_READY)
            page.evaluate(WATCH)
            rates, latencies = zip(*(one_stroke(page) for _ in range(STROKES)), strict=True)
            row(name, f"{median(rates):.0f}", f"{median(latencies):.0f}")
            page.close()


async def phone(server: Server, number: int, drawings: list[bytes], end: float) -> list[tuple[float, int]]:
    """The wait for each frame, and its bytes."""
    frames: list[tuple[float, int]] = []
    async with connect(f"ws://localhost:{server.port}/api/network") as socket:
        await asyncio.sleep(number / PHONES / clients.UPDATES_A_SECOND)
        while (sent := time.perf_counter()) < end:
            strokes = orjson.loads(drawings[(7 * number + len(frames)) % len(drawings)])["strokes"]
            await socket.send(orjson.dumps({"model": "cnn", "small": True, "strokes": strokes}), text=True)
            if isinstance(frame := await socket.recv(), str):
                raise RuntimeError(f"the server answered {frame}")
            frames.append((time.perf_counter() - sent, len(frame)))
            await asyncio.sleep(1 / clients.UPDATES_A_SECOND - frames[-1][0])
    return frames


async def in_a_room(server: Server) -> None:
    drawings, end = clients.growing_drawings(), time.perf_counter() + SECONDS
    pads = asyncio.gather(
        *(clients.draw(server, n, drawings, lambda: time.perf_counter() < end) for n in range(PADS))
    )
    frames = np.concatenate(await asyncio.gather(*(phone(server, n, drawings, end) for n in range(PHONES))))
    waits, sizes = frames.T
    header(f"{PHONES} phones on the picture, and {PADS} on Draw", "Figure")
    row("Frames a second, each phone", f"{len(frames) / PHONES / SECONDS:.1f}")
    row("Wait for a frame: median; p95 (ms)", "{:.0f}; {:.0f}".format(*np.percentile(waits, (50, 95)) * 1000))
    row(
        "A frame (kB); all the phones (Mbit/s)",
        f"{sizes.mean() / 1e3:.1f}; {8e-6 * sizes.sum() / SECONDS:.1f}",
    )
    row("Wait on Draw meanwhile: p95 (ms)", f"{np.percentile(np.concatenate(await pads), 95) * 1000:.0f}")


def main() -> None:
    with scratch_folder() as folder, serving(folder) as server:
        in_a_browser(server)
        asyncio.run(in_a_room(server))


if __name__ == "__main__":
    main()
