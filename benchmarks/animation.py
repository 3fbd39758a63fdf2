"""Record docs/drawing.gif from the real app: `make animation`."""

import io

import numpy as np
from PIL import Image

from benchmarks.harness import LAPTOP, chromium, on_pad, scratch_folder, serving, settle
from digitlab.data.handwriting.pen import write
from digitlab.places import ROOT

# Paths in the generator's notation, with where each goes on the pad. Each scene starts on a clear pad.
SCENES = (
    [("0,6 30,4 60,0! 42,50 26,100 ; 14,54 40,52 68,50", 180)],
    [("22,0 -2,62! 68,60 ; 50,18 48,60 46,102", 70), ("4,22 24,0 52,14 44,46 2,98! 34,97 66,98", 290)],
)
FRAME_MS, PAUSE_MS = 70, 1800


def main() -> None:
    frames, durations = [], []
    with scratch_folder() as folder, serving(folder) as server, chromium() as browser:
        page = browser.new_page(**LAPTOP)
        page.goto(server.url)
        settle(page)

        def capture(milliseconds: int = FRAME_MS) -> None:
            page.wait_for_timeout(40)
            frames.append(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
            durations.append(milliseconds)

        random = np.random.default_rng(3)
        for scene in SCENES:
            page.keyboard.press("c")
            capture(500)
            strokes = [
                (stroke * 2.4 + (left, 62)).tolist() for path, left in scene for stroke in write(path, random)
            ]
            for first, *rest in on_pad(page, strokes):
                page.mouse.move(*first)
                page.mouse.down()
                for point in rest:
                    page.mouse.move(*point)
                    capture()
                page.mouse.up()
            capture(PAUSE_MS)
    # One palette for all frames, so that only what changed is stored. The finished picture comes first.
    palette = frames[-1].quantize(255, Image.Quantize.FASTOCTREE)
    last, *earlier = (
        frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in [frames[-1], *frames[:-1]]
    )
    last.save(
        ROOT / "docs" / "drawing.gif",
        save_all=True,
        append_images=earlier,
        duration=[PAUSE_MS, *durations[:-1]],
        loop=0,
    )


if __name__ == "__main__":
    main()
