"""Step 2: a linear model's arithmetic, in real numbers."""

import streamlit as st

from digitlab.analysis.inside import ByHand, by_hand
from digitlab.analysis.weights import colour_limit
from digitlab.models.model import Model
from digitlab.models.network import LINEAR, Network
from digitlab.tutorial.forward_pass import snippet
from digitlab.web.markup.columns import working
from digitlab.web.markup.labels import output_names
from digitlab.web.markup.pictures import Tile, signed_legend, signed_url
from digitlab.web.ui import look, url
from digitlab.web.ui.inside.subject import Subject
from digitlab.web.ui.weights import weights_file


def show(subject: Subject, models: list[Model]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        model = url.model([model for model in models if model.family is LINEAR], "Linear model", "linear")
        st.html(signed_legend("counts against", "counts for"), width="content")
    picture = subject.sample.input(model.side)
    work = by_hand(model, picture)
    limit, best = colour_limit(work.products), work.outputs.argmax()
    look.say("For each column, multiply every pixel by its weight, add them all up, and add the bias.")
    tiles = [
        Tile(
            signed_url(work.products[n], limit),
            f"Pixels times the weights for {name}",
            name,
            marked=n == best,
        )
        for n, name in enumerate(output_names(len(work.outputs)))
    ]
    (layer,) = model.as_kind(Network).layers
    st.html(working(tiles, _lines(work, layer.activation)))
    if model.card.output == "value":
        look.say("This model gives one number, and its answer is the nearest digit.")
    elif layer.activation == "linear":
        look.say(
            "This model stops there. Its results are not probabilities: "
            "they need not add up to 1, and can be negative."
        )

    if url.switch("Do it yourself in NumPy", "snippet"):
        file = f"{model.id}-and-digit.npz"
        look.download_button(
            "Download the weights and your digit", lambda: weights_file(model, pixels=picture), file
        )
        st.code(snippet(model, file))


def _lines(work: ByHand, activation: str) -> dict[str, list[str]]:
    lines = {
        "Sum of pixel × weight": [f"{value:z.2f}" for value in work.sums],
        "Bias": [f"{value:+z.2f}" for value in work.bias],
        "Sum plus bias": [f"{value:z.2f}" for value in work.logits],
    }
    if activation == "softmax":
        total = _power(work.exponentials.sum())
        lines["e to that power"] = [_power(value) for value in work.exponentials]
        lines[f"Divided by their total, {total}"] = [f"{share:.1%}" for share in work.outputs]
    elif activation != "linear":
        lines[f"After {activation}"] = [f"{value:z.2f}" for value in work.outputs]
    return lines


def _power(value: float) -> str:
    return f"{value:,.2f}" if value < 1000 else f"{value:,.0f}" if value < 1e6 else f"{value:.1e}"
