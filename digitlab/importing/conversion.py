"""What every framework's converter hands back, and the steps that they share."""

import io
import logging
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from digitlab.arrays import FULL_INK, Array
from digitlab.data.grids import side_of
from digitlab.data.shipped import shipped
from digitlab.errors import InputError, first_line
from digitlab.models.estimator import Estimator
from digitlab.models.model import Output
from digitlab.models.network import Network, softmax
from digitlab.models.onnx import COLOUR_CHANNELS
from digitlab.models.publish import TOLERANCE

ALL_DIGITS = tuple(range(10))
PROBES = 8
type Shape = tuple[int, ...]
type Forward = Callable[[Array], Array]  # from scaled pixels (n, side, side) to outputs


class Conversion(NamedTuple):
    """One reading of a model. There are several where its input size or its activation is not recorded."""

    estimator: Estimator
    side: int
    output: Output
    original: Forward | None = None  # the framework's own answer; bare arrays and graphs have none
    digits: tuple[int, ...] = ALL_DIGITS  # those that it was taught
    guess: str = ""  # a sentence about what was assumed


class NotPlainError(Exception):
    """The model is more than a plain stack of the layers that we have, so it is served as ONNX."""


def picture_side(shape: Shape) -> int | None:
    """28 or 8, if this is the shape of such a picture: flat, grey or in colour."""
    in_colour = len(shape) == 3 and shape.count(COLOUR_CHANNELS) == 1 and shape[1] != COLOUR_CHANNELS
    return side_of(tuple(length for length in shape if not (in_colour and length == COLOUR_CHANNELS)))


def picture_shapes(declared: Sequence[int | None]) -> dict[int, Shape]:
    """By side, the shapes that a model's input allows for one picture. None stands for any length."""
    shapes = {}
    for side in FULL_INK:
        for free in (side, side**2, 1):
            shape = tuple(length or free for length in declared)
            if picture_side(shape) == side:
                shapes[side] = shape
    return shapes


def wrong_input(declared: Sequence[int | None]) -> InputError:
    found = "×".join(str(length or "any") for length in declared)
    return InputError(f"expected a model of 28×28 or 8×8 pixels, found one whose input is {found}")


def wrong_outputs(count: object) -> InputError:
    return InputError(f"expected a model with ten outputs or one, found {count}")


def shaped(pixels: Array, shape: Shape) -> Array:
    """Grey pictures in the shape that a model takes, repeated in each channel if it has three."""
    grey = [1 if length == COLOUR_CHANNELS else length for length in shape]
    return np.broadcast_to(pixels.reshape(-1, *grey), (len(pixels), *shape)).copy()


def probes(side: int) -> Array:
    """A few digits to try a model on before its scaling is known: half run to 1, and half are raw."""
    pixels = shipped(side, "test").images[:PROBES].astype(np.float32)
    pixels[::2] /= FULL_INK[side]
    return pixels


def are_close(ours: Array, theirs: Array) -> bool:
    return ours.shape == theirs.shape and np.allclose(ours, theirs, TOLERANCE, TOLERANCE)


def from_stack(network: Network, side: int, original: Forward) -> Conversion:
    """A network that must answer as `original` does. Ten outputs with no activation are logits."""
    *hidden, last = network.layers
    gives_logits = last.activation == "linear" and len(last.bias) > 1
    if gives_logits:
        network = Network((*hidden, replace(last, activation="softmax")))

    def finished(pixels: Array) -> Array:
        outputs = original(pixels).reshape(len(pixels), -1)
        return softmax(outputs) if gives_logits else outputs  # which also undoes a log-softmax

    if not are_close(network(probes(side)), finished(probes(side))):
        raise NotPlainError
    return Conversion(network, side, network_output(network), finished)


def network_output(network: Network) -> Output:
    last = network.layers[-1]
    if len(last.bias) not in (1, 10):
        raise wrong_outputs(len(last.bias))
    return "value" if len(last.bias) == 1 else "probabilities" if last.activation == "softmax" else "scores"


@contextmanager
def library_call(failure: str, advice: str = "") -> Iterator[None]:
    """Run a loader or an exporter without its chatter. Whatever it raises is about the user's model."""
    level = logging.root.manager.disable
    logging.disable()
    try:
        with warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()):
            yield
    except InputError, NotPlainError, MemoryError:
        raise
    except Exception as error:
        raise InputError(f"{failure} ({first_line(error)}). {advice}".strip()) from error
    finally:
        logging.disable(level)
