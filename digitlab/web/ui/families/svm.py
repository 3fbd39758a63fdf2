"""Support vector machines: the training digits that hold each border in place."""

from collections.abc import Iterable

import numpy as np
import streamlit as st

from digitlab.arrays import Array
from digitlab.models.model import Model
from digitlab.models.svm import SupportVectorMachine
from digitlab.web.markup.pictures import tiles_html
from digitlab.web.ui import gallery, look, url
from digitlab.web.ui.inside.subject import Subject
from digitlab.web.ui.training_digits import training_tile
from digitlab.web.ui.weights import choose

SHOWN_PULLS = 10
SHOWN_OF_EACH_DIGIT = 12


def inside(subject: Subject, model: Model) -> None:
    svm, pixels = model.as_kind(SupportVectorMachine), model.scale(subject.sample.input(model.side))
    (margins,), (similarities,) = svm.margins(pixels), svm.similarities(pixels)
    with st.container(horizontal=True):
        this = url.digit("Digit", "this", int(svm(pixels).argmax()))
        closest = min((digit for digit in range(10) if digit != this), key=lambda rival: margins[this, rival])
        that = url.digit("against", "that", closest, but=this)
    pulls = {
        digit: np.where(svm.labels == digit, svm.alphas[:, rival] * similarities, 0)
        for digit, rival in ((this, that), (that, this))
    }
    margin = margins[this, that]
    look.say(
        "Each support vector pulls for its own digit: its weight × how like your digit it is. "
        f"For {this}, {pulls[this].sum():.2f}; less {pulls[that].sum():.2f} for {that}; with a bias of "
        f"{svm.bias[this, that]:+.2f}, the margin is {margin:+.2f}, so {this if margin > 0 else that} wins. "
        "The board shows each digit's narrowest margin over its nine rivals."
    )
    for column, (digit, pull) in zip(st.columns(2, gap="medium"), pulls.items(), strict=True):
        with column:
            hardest = [n for n in np.argsort(-pull)[:SHOWN_PULLS].tolist() if pull[n] > 0]
            title = look.title(f"Pulling hardest for {digit}, of {np.count_nonzero(pull):,} in this contest")
            gallery.clickable(title + _vectors(model, hardest, pull, 88, 5), f"pulling-{digit == this}")


def weights(models: list[Model]) -> None:
    _, stage = choose(models)
    svm = stage.as_kind(SupportVectorMachine)
    look.say(
        f"It keeps {len(svm.labels):,} support vectors: the training digits that lie near a border. "
        "These weigh the most in their nine contests, and are often the oddest."
    )
    totals = svm.alphas.sum(axis=1)
    groups = []
    for digit in np.unique(svm.labels).tolist():
        own = np.flatnonzero(svm.labels == digit)
        heaviest = own[np.argsort(-totals[own])[:SHOWN_OF_EACH_DIGIT]].tolist()
        title = look.title(f"{digit}: {len(own):,} support vectors")
        groups.append(f"<div>{title}{_vectors(stage, heaviest, None, 56, SHOWN_OF_EACH_DIGIT // 3)}</div>")
    gallery.clickable(f'<div class="dl-groups">{"".join(groups)}</div>', "support-vectors")


def _vectors(model: Model, chosen: Iterable[int], pulls: Array | None, size: int, columns: int) -> str:
    svm = model.as_kind(SupportVectorMachine)
    captions = {n: "" if pulls is None else f"{pulls[n]:.2f}" for n in chosen}
    tiles = [
        training_tile(model, svm.projection, int(svm.rows[n]), svm.vectors[n], caption)
        for n, caption in captions.items()
    ]
    return tiles_html(tiles, size, columns)
