"""`digitlab models`, `train`, `import` and `export`."""

import sys
from pathlib import Path
from typing import Any

import click

from digitlab.cli.output import json_flag, printable, write_columns, write_json, write_note
from digitlab.cli.recipes import RECIPE_LIST, chosen_preset, recipe_options
from digitlab.errors import InputError
from digitlab.importing.options import SCALINGS, Options
from digitlab.models import store
from digitlab.models.catalogue import catalogue, is_shipped, load_model
from digitlab.models.claims import Claim
from digitlab.models.manage import check_can_save
from digitlab.models.model import Model
from digitlab.training.jobs.outcome import Outcome, accuracy_before, outcome

BAR = "{l_bar}{bar}| {elapsed}<{remaining}{postfix}"

name_option = click.option(
    "--name", help="Its name; the id is a plain form of it. Default: the next free id."
)


@click.command()
@json_flag
def models(as_json: bool) -> None:
    """List the models, with their test accuracy beside the reference figure."""
    found = catalogue()
    for problem in found.problems:
        click.echo(problem, err=True)
    if as_json:
        write_json([_summary(model) for model in found.models.values()])
        return
    rows = [
        [
            model.id,
            model.name,
            f"{model.side}×{model.side}",
            f"{model.estimator.parameters:,}",
            f"{model.card.test_accuracy:.2%}",
            f"{model.card.reference:.2%}" if model.card.reference else "",
        ]
        for model in found.models.values()
    ]
    write_columns([["Id", "Name", "Input", "Parameters", "Test", "Reference"], *rows], left=3)


@click.command(epilog=RECIPE_LIST)
@click.argument("recipe")
@name_option
@json_flag
@recipe_options
def train(recipe: str, name: str | None, as_json: bool, **settings: Any) -> None:
    """Train a model into your data folder.

    RECIPE is a recipe's name or a TOML file of settings. Options change its settings.
    """
    from tqdm import tqdm

    from digitlab.training import train

    preset = chosen_preset(recipe, settings)
    check_can_save()
    base = store.results(load_model(preset.recipe.base)) if preset.recipe.base else None
    with (
        Claim(name, Path(recipe).stem) as claim,
        tqdm(total=1, desc=claim.id, bar_format=BAR, disable=None) as bar,
    ):

        def report(progress: Any) -> None:
            for last in progress.history.points[-1:]:
                bar.set_postfix_str(f"{last['split']} {last['accuracy']:.1%}", refresh=False)
            bar.update(progress.done - bar.n)

        model = train.train(preset._replace(name=claim.name), claim.folder, report)
    if as_json:
        write_json(_summary(model))
    else:
        _announce(model, outcome(model.card, True, accuracy_before(base.test, model) if base else None))


@click.command("import", epilog=f"Scalings: {', '.join(SCALINGS)}.")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "--name", help="Its name; the id is a plain form of it. Default: the file's, or an export's own."
)
@click.option("--group", help="A name for them all. Default, for several: the folder's or the zip's.")
@click.option("--scaling", metavar="NAME", help="How the model's pixels were scaled. Default: what fits.")
@click.option("--divisor", type=float, help="Or what they were divided by.")
@click.option("--offset", type=float, help="And what was taken from them before that.")
@click.option(
    "--activation", help="Of an .npz's hidden layers: sigmoid, relu, tanh or linear. Default: what fits."
)
@json_flag
def import_model(
    files: tuple[str, ...], name: str | None, group: str | None, as_json: bool, **given: Any
) -> None:
    """Add models from .onnx, .keras, .h5, .npz or .digitlab files, or from folders and zips of them."""
    from digitlab.importing.batch import Batch

    if "" in files:  # Path would take it for this whole folder
        raise InputError("a file's name is empty")
    options, all_imported = Options(**given), True
    with Batch([Path(file) for file in files]) as batch:
        for source, model, problem, note, is_repeat in batch.run(name, group, options):
            all_imported &= model is not None
            if as_json:
                write_json(
                    (_summary(model) if model else {"error": f"{source}: {problem}"}) | {"source": source}
                )
            elif model and not is_repeat:
                _announce(model, outcome(model.card, was_trained=False))
            elif problem:
                lines = f"Error: {printable(source)}: {problem}".split("\n")
                click.echo("\n    ".join(map(printable, lines)), err=True)
            sys.stdout.flush()
            if note:
                write_note(note)
    sys.exit(0 if all_imported else 1)


@click.command("export")
@click.argument("model_id", metavar="ID")
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
def export_model(model_id: str, file: Path | None) -> None:
    """Save a model as one file, ID.digitlab by default. Never overwrites."""
    from digitlab.importing.exports import save_export

    path = file or Path(f"{model_id}.digitlab")
    save_export(load_model(model_id), path)
    click.echo(path)
    if path.suffix != ".digitlab":
        write_note("whatever its name, this is a .digitlab file, which only `digitlab import` reads.")


def _announce(model: Model, result: Outcome) -> None:
    score, *details = result.sentences
    click.echo(f"{model.id}: {score} Saved in {model.folder}")
    if model.card.group:
        details.append(f"It is in the group “{model.card.group}”.")
    for sentence in details:
        click.echo(f"  {printable(sentence)}")


def _summary(model: Model) -> dict[str, Any]:
    card = model.card
    return {
        "id": model.id,
        "name": model.name,
        "input": f"{model.side}x{model.side}",
        "output": card.output,
        "framework": card.framework,
        "parameters": model.estimator.parameters,
        "test_accuracy": card.test_accuracy,
        "reference_accuracy": card.reference,
        "train_accuracy": card.train_accuracy,
        "train_seconds": card.train_seconds,
        "data": card.data,
        "about": card.about,
        "group": card.group or None,
        "shipped": is_shipped(model),
    }
