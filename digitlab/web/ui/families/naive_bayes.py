"""Naive Bayes: each pixel's evidence, and the counts that it comes from."""

from collections.abc import Callable

import streamlit as st

from digitlab.analysis.log_odds import evidence, training_shares
from digitlab.analysis.weights import colour_limit, first_layer_pictures
from digitlab.arrays import Array
from digitlab.models.model import Model
from digitlab.web.markup.columns import working
from digitlab.web.markup.labels import percent
from digitlab.web.markup.pictures import Tile, ink_url, signed_legend, signed_url, tiles_html
from digitlab.web.ui import look
from digitlab.web.ui.inside.subject import Subject
from digitlab.web.ui.weights import choose


def inside(subject: Subject, model: Model) -> None:
    found, seen = evidence(model, subject.sample.input(model.side)), training_shares(model)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        inked = Tile(ink_url(found.inked, 1), "Your digit, as inked or blank")
        st.html(tiles_html([inked], 84), width=88)
        look.say(
            "Each pixel is inked or blank. Its log-odds say how much likelier that is for one digit than for "
            "the average digit. Adding them treats the pixels as independent, which they are not, "
            "so it is far too sure."
        )
    limit, best = colour_limit(found.log_odds), found.probabilities.argmax()
    tiles = [
        Tile(signed_url(each, limit), f"Log-odds for {n}", str(n), marked=n == best)
        for n, each in enumerate(found.log_odds)
    ]

    def texts(values: Array, form: Callable[[float], str] = "{:+z.1f}".format) -> list[str]:
        return [form(value) if digit in seen else "–" for digit, value in enumerate(values)]

    lines = {
        "Sum of log-odds": texts(found.sums),
        "Log of its share in training": texts(found.log_prior),
        "Total": texts(found.totals),
        "Softmax of the totals": texts(found.probabilities, percent),
    }
    st.html(working(tiles, lines) + signed_legend("speaks against", "speaks for"))
    if len(seen) < len(tiles):
        look.say("A digit with no figures was not among its training pictures, so it is never the answer.")


def weights(models: list[Model]) -> None:
    _, stage = choose(models)
    look.say(
        "All that it learns is how often each pixel was inked for each digit: "
        "black is never, and white always. Under each is that digit's share of the training pictures."
    )
    pictures = first_layer_pictures(stage)
    tiles = [
        Tile(ink_url(pictures[digit], 1), f"The probability of ink for {digit}", f"{digit}\n{share:.1%}")
        for digit, share in training_shares(stage).items()
    ]
    st.html(tiles_html(tiles, 170, columns=5))
