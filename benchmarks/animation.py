"""Record docs/network.webp from the real app: `make animation`."""

import io

import numpy as np
from PIL import Image
from playwright.sync_api import Page

from benchmarks.harness import chromium, on_pad, scratch_folder, serving
from digitlab.data.handwriting.pen import write
from digitlab.places import ROOT

# A model, and a path in the generator's notation.
SCENES = (
    ("cnn", "6,14 30,0 56,14 48,38 26,48! 54,56 62,80 38,100 4,88"),
    ("mlp", "4,22 24,0 52,14 44,46 2,98! 34,97 66,98"),
)
FRAMES_A_SCENE, FRAME_MS, PAUSE_MS = 12, 130, 1800
SCREEN = {"width": 1024, "height": 576}
PEN_SCALE, PEN_START = 1.7, (36, 36)
MOST_BYTES = 1_500_000
UP_TO_DATE = """() => {
    const { panel } = document.querySelector(".dl-panel");
    return panel.paintedInk === panel.feed.ink;
}"""


def capture(page: Page) -> Image.Image:
    page.wait_for_function(UP_TO_DATE)
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def draw(page: Page, path: str) -> list[Image.Image]:
    page.get_by_label("The network answers").wait_for()
    page.keyboard.press("c")
    strokes = [(stroke * PEN_SCALE + PEN_START).tolist() for stroke in write(path, np.random.default_rng(3))]
    ((first, *rest),) = on_pad(page, strokes)
    frames = [capture(page)]
    page.mouse.move(*first)
    page.mouse.down()
    for part in np.array_split(rest, FRAMES_A_SCENE):
        for point in part.tolist():
            page.mouse.move(*point)
        frames.append(capture(page))
    page.mouse.up()
    return frames


def encode(frames: list[Image.Image], durations: list[int]) -> bytes:
    """At the best quality that fits."""
    for quality in range(80, 0, -5):
        file = io.BytesIO()
        frames[0].save(
            file, "webp", save_all=True, append_images=frames[1:], duration=durations, quality=quality
        )
        if file.tell() < MOST_BYTES:
            break
    return file.getvalue()


def main() -> None:
    frames: list[Image.Image] = []
    with scratch_folder() as folder, serving(folder) as server, chromium() as browser:
        page = browser.new_page(viewport=SCREEN, color_scheme="dark")  # type: ignore[arg-type]
        for model, path in SCENES:
            page.goto(f"{server.url}/inside?model={model}&stage=on")
            page.add_style_tag(content=".dl-stage { display: none }")
            frames += draw(page, path)
    durations = [*[FRAME_MS] * FRAMES_A_SCENE, PAUSE_MS] * len(SCENES)
    # It starts on a finished digit, which is all that a reader who has animations turned off will see.
    start = FRAMES_A_SCENE
    frames, durations = frames[start:] + frames[:start], durations[start:] + durations[:start]
    (ROOT / "docs" / "network.webp").write_bytes(encode(frames, durations))


if __name__ == "__main__":
    main()
