"""Other people's handwriting, and other inputs to measure reading on.

Each set is split by writer (non-digits by kind; pictures with no writer, by their number). Styles and
thresholds are tuned on the study half; only the other half is published.
"""

import gzip
import io
import json
import re
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from digitlab.arrays import FULL_INK
from digitlab.data.readers.files import read_source
from digitlab.data.shipped import shipped
from digitlab.ink.pictures import read_picture
from digitlab.ink.sample import Sample
from digitlab.ink.strokes import bounds, check_strokes

PAD = 280


def studied(writer: str) -> bool:
    """Writers 0, 1, 4, 5, 8, 9 …: pairs, because some sets have only even or odd numbers."""
    return int(re.findall(r"\d+", writer)[0]) // 2 % 2 == 0


def drawings(data: Path, name: str, study: bool) -> list[Sample]:
    """One half of a set. A sample's `source` is its kind."""
    with gzip.open(data / "drawings" / f"{name}.jsonl.gz") as file:
        lines = [json.loads(line) for line in file]
    kinds = sorted({line.get("kind", "").lower() for line in lines})[::2]
    return [
        Sample(check_strokes(line["strokes"]), label=line.get("label"), source=line.get("kind", ""))
        for line in lines
        if (studied(line["writer"]) if "writer" in line else line["kind"].lower() in kinds) == study
    ]


def pictures(folder: Path) -> list[Sample]:
    samples = list(read_source(folder))
    for sample in samples:
        if not isinstance(sample, Sample):
            raise sample
    return [sample for sample in samples if isinstance(sample, Sample)]


def half_of_pictures(data: Path, name: str, study: bool) -> list[Sample]:
    return [each for each in pictures(data / "pictures" / name) if studied(Path(each.source).name) == study]


def labelled_picture(path: Path, label: str) -> Sample:
    return Sample(read_picture(path.read_bytes()).strokes, label=label, traced=True)


def sheets(data: Path) -> list[Sample]:
    labels = json.loads((data / "sheets" / "labels.json").read_text("utf-8"))
    return [labelled_picture(data / "sheets" / name, label) for name, label in labels.items()]


def cases(data: Path) -> list[Sample]:
    """Pictures whose names begin with their digits."""
    return [labelled_picture(path, path.name.split("-")[0]) for path in sorted(data.glob("cases/*.png"))]


def class_means(side: int) -> list[Sample]:
    data = shipped(side, "train")
    means = [data.images[data.labels == digit].mean(axis=0) for digit in range(10)]
    return [Sample(grid=mean.round().astype(np.uint8), label=str(n)) for n, mean in enumerate(means)]


def noise(side: int, count: int = 500) -> list[Sample]:
    grids = np.random.default_rng(0).integers(0, FULL_INK[side], (count, side, side), np.uint8, endpoint=True)
    return [Sample(grid=grid) for grid in grids]


def as_canvas_png(sample: Sample, pen: int) -> Sample:
    """The whole pad as a canvas would save it: black ink, with the rest transparent."""
    box = bounds(sample.drawn or [])  # a number is drawn on a wider pad
    picture = Image.new("RGBA", (2 * max(PAD, round(box.right) + pen), 2 * max(PAD, round(box.bottom) + pen)))
    paint = ImageDraw.Draw(picture)
    for stroke in sample.drawn or []:
        points = [tuple(point) for point in (2 * stroke).tolist()]
        paint.line(points, "black", 2 * pen)
        for point in points:
            paint.circle(point, pen - 0.5, "black")
    file = io.BytesIO()
    picture.reduce(2).save(file, "PNG")
    return Sample(read_picture(file.getvalue()).strokes, label=sample.label, traced=True)
