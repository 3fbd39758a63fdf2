"""The pieces that a script is put together from."""

from typing import NamedTuple

from digitlab.training.feasible import SHIPPED_PICTURES
from digitlab.training.recipe import Recipe

ONE_HOT = """# One-hot labels: a 3 becomes [0 0 0 1 0 0 0 0 0 0].
targets = np.eye(10, dtype="float32")[y_train]"""


class Body(NamedTuple):
    """What a framework adds to a script whose data is loaded and scaled."""

    imports: list[str]
    cells: list[str]
    accuracy: str  # an expression
    model: str = "model"  # what to give to `import_model`


def may_need_more_steps(recipe: Recipe) -> bool:
    """Whether the data could be so small that `min_steps` decides how long it trains."""
    return recipe.epochs * _fewest_pictures(recipe) / recipe.batch < recipe.min_steps


def steps_line(recipe: Recipe) -> str:
    steps = f"round({recipe.epochs:.6g} * len(x_train) / BATCH)"
    if may_need_more_steps(recipe):
        return f"steps = max({steps}, {recipe.min_steps})"
    may_round_to_zero = recipe.epochs < 1 and recipe.epochs * _fewest_pictures(recipe) < recipe.batch
    return f"steps = max({steps}, 1)" if may_round_to_zero else f"steps = {steps}"


def batch_line(recipe: Recipe) -> str:
    """A batch cannot be larger than the data."""
    return (
        f"BATCH = {recipe.batch}"
        if recipe.batch <= _fewest_pictures(recipe)
        else f"BATCH = min({recipe.batch}, len(x_train))"
    )


def _fewest_pictures(recipe: Recipe) -> int:
    """The user's own data is not opened to write a script, so it may be of any size."""
    return 0 if recipe.data else recipe.examples or SHIPPED_PICTURES[recipe.side]
