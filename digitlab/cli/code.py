"""`digitlab code`."""

from typing import Any

import click

from digitlab.cli.recipes import RECIPE_LIST, chosen_preset, recipe_options


@click.command(epilog=RECIPE_LIST)
@click.argument("recipe")
@click.option("--notebook", "as_notebook", is_flag=True, help="Write a Jupyter notebook.")
@recipe_options
def code(recipe: str, as_notebook: bool, **settings: Any) -> None:
    """Print a short Python script that trains a recipe, and prints its accuracy.

    That is on the test set or, with --data, on the fifth of your digits that is held out.

    RECIPE is a recipe's name or a TOML file of settings. Options change its settings.
    """
    from digitlab.tutorial.script import notebook, script

    chosen = chosen_preset(recipe, settings).recipe
    click.echo(notebook(chosen) if as_notebook else script(chosen), nl=as_notebook)
