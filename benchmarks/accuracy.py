"""Error rates on other people's handwriting.

Each set is split by writer (non-digits by kind). Styles and thresholds are tuned on the
study half; only the other half is published.
"""

import argparse
import gzip
import io
import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from benchmarks.harness import header, row
from digitlab.data.readers.files import read_source
from digitlab.ink.pictures import read_picture
from digitlab.ink.sample import Sample
from digitlab.ink.strokes import bounds, check_strokes
from digitlab.reading.readings import Reading, choose_models, read_samples

DIGIT_SETS = ("pendigits", "digilets", "chars74k")
PAD = 280


def studied(writer: str) -> bool:
    """Writers 0, 1, 4, 5, 8, 9 …: pairs, because some sets have only even or odd numbers."""
    return int(re.findall(r"\d+", writer)[0]) // 2 % 2 == 0


def drawings(data: Path, name: str, study: bool) -> list[Sample]:
    with gzip.open(data / "drawings" / f"{name}.jsonl.gz") as file:
        lines = [json.loads(line) for line in file]
    kinds = sorted({line.get("kind", "").lower() for line in lines})[::2]
    return [
        Sample(check_strokes(line["strokes"]), label=line.get("label"))
        for line in lines
        if (line["kind"].lower() in kinds if "kind" in line else studied(line["writer"])) == study
    ]


def pictures(folder: Path) -> list[Sample]:
    samples = list(read_source(folder))
    for sample in samples:
        if not isinstance(sample, Sample):
            raise sample
    return [sample for sample in samples if isinstance(sample, Sample)]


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


def sets(data: Path, study: bool) -> Iterator[tuple[str, list[Sample]]]:
    everyday: list[Sample] = []
    for name in (*DIGIT_SETS, "numbers", "not-digits"):
        samples = drawings(data, name, study)
        everyday += samples[:: len(samples) // 250] if name in DIGIT_SETS else []
        yield name, samples
    for pen in (1, 3, 8, 14, 20):
        yield f"canvas PNG, {pen} px pen", [as_canvas_png(sample, pen) for sample in everyday]
    for name in ("numbers", "not-digits"):
        yield f"{name} as PNG, 3 px pen", [as_canvas_png(each, 3) for each in drawings(data, name, study)]
    scans = pictures(data / "pictures" / "scans")
    yield "scans", [scan for scan in scans if studied(Path(scan.source).name) == study]
    for name in ("photos", "awkward"):  # too few to split
        yield name, pictures(data / "pictures" / name)


def error(samples: list[Sample], readings: list[Reading], answer: Callable[[Reading], object]) -> str:
    wrong = [answer(reading) != sample.label for sample, reading in zip(samples, readings, strict=True)]
    return f"{np.mean(wrong):.2%} ({sum(wrong)})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with drawings/ and pictures/")
    parser.add_argument("--study", action="store_true", help="measure the study half instead")
    options = parser.parse_args()
    model_set = choose_models()
    shown = [model.id for model in model_set.models if model.id in ("cnn", "mlp", "mlp-8x8", "logistic-8x8")]
    header("Set", "Count", "The lab's `text`", *(f"`{name}`" for name in shown))
    for name, samples in sets(options.data, options.study):
        readings = read_samples(samples, model_set)
        cells = [name, f"{len(samples):,}", error(samples, readings, lambda reading: reading["text"])]
        for model in shown:
            single = all(sample.label and len(sample.label) == 1 for sample in samples)

            def digit(reading: Reading, model: str = model) -> str:
                return str(reading["models"].get(model, {}).get("digit"))

            cells.append(error(samples, readings, digit) if single else "")
        row(*cells)
    print(f"\n{model_set.primary.id} on the MNIST test set: {1 - model_set.primary.card.test_accuracy:.2%}")


if __name__ == "__main__":
    main()
