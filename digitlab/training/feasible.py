"""Refuse a recipe that cannot work here, before any time is spent on it."""

from typing import NamedTuple

import numpy as np
import psutil

from digitlab.errors import InputError, TooLargeError
from digitlab.importing.availability import require_tensorflow
from digitlab.importing.limits import MAX_PARAMETERS
from digitlab.models.catalogue import load_model
from digitlab.models.model import Model
from digitlab.models.network import Network
from digitlab.training.algorithms import TENSORFLOW_FRAMEWORKS
from digitlab.training.recipe import Recipe

MAX_MULTIPLY_ADDS = 1e15  # about a day on two cores
SHIPPED_PICTURES = {28: 60_000, 8: 1000}
PASSES_A_STEP = 3  # the backward pass costs twice the forward one
PICTURES_A_NODE = 3  # in a fully grown tree

# Peak memory, in bytes
FRAMEWORK = 700_000_000
A_PIXEL_IN_BATCHES, A_PIXEL_IN_TREES, A_PIXEL_IN_A_SOLVER = 3, 6, 30
A_WEIGHT = 60  # with its gradient, the optimiser's state and checkpoints
AN_ACTIVATION = 24
A_NODE = 400


class NetworkSize(NamedTuple):
    parameters: int
    activations: int  # for one picture
    multiply_adds: int


def can_fine_tune(model: Model) -> bool:
    network = model.estimator
    return (
        isinstance(network, Network)
        and model.card.output == "probabilities"
        and all(layer.kind != "scale" for layer in network.layers)
        and not any(layer.padding and layer.kind != "convolution" for layer in network.layers)  # not in Keras
    )


def check_feasible(recipe: Recipe, own_pictures: int | None = None) -> None:
    """The size of the user's own data is known only once it has been read, so then this is asked again."""
    if recipe.algorithm.framework in TENSORFLOW_FRAMEWORKS:
        require_tensorflow("this recipe", "The plain NumPy MLP and the scikit-learn models work without it.")
    base = _base(recipe)
    side = base.side if base else recipe.side
    real = own_pictures or (0 if recipe.data else SHIPPED_PICTURES[side])
    pictures = min(recipe.examples or real, real) + recipe.generated + recipe.non_digits
    most = recipe.algorithm.most_pictures
    if most and pictures > most:
        raise TooLargeError(f"this kind of model learns from at most {most:,} pictures; got {pictures:,}")
    pixels = pictures * side**2
    if recipe.uses("epochs"):
        size = _size_of(base) if base else _size_for(recipe)
        needed = A_PIXEL_IN_BATCHES * pixels + _descent_bytes(recipe, size, pictures)
    elif recipe.uses("trees"):
        needed = A_PIXEL_IN_TREES * pixels + _forest_bytes(recipe, pictures)
    else:
        needed = A_PIXEL_IN_A_SOLVER * pixels
        _check_parameters(pictures * recipe.components * recipe.uses("components"), "stored numbers")
    needed += FRAMEWORK
    free = psutil.virtual_memory().available
    if needed > free:
        raise TooLargeError(
            f"this recipe needs about {needed / 1e9:.1f} GB of memory, and {free / 1e9:.1f} GB is free"
        )


def _base(recipe: Recipe) -> Model | None:
    if not recipe.base:
        return None
    base = load_model(recipe.base)
    if not can_fine_tune(base):
        raise InputError(f"base: “{base.name}” is not a network that can be fine-tuned")
    if recipe.non_digits and not base.can_refuse:
        raise InputError(f"non_digits: “{base.name}” has no output for them")
    return base


def _check_parameters(count: int, what: str) -> None:
    if count > MAX_PARAMETERS:
        raise TooLargeError(f"this model would have about {count:,} {what}; the limit is {MAX_PARAMETERS:,}")


def _descent_bytes(recipe: Recipe, size: NetworkSize, pictures: int) -> int:
    _check_parameters(size.parameters, "weights")
    batch = min(recipe.batch, pictures)
    seen = max(pictures * recipe.epochs, batch * recipe.min_steps) * recipe.tries
    if PASSES_A_STEP * size.multiply_adds * seen > MAX_MULTIPLY_ADDS:
        raise TooLargeError("this recipe would train for days; use fewer epochs or a smaller network")
    return A_WEIGHT * size.parameters * recipe.tries + AN_ACTIVATION * size.activations * batch


def _forest_bytes(recipe: Recipe, pictures: int) -> int:
    nodes_a_tree = pictures // PICTURES_A_NODE
    if recipe.depth:
        nodes_a_tree = min(nodes_a_tree, 2 ** (recipe.depth + 1))
    _check_parameters(recipe.trees * nodes_a_tree, "nodes")
    return A_NODE * recipe.trees * nodes_a_tree


def _size_of(base: Model) -> NetworkSize:
    network = base.as_kind(Network)
    outputs = network.activations(np.zeros((1, base.side, base.side), np.float32))
    activations = base.side**2 + sum(output.size for output in outputs)
    return NetworkSize(network.parameters, activations, network.multiply_adds(base.side))


def _size_for(recipe: Recipe) -> NetworkSize:
    side, channels = recipe.side, 1
    parameters, activations, multiply_adds = 0, side**2, 0
    for step in recipe.convolutions:
        if step is None:
            side //= 2
            continue
        side = -(-side // step.stride)
        weights = step.size**2 * channels * step.filters
        channels = step.filters
        parameters += weights
        activations += side**2 * channels
        multiply_adds += side**2 * weights
    inputs = side**2 * channels
    for units in (*recipe.hidden_units, 10):
        parameters += inputs * units
        multiply_adds += inputs * units
        activations += units
        inputs = units
    return NetworkSize(parameters, activations, multiply_adds)
