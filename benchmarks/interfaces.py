"""The CLI, Python, HTTP and the socket, from one digit to ten times the usual size."""

import io
import os
import shutil
import sqlite3
import sys
import time
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import httpx
import numpy as np
import orjson
from PIL import Image, ImageDraw
from websockets.sync.client import connect

import digitlab
from benchmarks.harness import (
    BASELINES,
    DIGITLAB,
    LAPTOP,
    chromium,
    fresh_drawings,
    header,
    row,
    run_timed,
    scratch_folder,
    serving,
    settle,
)
from digitlab.data import collections
from digitlab.data.shipped import FOLDER, shipped
from digitlab.places import SHIPPED_MODELS

MNIST_TEST = FOLDER / "mnist" / "t10k-images-idx3-ubyte.gz"


def photo(strokes: list[list[list[float]]], width: int, pen: int = 0) -> bytes:
    """A digit on grainy paper, as a JPEG."""
    grain = np.random.default_rng(0).normal(205, 4, (300, 400)).astype(np.uint8)
    picture = Image.fromarray(grain).resize((width, width * 3 // 4)).convert("RGB")
    for stroke in strokes:
        ImageDraw.Draw(picture).line(
            [(x * width / 500, y * width / 500) for x, y in stroke], "#223", pen or width // 100
        )
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=90)
    return file.getvalue()


def sheet(rows: int, columns: int) -> list[list[list[float]]]:
    """Rows of digits, within the 500 by 375 that `photo` shows."""
    strokes = []
    for n, drawing in enumerate(fresh_drawings(rows * columns)):
        points = np.concatenate(drawing["strokes"])
        middle, size = (points.min(axis=0) + points.max(axis=0)) / 2, np.ptp(points, axis=0).max()
        place = 60 + 40 * (n % columns), 45 + 56 * (n // columns)
        strokes += [((each - middle) * 32 / size + place).round(1).tolist() for each in drawing["strokes"]]
    return strokes


def write_inputs(folder: Path) -> None:
    lines = [orjson.dumps(drawing) for drawing in fresh_drawings(30_000)]
    for count in (1, 1000, 30_000):
        (folder / f"{count}.jsonl").write_bytes(b"\n".join(lines[:count]))
    mnist = shipped(28, "train")
    table = np.c_[mnist.labels, mnist.images.reshape(len(mnist), -1)]
    for count in (3000, 30_000):
        np.savetxt(folder / f"{count}.csv", table[:count], "%d", ",")
    (folder / "photos").mkdir()
    photos = [photo(drawing["strokes"], 1600) for drawing in fresh_drawings(50)]
    for n in range(1000):
        (folder / "photos" / f"{n}.jpg").write_bytes(photos[n % 50])


def command_line(folder: Path) -> None:
    header("Whole process", "Seconds", "A second", "Peak memory (MB)")

    def timed(name: str, count: int, *command: object, repeats: int = 1) -> float:
        run = sorted(run_timed(command, folder) for _ in range(repeats))[repeats // 2]
        row(
            name,
            f"{run.seconds:.2f}",
            f"{count / run.seconds:,.0f}" if count > 1 else "",
            f"{run.megabytes:.0f}",
        )
        return run.seconds

    timed("`--help`", 1, *DIGITLAB, "--help", repeats=5)
    timed("`predict`, one drawing", 1, *DIGITLAB, "predict", "1.jsonl", repeats=5)
    timed("`predict`, one photo", 1, *DIGITLAB, "predict", "photos/1.jpg", repeats=5)
    for count in (1000, 30_000):
        timed(
            f"`predict --json`, {count:,} drawings", count, *DIGITLAB, "predict", f"{count}.jsonl", "--json"
        )
    for count in (3000, 30_000):
        timed(f"`evaluate`, a table of {count:,} rows", count, *DIGITLAB, "evaluate", f"{count}.csv")
    timed("`predict`, 1,000 photos of 2 megapixels", 1000, *DIGITLAB, "predict", "photos")
    script = (sys.executable, BASELINES / "keras_mlp.py")
    run_timed([*script, "save"], folder)
    ours = timed(
        "MNIST test set through `mlp`", 10_000, *DIGITLAB, "predict", MNIST_TEST, "--model", "mlp", repeats=5
    )
    theirs = timed("The same by a Keras script", 10_000, *script, "predict", MNIST_TEST, repeats=3)
    print(f"\nDigitLab is {theirs / ours:.1f}× faster than the Keras script.")


def milliseconds(action: Any) -> str:
    times = []
    for _ in range(15):
        started = time.perf_counter()
        action()
        times.append(time.perf_counter() - started)
    return f"{1000 * median(times):.1f}"


def one_at_a_time(folder: Path) -> None:
    header("One reading (ms)", "Python", "HTTP", "Socket")
    strokes = [*fresh_drawings(5)][-1]["strokes"]
    scribble = np.random.default_rng(0).normal(0, 3, (20_000, 2)).cumsum(axis=0).round(1).tolist()
    with (
        serving(folder) as server,
        httpx.Client() as client,
        connect(server.socket_url, max_size=None) as socket,
    ):

        def over_socket(body: bytes) -> None:
            socket.send(body)
            socket.recv()

        def time_drawing(name: str, strokes: object) -> None:
            body = orjson.dumps({"strokes": strokes})
            post = partial(client.post, f"{server.url}/api/predict", content=body)
            row(name, *map(milliseconds, (partial(digitlab.read, strokes), post, partial(over_socket, body))))

        time_drawing("A digit", strokes)
        time_drawing("20,000 points", [scribble])
        time_drawing("A number of 5 digits", sheet(1, 5))
        time_drawing("A sheet of 60 digits", sheet(6, 10))
        pictures = {
            "A small photo": photo(strokes, 400),
            "A photo of 12 megapixels": photo(strokes, 4000),
            "The sheet, in 12 megapixels": photo(sheet(6, 10), 4000, pen=12),
        }
        for name, picture in pictures.items():
            post = partial(client.post, f"{server.url}/api/predict", content=picture)
            row(name, *map(milliseconds, (partial(digitlab.read, picture), post)), "")
        add_models(folder)
        time_drawing("A digit, with 100 user models", strokes)


def add_models(folder: Path) -> None:
    """Copies of the small MLP, which is the size that a class trains."""
    for n in range(100):
        shutil.copytree(SHIPPED_MODELS / "mlp-numpy", folder / "models" / f"user-{n}")
    names = {f"user-{n}": f"User {n}" for n in range(100)}
    (folder / "preferences.json").write_bytes(orjson.dumps({"names": names}))


def add_collection(folder: Path) -> None:
    shutil.rmtree(folder / "models")
    collections.collections()
    rows = [
        (drawing["label"], n, orjson.dumps(drawing["strokes"]))
        for n, drawing in enumerate(fresh_drawings(20_000))
    ]
    with closing(sqlite3.connect(collections.database())) as db, db:
        db.executemany(
            "INSERT INTO drawings (collection, label, held, key, strokes) VALUES (1, ?, 0, ?, ?)", rows
        )


def large_pages(folder: Path) -> None:
    header("Page load", "First (s)", "Again (s)")
    with chromium() as browser:

        def time_pages(what: str, *paths: str) -> None:
            with serving(folder) as server:
                page = browser.new_page(**LAPTOP)
                page.set_default_timeout(120_000)
                for path in paths:
                    seconds = []
                    for _ in range(2):
                        started = time.perf_counter()
                        page.goto(f"{server.url}/{path}")
                        settle(page)
                        if path.startswith("class"):  # until the last model has its score
                            page.wait_for_selector(".st-key-hardest img")
                        seconds.append(f"{time.perf_counter() - started:.1f}")
                    row(f"`/{path}` with {what}", *seconds)

        time_pages("100 user models", "", "compare", "compare?view=robustness", "confusion")
        add_collection(folder)
        time_pages("20,000 drawings that were never scored", "class?view=wall")
        time_pages("a collection of 20,000, after a restart", "confusion?data=collection-1")


def main() -> None:
    with scratch_folder() as folder:
        os.environ["DIGITLAB_HOME"] = str(folder)
        write_inputs(folder)
        command_line(folder)
        one_at_a_time(folder)
        large_pages(folder)


if __name__ == "__main__":
    main()
