"""Step 2: a linear model's arithmetic, in real numbers."""

import streamlit as st

from digitlab.analysis.inside import by_hand
from digitlab.analysis.weights import colour_limit
from digitlab.models.model import Model
from digitlab.models.network import LINEAR
from digitlab.tutorial.forward_pass import snippet
from digitlab.web.markup.columns import working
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
    look.say("Multiply each pixel by that digit's weight for it, add them all up, and add the bias.")
    tiles = [
        Tile(signed_url(product, limit), f"Pixels times the weights for {n}", str(n), marked=n == best)
        for n, product in enumerate(work.products)
    ]
    lines = {
        "Sum of pixel × weight": (work.sums, ".2f"),
        "Bias": (work.bias, "+.2f"),
        "Sum plus bias": (work.logits, ".2f"),
    }
    texts = {name: [format(value, form) for value in values] for name, (values, form) in lines.items()}
    if model.card.output == "probabilities":
        texts["e to that power"] = [_power(value) for value in work.exponentials]
        texts[f"Divided by their total, {_power(work.exponentials.sum())}"] = [
            f"{p:.1%}" for p in work.outputs
        ]
    st.html(working(tiles, texts))
    if model.card.output != "probabilities":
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


def _power(value: float) -> str:
    return f"{value:,.2f}" if value < 1000 else f"{value:,.0f}" if value < 1e6 else f"{value:.1e}"
