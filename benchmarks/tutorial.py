"""Show the code, `digitlab code`, the scripts themselves and `load_data`: `python -m benchmarks.tutorial`."""

import sys
import time
from pathlib import Path
from statistics import median
from urllib.parse import urlencode

import numpy as np
import pandas as pd
from playwright.sync_api import Page

import digitlab
from benchmarks.harness import (
    DIGITLAB,
    LAPTOP,
    chromium,
    header,
    row,
    run_timed,
    scratch_folder,
    serving,
    settle,
    sign_in,
)
from digitlab.data.shipped import shipped

REPEATS = 5
DEEPEST = {"filters": "8," * 11 + "pool", "layers": "16," * 11 + "16"}
RECIPES = {
    "The shortest, `naive-bayes`": ("naive-bayes", {}),
    "The longest, 24 layers": ("cnn-quick", DEEPEST),
}
# From a click to the frame after the code has come.
STOPWATCH = """() => new Promise((resolve) => addEventListener("click", ({ timeStamp }) => {
    const look = () => document.querySelector("[role=dialog] code")
        ? setTimeout(() => resolve(performance.now() - timeStamp)) : requestAnimationFrame(look);
    requestAnimationFrame(look);
}, { capture: true, once: true }))"""


def show_the_code(page: Page) -> tuple[float, float]:
    """Milliseconds to the code, and then to the downloaded notebook."""
    settle(page)
    page.evaluate(f"() => {{ window.shown = ({STOPWATCH})(); }}")
    page.get_by_role("button", name="Show the code").click()
    shown = float(page.evaluate("shown"))
    settle(page)
    button = page.get_by_role("button", name="Notebook")
    button.hover()
    started = time.perf_counter()
    with page.expect_download() as download:
        button.click()
    download.value.path()
    saved = 1000 * (time.perf_counter() - started)
    page.get_by_role("button", name="Close").click()
    page.wait_for_selector("[role=dialog]", state="detached")
    page.wait_for_timeout(500)
    return shown, saved


def getting_the_code(folder: Path) -> None:
    header(
        "Script", "`digitlab code` (ms)", "With `--notebook` (ms)", "Show the code (ms)", "Its download (ms)"
    )
    with serving(folder) as server, chromium() as browser:
        for name, (recipe, settings) in RECIPES.items():
            command = [*DIGITLAB, "code", recipe, *(f"--{key}={text}" for key, text in settings.items())]
            commands = [
                1000 * median(run_timed(command + flags, folder).seconds for _ in range(REPEATS))
                for flags in ([], ["--notebook"])
            ]
            page = browser.new_page(**LAPTOP)
            sign_in(page, server)
            page.goto(f"{server.url}/train?{urlencode({'recipe': recipe} | settings)}")
            time.sleep(6)  # while its worker imports TensorFlow
            on_page = map(median, zip(*(show_the_code(page) for _ in range(REPEATS)), strict=True))
            row(name, *(f"{each:.0f}" for each in (*commands, *on_page)))
            page.close()


def running_it(folder: Path) -> None:
    header("Recipe", "Its script (s)", "`digitlab train` (s)")
    for recipe in ("logistic-8x8", "mlp-numpy", "softmax", "cnn-quick"):
        (folder / "script.py").write_text(run_timed([*DIGITLAB, "code", recipe], folder).output)
        runs = [sys.executable, "script.py"], [*DIGITLAB, "train", recipe]
        row(f"`{recipe}`", *(f"{run_timed(command, folder).seconds:.1f}" for command in runs))


def loading(folder: Path) -> None:
    header("`load_data` of", "300 rows (s)", "30,000 rows (s)")
    mnist = shipped(28, "train")
    pixels = pd.DataFrame(mnist.images.reshape(len(mnist), -1)).add_prefix("pixel")
    table = pixels.assign(label=mnist.labels)
    writers = {
        "npz": lambda count, path: np.savez(path, x=mnist.images[:count], y=mnist.labels[:count]),
        "csv": lambda count, path: table[:count].to_csv(path, index=False),
        "parquet": lambda count, path: table[:count].to_parquet(path),
    }
    for suffix, write in writers.items():
        seconds = []
        for count in (300, 30_000):
            path = folder / f"{count}.{suffix}"
            write(count, path)
            seconds.append(median(seconds_to_load(path) for _ in range(3)))
        row(f"`.{suffix}`", *(f"{each:.2f}" for each in seconds))
    run = run_timed([sys.executable, "-c", "import digitlab; digitlab.load_data('mnist')"], folder)
    print(f'\n`load_data("mnist")` in a new process: {run.seconds:.2f} s.')


def seconds_to_load(path: Path) -> float:
    started = time.perf_counter()
    digitlab.load_data(path)
    return time.perf_counter() - started


def main() -> None:
    with scratch_folder() as folder:
        getting_the_code(folder)
        running_it(folder)
        loading(folder)


if __name__ == "__main__":
    main()
