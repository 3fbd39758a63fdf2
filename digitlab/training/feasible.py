"""Refuse a recipe that cannot work here, before any time is spent on it."""

import psutil

from digitlab.errors import InputError, TooLargeError
from digitlab.models.catalogue import load_model
from digitlab.models.model import Model
from digitlab.models.network import Network
from digitlab.training.recipe import DESCENT, FORESTS, Recipe

MAX_PARAMETERS = 20_000_000  # every model answers on every pointer move
MAX_FOREST_NODES = 20_000_000
MAX_MULTIPLY_ADDS = 1e15  # about a day on two cores
FRAMEWORK_BYTES = 700_000_000


def can_fine_tune(model: Model) -> bool:
    core = model.estimator
    return (
        isinstance(core, Network)
        and model.card.output == "probabilities"
        and all(layer.kind != "scale" for layer in core.layers)
    )


def check_feasible(recipe: Recipe) -> None:
    if recipe.base:
        base = load_model(recipe.base)
        if not can_fine_tune(base):
            raise InputError(f"base: “{base.name}” is not a network that can be fine-tuned")
        if recipe.non_digits and not base.can_refuse:
            raise InputError(f"non_digits: “{base.name}” has no output for them")
    shipped = 60_000 if recipe.side == 28 else 1000
    pictures = min(recipe.examples or shipped, shipped) + recipe.generated + recipe.non_digits
    pixels = pictures * recipe.side**2
    if recipe.kind in DESCENT:
        parameters, units, multiply_adds = _network_size(recipe)
        if parameters > MAX_PARAMETERS:
            raise TooLargeError(f"this network has {parameters:,} weights; the limit is {MAX_PARAMETERS:,}")
        if 3 * multiply_adds * pictures * recipe.epochs * recipe.tries > MAX_MULTIPLY_ADDS:
            raise TooLargeError("this recipe would train for days; use fewer epochs or a smaller network")
        needed = 3 * pixels + 60 * parameters * recipe.tries + 24 * units * min(recipe.batch, pictures)
    elif recipe.kind in FORESTS:
        nodes = recipe.trees * pictures // 3
        if nodes > MAX_FOREST_NODES:
            raise TooLargeError(
                f"this forest would have about {nodes:,} nodes; the limit is {MAX_FOREST_NODES:,}"
            )
        needed = 6 * pixels + 400 * nodes
    else:
        needed = 30 * pixels
    needed += FRAMEWORK_BYTES
    free = psutil.virtual_memory().available
    if needed > free:
        raise TooLargeError(
            f"this recipe needs about {needed / 1e9:.1f} GB of memory, and {free / 1e9:.1f} GB is free"
        )


def _network_size(recipe: Recipe) -> tuple[int, int, int]:
    """Weights, units and multiply-adds for one picture."""
    side, depth = recipe.side, 1
    parameters, units, multiply_adds = 0, side**2, 0
    for step in recipe.convolutions:
        if step is None:
            side //= 2
            continue
        side = -(-side // step.stride)
        weights = step.size**2 * depth * step.filters
        depth = step.filters
        parameters += weights
        units += side**2 * depth
        multiply_adds += side**2 * weights
    inputs = side**2 * depth
    for width in (*recipe.hidden_units, 10):
        parameters += inputs * width
        multiply_adds += inputs * width
        units += width
        inputs = width
    return parameters, units, multiply_adds
