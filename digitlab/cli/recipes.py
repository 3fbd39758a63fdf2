"""A recipe on the command line: its name or file, and an option for each setting."""

from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from digitlab.errors import InputError
from digitlab.training.presets import RECIPES, Preset
from digitlab.training.recipe import SETTINGS, Recipe, read_recipe_file

RECIPE_LIST = f"Recipes: {', '.join(RECIPES)}."


def recipe_options(command: Callable[..., None]) -> Callable[..., None]:
    for spec in reversed(fields(Recipe)):
        setting, flag = SETTINGS[spec.name], spec.name.replace("_", "-")
        valid = ", ".join(map(str, setting.choices)) or " to ".join(f"{n:,}" for n in setting.limits or ())
        text = f"{setting.label}: {setting.help[0].lower()}{setting.help[1:]}" + (
            f" ({valid})." if valid else "."
        )
        names = f"--{flag}/--no-{flag}" if isinstance(spec.default, bool) else f"--{flag}"
        extras: dict[str, Any] = {"multiple": True, "callback": _only_one} if spec.name == "data" else {}
        command = click.option(names, type=type(spec.default), default=None, help=text, **extras)(command)
    return command


def _only_one(_context: click.Context, option: click.Parameter, values: tuple[Any, ...]) -> Any:
    """click would keep the last of a repeated option, and so drop a --data without a word."""
    if len(values) > 1:
        raise click.UsageError(f"{option.opts[0]} takes one source; put several files in a folder")
    return values[0] if values else None


def chosen_preset(recipe: str, options: dict[str, Any]) -> Preset:
    """Once a setting is changed, what was said about the preset no longer holds."""
    if recipe not in RECIPES and not Path(recipe).is_file():
        raise InputError(f"there is no recipe or file “{recipe}”; choose from {', '.join(RECIPES)}")
    for key in ("data", "base"):
        if options.get(key) == "":  # as from a shell variable that was never set
            raise InputError(f"--{key} is empty")
    start = RECIPES.get(recipe) or Preset("", "", read_recipe_file(Path(recipe)))
    chosen = start.recipe.changed({key: value for key, value in options.items() if value is not None})
    return start if chosen == start.recipe else Preset("", "", chosen)
