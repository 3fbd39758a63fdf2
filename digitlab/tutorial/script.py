"""A whole script: load, scale, one-hot, build, fit, score."""

import json
from textwrap import fill

from digitlab.arrays import FULL_INK
from digitlab.data.splits import SHIPPED_NAMES, validation_count
from digitlab.errors import InputError
from digitlab.training.feasible import SHIPPED_PICTURES
from digitlab.training.presets import command_for
from digitlab.training.recipe import KINDS, Recipe
from digitlab.tutorial import by_descent, for_keras, for_scikit

BODIES = {
    "scikit-learn": for_scikit.body,
    "keras": for_keras.body,
    "tensorflow": by_descent.tensorflow_body,
    "numpy": by_descent.numpy_body,
}
WIDTH = 96


def script(recipe: Recipe) -> str:
    return "\n\n".join(cells(recipe)) + "\n"


def notebook(recipe: Recipe) -> str:
    """The same script in Jupyter's format, version 4.4."""
    code: list[dict[str, object]] = [
        {"cell_type": "code", "metadata": {}, "execution_count": None, "outputs": [], "source": cell}
        for cell in cells(recipe)
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return json.dumps(
        {"cells": code, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 4}, indent=1
    )


def cells(recipe: Recipe) -> list[str]:
    if recipe.base:
        raise InputError(
            f"a fine-tuned model starts from another, so it has no script. Run:\n{command_for(recipe)}"
        )
    full_ink = 1 if recipe.scale_pixels else FULL_INK[recipe.side]
    body = BODIES[recipe.algorithm.framework](recipe, full_ink)
    scaling = "0-to-1" if recipe.scale_pixels else "raw"  # a search can mistake a weak model's
    score = (
        f'accuracy = {body.accuracy}\nprint(f"{{accuracy:.4f}}")\n\n'
        "# To put it on the board beside the others:\n"
        f'# digitlab.import_model({body.model}, "My model", scaling="{scaling}")'
    )
    imports = "\n".join([*body.imports, "", "import digitlab"])
    return [f"{_heading(recipe)}\n\n{imports}", _load(recipe), _scale(recipe), *body.cells, score]


def _heading(recipe: Recipe) -> str:
    heading = f"# {KINDS[recipe.kind]}, on digits of {recipe.side} by {recipe.side} pixels."
    left_out = {
        "DigitLab's handwriting generator": recipe.generated or recipe.non_digits,
        "DigitLab's augmentation": recipe.wobble,
        "a choice among several seeds": recipe.tries > 1 and recipe.algorithm.framework != "keras",
    }
    needs = " and ".join(name for name, needed in left_out.items() if needed)
    if not needs:
        return heading
    note = f"The full recipe needs {needs}, which this script goes without. To train it in full, run:"
    comment = fill(note, WIDTH, initial_indent="# ", subsequent_indent="# ")
    command = " ".join(command_for(recipe).splitlines())  # a file's name must not end the comment
    return f"{heading}\n{comment}\n#   {command}"


def _load(recipe: Recipe) -> str:
    source = f'"{SHIPPED_NAMES[recipe.side]}"'
    if recipe.data:
        source = f"{recipe.data!r}, side={recipe.side}" + (f", seed={recipe.seed}" if recipe.seed else "")
    lines = [f"(x_train, y_train), (x_test, y_test) = digitlab.load_data({source})"]
    if recipe.validation and not recipe.data:
        count = validation_count(recipe.validation, SHIPPED_PICTURES[recipe.side])
        lines.append(
            f"x_train, y_train = x_train[{count}:], y_train[{count}:]  # the first are for validation"
        )
    if recipe.examples:
        lines.append(f"x_train, y_train = x_train[:{recipe.examples}], y_train[:{recipe.examples}]")
    return "\n".join(lines)


def _scale(recipe: Recipe) -> str:
    full_ink = FULL_INK[recipe.side]
    comment = f"# A row for each picture, with its pixels from 0 to {1 if recipe.scale_pixels else full_ink}."
    divide = f" / {full_ink}" if recipe.scale_pixels else ""
    lines = [
        f'{x} = {x}.reshape(-1, {recipe.side**2}).astype("float32"){divide}' for x in ("x_train", "x_test")
    ]
    return "\n".join([comment, *lines])
