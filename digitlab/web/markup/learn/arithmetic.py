"""One weight's update, written out."""

from typing import Annotated, Any

import msgspec
import numpy as np

from digitlab.errors import InputError
from digitlab.training.interactive.run import Update

MOST_TERMS = 3  # of a batch's sum

type Index = Annotated[int, msgspec.Meta(ge=0)]


class Weight(msgspec.Struct, frozen=True):
    """An end that is left out is the one whose weight changed most."""

    layer: Index
    source: Index | None = None
    target: Index | None = None


def arithmetic(update: Update, wanted: Weight) -> dict[str, Any]:
    layer, source, target = _located(update, wanted)
    gradient = update.step.gradients[layer].weights[source, target]
    old, new = (network.layers[layer].weights[source, target] for network in (update.before, update.after))
    if len(update.labels) == 1:
        lines = _for_one_picture(update, layer, source, target)
    else:
        lines = [_for_a_batch(update, layer, source, target)]
    moved = f"{number(old)} − {update.learning_rate:g} × {_factor(gradient)}"
    lines.append(_line("New weight = weight − learning rate × gradient", moved, new))
    return {"layer": layer, "source": source, "target": target, "html": "".join(lines)}


def number(value: float, digits: int = 4) -> str:
    """With so many significant digits, and no exponent unless it is tiny."""
    return f"{value + 0:.{digits}g}".replace("-", "−")  # adding 0 turns −0 into 0


def _located(update: Update, wanted: Weight) -> tuple[int, int, int]:
    try:
        sizes = np.abs(update.step.gradients[wanted.layer].weights)  # (inputs, units)
        sources = np.arange(sizes.shape[0]) if wanted.source is None else np.array([wanted.source])
        targets = np.arange(sizes.shape[1]) if wanted.target is None else np.array([wanted.target])
        candidates = sizes[np.ix_(sources, targets)]
    except IndexError:
        raise InputError("this network has no such weight") from None
    row, column = np.unravel_index(candidates.argmax(), candidates.shape)
    return wanted.layer, int(sources[row]), int(targets[column])


def _for_one_picture(update: Update, layer: int, source: int, target: int) -> list[str]:
    traces, z_gradients, gradients = update.step
    x, z, a = traces[layer]
    at_neuron = z_gradients[layer][0, target]
    if layer == len(traces) - 1:
        words = "Neuron's gradient = probability − label"
        sum_ = f"{number(a[0, target])} − {int(target == update.labels[0])}"
    else:
        own, above = update.before.layers[layer : layer + 2]
        passed_back = above.operation.backward(above, a, z_gradients[layer + 1])[0, target]
        slope = own.nonlinearity.backward(z, a, np.ones_like(a))[0, target]
        words = f"Neuron's gradient = what flows back × slope of {own.activation}"
        sum_ = f"{number(passed_back)} × {_factor(slope)}"
    product = f"{number(x.flat[source])} × {_factor(at_neuron)}"
    return [
        _line(words, sum_, at_neuron),
        _line(
            "Weight's gradient = input × neuron's gradient", product, gradients[layer].weights[source, target]
        ),
    ]


def _for_a_batch(update: Update, layer: int, source: int, target: int) -> str:
    batch = len(update.labels)
    inputs = update.step.traces[layer].x.reshape(batch, -1)[:, source]
    at_neuron = update.step.z_gradients[layer][:, target] * batch  # each picture's own
    order = np.argsort(-np.abs(inputs * at_neuron))
    largest, others = order[:MOST_TERMS], order[MOST_TERMS:]
    terms = [f"{_factor(inputs[n])} × {_factor(at_neuron[n])}" for n in largest]
    if len(others):
        terms.append(
            f"{_factor(inputs[others] @ at_neuron[others])} <small>from the other {len(others)}</small>"
        )
    return _line(
        "Weight's gradient = the batch's mean of input × neuron's gradient",
        f"({' + '.join(terms)}) / {batch}",
        update.step.gradients[layer].weights[source, target],
    )


def _factor(value: Any) -> str:
    return f"({number(value)})" if value < 0 else number(value)


def _line(words: str, sum_: str, result: float) -> str:
    return f"<dt>{words}</dt><dd>{sum_} = <b>{number(result)}</b></dd>"
