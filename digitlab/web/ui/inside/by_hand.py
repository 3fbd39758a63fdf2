"""Step 2: a linear model's arithmetic, in real numbers."""

import streamlit as st

from digitlab.analysis.inside import by_hand, snippet
from digitlab.analysis.weights import colour_limit
from digitlab.models.model import Model
from digitlab.models.network import LINEAR
from digitlab.web.markup.columns import working
from digitlab.web.markup.pictures import Tile, signed_legend, signed_url
from digitlab.web.ui import look, url
from digitlab.web.ui.checkpoints import Checkpoint
from digitlab.web.ui.inside.subject import Subject
from digitlab.web.ui.weights import download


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
    if model.card.output == "probabilities":
        total = work.exponentials.sum()
        form = ",.2f" if 1 < total < 1e4 else ".2g"
        lines["e to that power"] = work.exponentials, form
        lines[f"Divided by their total, {total:{form}}"] = work.outputs, ".1%"
    texts = {name: [format(value, form) for value in values] for name, (values, form) in lines.items()}
    st.html(working(tiles, texts))
    if model.card.output != "probabilities":
        look.say(
            "This model stops there. Its results are not probabilities: "
            "they need not add up to 1, and can be negative."
        )

    if url.switch("Do it yourself in NumPy", "snippet"):
        download(Checkpoint(model, ""), f"Download {look.plain(model.id)} weights")
        st.code(snippet(model, picture))
