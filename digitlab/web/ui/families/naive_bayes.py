"""Naive Bayes: each pixel's evidence, and the counts that it comes from."""

import numpy as np
import streamlit as st

from digitlab.analysis.weights import colour_limit
from digitlab.models.model import Model
from digitlab.models.naive_bayes import NaiveBayes
from digitlab.web.markup.columns import working
from digitlab.web.markup.labels import percent
from digitlab.web.markup.pictures import Tile, ink_url, signed_legend, signed_url, tiles_html
from digitlab.web.ui import look
from digitlab.web.ui.inside.subject import Subject
from digitlab.web.ui.weights import choose


def inside(subject: Subject, model: Model) -> None:
    bayes, pixels = model.as_kind(NaiveBayes), model.scale(subject.sample.input(model.side))
    # Against the mean over the digits: taking the same from every digit changes no probability.
    seen = np.exp(bayes.log_prior) > 0
    (likelihoods,) = bayes.log_likelihoods(pixels).astype(float)
    log_odds = likelihoods - likelihoods[seen].mean(axis=0)  # (10, pixels)
    totals, (probabilities,) = log_odds.sum(axis=1), bayes(pixels)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        inked = Tile(ink_url(bayes.inked(pixels).reshape(model.side, -1), 1), "Your digit, as inked or blank")
        st.html(tiles_html([inked], 84), width=88)
        look.say(
            "Each pixel is inked or blank. Its log-odds say how much likelier that is for one digit than for "
            "the average digit. Adding them treats the pixels as independent, which they are not, "
            "so it is far too sure."
        )
    limit, best = colour_limit(log_odds[seen]), probabilities.argmax()
    tiles = [
        Tile(signed_url(each.reshape(model.side, -1), limit), f"Log-odds for {n}", str(n), marked=n == best)
        for n, each in enumerate(log_odds)
    ]
    lines = {
        "Sum of log-odds": [f"{total:+.1f}" for total in totals],
        "Log of its share in training": [f"{prior:+.1f}" for prior in bayes.log_prior],
        "Total": [f"{total:+.1f}" for total in totals + bayes.log_prior],
        "Softmax of the totals": [percent(each) for each in probabilities],
    }
    st.html(working(tiles, lines) + signed_legend("speaks against", "speaks for"))


def weights(models: list[Model]) -> None:
    _, stage = choose(models)
    bayes = stage.as_kind(NaiveBayes)
    look.say(
        "All that it learns is how often each pixel was inked for each digit: "
        "black is never, and white always. Under each is that digit's share of the training pictures."
    )
    tiles = [
        Tile(ink_url(picture, 1), f"The probability of ink for {digit}", f"{digit}\n{np.exp(prior):.1%}")
        for digit, (picture, prior) in enumerate(
            zip(bayes.weight_pictures(stage.side), bayes.log_prior, strict=True)
        )
    ]
    st.html(tiles_html(tiles, 170, columns=5))
