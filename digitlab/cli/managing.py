"""`digitlab models`, `train`, `import` and `export`."""

from pathlib import Path
from typing import Any

import click

from digitlab import api
from digitlab.cli.output import json_flag, write_columns, write_json
from digitlab.cli.recipes import RECIPE_LIST, chosen_preset, recipe_options
from digitlab.errors import InputError
from digitlab.models.catalogue import catalogue, is_shipped, load_model
from digitlab.models.model import Model
from digitlab.models.names import claim
from digitlab.places import user_models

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

    from digitlab.training.train import train as run

    preset = chosen_preset(recipe, settings)
    model_id, name = claim(name, Path(recipe).stem)
    with tqdm(
        total=1, desc=model_id, bar_format="{l_bar}{bar}| {elapsed}<{remaining}{postfix}", disable=None
    ) as bar:

        def report(progress: Any) -> None:
            for last in progress.history.points[-1:]:
                bar.set_postfix_str(f"{last['split']} {last['accuracy']:.1%}", refresh=False)
            bar.update(progress.done - bar.n)

        model = run(preset._replace(name=name), user_models() / model_id, report)
    _announce(model, as_json)


@click.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@name_option
@click.option(
    "--activation", help="Of an .npz's hidden layers: sigmoid, relu, tanh or linear. Default: what fits."
)
@click.option("--divisor", type=float, help="What the model's pixels were divided by. Default: what fits.")
@json_flag
def import_model(
    file: Path, name: str | None, activation: str | None, divisor: float | None, as_json: bool
) -> None:
    """Add a model from a .digitlab, .npz or .keras file."""
    _announce(api.import_model(file, name, activation=activation, divisor=divisor), as_json)


@click.command("export")
@click.argument("model_id", metavar="ID")
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
def export_model(model_id: str, file: Path | None) -> None:
    """Save a model as one file, ID.digitlab by default. Never overwrites."""
    from digitlab.importing.importer import export_model as packed

    content, path = packed(load_model(model_id)), file or Path(f"{model_id}.digitlab")
    try:
        with path.open("xb") as out:
            out.write(content)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    click.echo(path)


def _announce(model: Model, as_json: bool) -> None:
    if as_json:
        write_json(_summary(model))
        return
    click.echo(f"{model.id}: {model.card.test_accuracy:.2%} on the test set. Saved in {model.folder}")
    if not model.card.recipe:
        click.echo(model.card.about)
    for moment in ("before", "after"):
        if moment in model.card.data:
            click.echo(f"On your held-out digits, {moment} training: {model.card.data[moment]:.2%}")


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
        "shipped": is_shipped(model),
    }
