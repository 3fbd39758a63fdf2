"""One step of learning as scenes: forward pass, loss, backward pass, update and new answer."""

from typing import Any, NamedTuple

import numpy as np

from digitlab.analysis.flow.connections import Connections, strongest
from digitlab.analysis.flow.forward import as_maps, forward
from digitlab.arrays import Array
from digitlab.models.loss import cross_entropy
from digitlab.models.model import ONE_HOT
from digitlab.models.network import Network
from digitlab.training.interactive.curve import gradient_size
from digitlab.training.interactive.run import Update
from digitlab.web.markup.labels import percent
from digitlab.web.markup.learn.arithmetic import number
from digitlab.web.markup.network import SMALL, Column, colour_limits, drawn_connections, painted

STAGES = {
    "forward": "Forward",
    "loss": "Loss",
    "backward": "Backward",
    "update": "Update",
    "answer": "Answer",
}
DETAIL = SMALL._replace(step=2)  # the networks are small, so every screen gets the same
CONNECTIONS = 80  # into a layer
HEADROOM = 1.05  # keeps a gradient's colour scale from ending at 1, which the picture takes for probabilities

type Parts = list[dict[str, Any]]


class Scene(NamedTuple):
    parts: Parts  # what `painted` makes: one for each column
    outputs: Array  # the network's answer at that moment
    stage: str = ""
    html: str = ""


def activation_parts(network: Network, maps: list[Array], columns: list[Column]) -> Parts:
    connections = drawn_connections(network, maps, columns, DETAIL)
    return painted(columns, maps, connections, colour_limits(network), DETAIL)


def scenes(update: Update, columns: list[Column]) -> list[Scene]:
    """Of a batch, they follow the first picture."""
    pixels, label, batch = update.pixels, int(update.labels[0]), len(update.labels)
    maps, new_maps = forward(update.before, pixels), forward(update.after, pixels)
    outputs, new_outputs = maps[-1].ravel(), new_maps[-1].ravel()
    loss, new_loss = (
        cross_entropy(network.logits(pixels[None]), update.labels[:1])[0]
        for network in (update.before, update.after)
    )
    lit = activation_parts(update.before, maps, columns)

    subject = "The digit" if batch == 1 else f"One of a batch of {batch} digits"
    forward_text = f"{subject} goes in. Each neuron weighs the layer before it, and adds up."
    probability = number(outputs[label], 2) if outputs[label] else "almost 0"  # too small for float32
    loss_text = f"It gives the {label} a probability of {probability}. The loss is −ln of that:"
    update_text = (
        f"Each weight moves against its gradient{'' if batch == 1 else ', averaged over the batch'}. "
        "The lines are the largest changes: orange rose and blue fell. Tap a neuron for the arithmetic."
    )
    answer_text = (
        f"Now it says <b>{new_outputs.argmax()}</b>. The {label} went from {percent(outputs[label])} to "
        f"{percent(new_outputs[label])}, and the loss from {loss:.2f} to {new_loss:.2f}."
    )
    return [
        *(
            Scene(lit[:count], outputs, "forward", f"<p>{forward_text}</p>")
            for count in range(1, len(lit) + 1)
        ),
        Scene(lit, outputs, "loss", f"<p>{loss_text} <b>{loss:.2f}</b>.</p>{_label_table(outputs, label)}"),
        *_backward(update, maps, lit, columns),
        Scene(_changes(update, maps, columns), outputs, "update", f"<p>{update_text}</p>"),
        Scene(
            activation_parts(update.after, new_maps, columns), new_outputs, "answer", f"<p>{answer_text}</p>"
        ),
    ]


def _backward(update: Update, maps: list[Array], lit: Parts, columns: list[Column]) -> list[Scene]:
    """A scene for each layer, from the last to the first. They share one colour scale, so fading shows."""
    gradients = [gradient[0] * len(update.labels) for gradient in update.step.z_gradients]
    layers = update.before.layers
    passed_back = [_strongest(layer.weights * each) for layer, each in zip(layers, gradients, strict=True)]
    limit = HEADROOM * max(float(np.abs(gradient).max()) for gradient in gradients)
    gradient_maps = [maps[0], *map(as_maps, gradients)]
    flowing = painted(columns, gradient_maps, passed_back, [None] + [limit] * len(layers), DETAIL)
    table = _label_table(maps[-1].ravel(), int(update.labels[0]))

    found = []
    for index in reversed(range(len(layers))):
        size = number(gradient_size(gradients[index][None]), 2)
        if index == len(layers) - 1:
            text = (
                f"The gradient is what it says minus the label. Blue should rise. Its size is <b>{size}</b>."
            )
        else:
            text = f"It flows back along the weights. At hidden layer {index + 1} its size is <b>{size}</b>."
        not_reached = [part | {"connections": None} for part in (*lit[: index + 1], flowing[index + 1])]
        parts = not_reached + flowing[index + 2 :]
        found.append(Scene(parts, maps[-1], "backward", f"<p>{text}</p>{table}"))
    return found


def _changes(update: Update, maps: list[Array], columns: list[Column]) -> Parts:
    changes = [_strongest(-gradients.weights) for gradients in update.step.gradients]
    return painted(columns, maps, changes, colour_limits(update.before), DETAIL)


def _strongest(strengths: Array) -> Connections:
    """Of a table (inputs, units)."""
    inputs, units = strengths.shape
    return strongest(Connections(np.arange(inputs)[:, None], np.arange(units), strengths), CONNECTIONS)


def _label_table(outputs: Array, label: int) -> str:
    rows = {
        "Digit": [f"{digit}" for digit in range(10)],
        "Says": [f"{share:.2f}".removeprefix("0") for share in outputs],
        "Label": [f"{value:.0f}" for value in ONE_HOT[label]],
    }
    html = ""
    for name, cells in rows.items():
        cells[label] = f"<mark>{cells[label]}</mark>"
        html += f'<tr><th scope="row">{name}</th>{"".join(f"<td>{cell}</td>" for cell in cells)}</tr>'
    return f'<table aria-label="The probabilities and the one-hot label">{html}</table>'
