"""Error rates on other people's handwriting."""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks import handwriting
from benchmarks.handwriting import as_canvas_png, drawings
from benchmarks.harness import header, row
from digitlab.ink.sample import Sample
from digitlab.reading.readings import ModelSet, choose_models, read_samples

DIGIT_SETS = ("pendigits", "digilets", "chars74k", "finger")
MODELS = ("cnn", "mlp", "mlp-8x8", "logistic-8x8")
PENS = (1, 8, 20)


def sets(data: Path, study: bool) -> Iterator[tuple[str, list[Sample]]]:
    drawn = {
        name: drawings(data, name, study)
        for name in (*DIGIT_SETS, "not-digits", "numbers", "written-numbers")
    }
    written = drawn.pop("written-numbers")
    yield from drawn.items()
    for kind in ("whole", "decimal", "negative"):
        yield f"written-numbers, {kind}", [sample for sample in written if sample.source == kind]
    for name in ("scans", "thick", "small"):
        yield name, handwriting.half_of_pictures(data, name, study)
    for name in ("photos", "awkward"):  # too few to split
        yield name, handwriting.pictures(data / "pictures" / name)
    yield "cases", handwriting.cases(data)
    for side in (28, 8):
        yield f"class means, {side}×{side}", handwriting.class_means(side)
        yield f"random noise, {side}×{side}", handwriting.noise(side)
    some_digits = [sample for name in DIGIT_SETS for sample in drawn[name][:: len(drawn[name]) // 200]]
    for pen in PENS:
        yield f"digits as PNG, {pen} px pen", [as_canvas_png(sample, pen) for sample in some_digits]
    for name, samples in (
        ("numbers", drawn["numbers"]),
        ("written-numbers", written),
        ("not-digits", drawn["not-digits"]),
    ):
        yield f"{name} as PNG, 3 px pen", [as_canvas_png(sample, 3) for sample in samples]


def rate(wrong: int, count: int) -> str:
    return f"{wrong / count:.2%} ({wrong})"


def errors(answers: Sequence[str | None], samples: list[Sample]) -> str:
    return rate(
        sum(answer != sample.label for answer, sample in zip(answers, samples, strict=True)), len(samples)
    )


def edit_distance(first: str, second: str) -> int:
    """Levenshtein's: how many characters must be added, dropped or changed."""
    above = list(range(len(second) + 1))
    for n, a in enumerate(first, 1):
        line = [n]
        for m, b in enumerate(second):
            line.append(min(above[m] + (a != b), above[m + 1] + 1, line[m] + 1))
        above = line
    return above[-1]


def print_sets(data: Path, study: bool, models: ModelSet) -> None:
    header("Set", "Count", "The lab's `text`", *(f"`{name}`" for name in MODELS))
    digits: list[str | None] = []
    unmarked: list[bool] = []
    for name, samples in sets(data, study):
        readings = read_samples(samples, models)
        texts = [reading["text"] for reading in readings]
        cells = [""] * len(MODELS)
        if all(sample.label and len(sample.label) == 1 for sample in samples):
            answers = ([str(each["models"].get(key, {}).get("digit")) for each in readings] for key in MODELS)
            cells = [errors(each, samples) for each in answers]
        row(name, f"{len(samples):,}", errors(texts, samples), *cells)
        if name in DIGIT_SETS:
            digits += texts
        if name.startswith("written-numbers,"):
            pairs = zip(texts, samples, strict=True)
            unmarked += [text not in (None, sample.label) and "?" not in text for text, sample in pairs]

    def total(name: str, wrong: int, count: int) -> None:
        row(name, f"{count:,}", rate(wrong, count), *[""] * len(MODELS))

    total("the first four sets, refused", digits.count(None), len(digits))
    total("written-numbers, wrong with no `?`", sum(unmarked), len(unmarked))
    sheets = handwriting.sheets(data)
    labels = [sheet.label or "" for sheet in sheets]
    read = [(reading["text"] or "").replace(" ", "") for reading in read_samples(sheets, models)]
    total("sheets, characters", sum(map(edit_distance, read, labels, strict=True)), sum(map(len, labels)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with drawings/, pictures/, sheets/ and cases/")
    parser.add_argument("--study", action="store_true", help="measure the study half instead")
    options = parser.parse_args()
    models = choose_models(MODELS)
    print_sets(options.data, options.study, models)
    print(f"\n`{models.primary.id}` on the MNIST test set: {1 - models.primary.card.test_accuracy:.2%}")


if __name__ == "__main__":
    main()
