"""`digitlab predict` and `digitlab evaluate`."""

import sys
from collections import Counter
from pathlib import Path

import click

from digitlab.cli.output import counted, json_flag, printable, write_columns, write_json, write_note
from digitlab.data.dataset import picture_hashes
from digitlab.data.readers import idx
from digitlab.data.readers.files import read_sources
from digitlab.errors import InputError
from digitlab.ink.sample import Sample
from digitlab.models import store
from digitlab.models.catalogue import is_shipped
from digitlab.reading.readings import ModelSet, Reading, choose_models, read_stream
from digitlab.spreadsheet import csv_text

ROW_SEPARATOR = " / "  # so that a sheet, too, takes one line

model_option = click.option(
    "--model", "ids", multiple=True, metavar="ID", help="Ask only this model; may be repeated. Default: all."
)


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@model_option
@click.option("--json", is_flag=True, help="Write each reading as a line of JSON.")
@click.option("--csv", is_flag=True, help="Write CSV, with a column for each model.")
@click.option("--kaggle", is_flag=True, help="Write CSV as ImageId,Label.")
def predict(files: tuple[str, ...], ids: tuple[str, ...], **forms: bool) -> None:
    """Read digits: a line for each, in order.

    FILE is a picture, a drawings file, a table, an IDX or NumPy file, or a folder of them.
    What cannot be read is reported and the rest is still read; the exit status is then 1.
    """
    if sum(forms.values()) > 1:
        raise click.UsageError("give only one of --json, --csv and --kaggle")
    form = next((name for name, is_chosen in forms.items() if is_chosen), None)
    model_set, failed = choose_models(ids), False
    named = any(Path(file).is_dir() for file in files)  # a folder's order is not the caller's own
    headers = {
        "csv": ["source", "text", "reason", *(model.id for model in model_set.models)],
        "kaggle": ["ImageId", "Label"],
    }
    if form in headers:
        sys.stdout.write(csv_text([headers[form]]))
    results = read_stream(read_sources(files, write_note), model_set)
    for number, result in enumerate(counted(results, quiet=sys.stdout.isatty()), 1):
        if isinstance(result, InputError):
            failed = True
            if form == "json":
                write_json({"error": printable(str(result))})
            else:
                click.echo(f"Error: {printable(str(result))}", err=True)
            continue
        sample, reading = result
        if form == "json":
            write_json(reading | {"source": printable(sample.source)} if named else reading)
        else:
            sys.stdout.write(_line(form, number, sample, reading, model_set))
    sys.exit(int(failed))


def _line(form: str | None, number: int, sample: Sample, reading: Reading, model_set: ModelSet) -> str:
    digits = {model_id: answer["digit"] for model_id, answer in reading["models"].items()}
    source = printable(sample.source)
    if form == "kaggle":  # every row there is a digit, so never refuse
        return f"{number},{digits.get(model_set.primary.id, '')}\n"
    if form == "csv":
        each = [digits.get(model.id) for model in model_set.models]
        return csv_text([[source, reading["text"], reading.get("reason"), *each]])
    single = reading["text"] is not None and "digits" not in reading
    others = [
        f"{model_id} says {digit}"
        for model_id, digit in digits.items()
        if single and str(digit) != reading["text"]
    ]
    answer = (reading["text"] or reading["reason"]).replace("\n", ROW_SEPARATOR)
    return f"{source}: {answer}" + (f"  ({', '.join(others)})\n" if others else "\n")


@click.command()
@click.argument("data", nargs=-1, required=True)
@model_option
@json_flag
def evaluate(data: tuple[str, ...], ids: tuple[str, ...], as_json: bool) -> None:
    """Score each model on labelled data.

    DATA is a drawings file, a table, an IDX images file with its labels beside it, an .npz,
    a folder with a subfolder for each digit, or collection:NAME.
    """
    model_set = choose_models(ids)
    right: Counter[str] = Counter()
    learned = {
        model: set(store.results(model).learned) for model in model_set.models if not is_shipped(model)
    }
    seen: Counter[str] = Counter()
    labelled = unlabelled = singles = texts_right = 0
    errors = []
    for result in counted(read_stream(read_sources(_without_idx_labels(data), write_note), model_set)):
        if isinstance(result, InputError):
            errors.append(printable(str(result)))
            click.echo(f"Error: {errors[-1]}", err=True)
            continue
        sample, reading = result
        if sample.label is None:
            unlabelled += 1
            continue
        labelled += 1
        texts_right += reading["text"] == sample.label
        if len(sample.label) == 1:
            singles += 1
            right.update(
                key for key, answer in reading["models"].items() if str(answer["digit"]) == sample.label
            )
            seen.update(
                model.id
                for model, hashes in learned.items()
                if hashes and picture_hashes(sample.input(model.side)[None])[0] in hashes
            )
    for model_id, count in seen.items():
        write_note(f"{model_id} learned from {count:,} of these, which flatters its accuracy.")
    if not labelled:
        raise InputError(
            "nothing could be read"
            if errors and not unlabelled
            else "found no labels; `digitlab predict` needs none"
        )

    def score(correct: int, total: int) -> dict[str, float]:
        return {"accuracy": correct / total, "correct": correct, "total": total}

    text = score(texts_right, labelled)
    scores = {model.id: score(right[model.id], singles) for model in model_set.models if singles}
    if as_json:
        write_json(
            {"count": labelled, "unlabelled": unlabelled, "text": text, "models": scores, "errors": errors}
        )
    else:
        rows = [
            [name, f"{each['accuracy']:.2%}", f"{each['total'] - each['correct']:,} of {each['total']:,}"]
            for name, each in ({"the lab's answer": text} | scores).items()
        ]
        write_columns([["Model", "Accuracy", "Wrong"], *rows], left=1)
        if unlabelled:
            click.echo(f"Left out {unlabelled:,} with no label.")
    sys.exit(int(bool(errors)))


def _without_idx_labels(sources: tuple[str, ...]) -> list[str]:
    """An IDX labels file is read along with its images, so naming both is fine."""
    has_images = any(map(idx.IMAGES_NAME.search, sources))
    return [source for source in sources if not (has_images and idx.LABELS_NAME.search(source))]
