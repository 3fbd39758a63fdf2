"""Support vector machines: the training digits that hold each border in place."""

import streamlit as st

from digitlab.analysis import support_vectors
from digitlab.models.model import Model
from digitlab.models.svm import SupportVectorMachine
from digitlab.web.markup.labels import quantity
from digitlab.web.markup.pictures import Tile, tiles_html
from digitlab.web.ui import gallery, look, url
from digitlab.web.ui.inside.subject import Subject
from digitlab.web.ui.training_digits import training_tile
from digitlab.web.ui.weights import choose

SHOWN_PULLS = 10
SHOWN_OF_EACH_DIGIT = 12


def inside(subject: Subject, model: Model) -> None:
    picture = subject.sample.input(model.side)
    digits = {digit: str(digit) for digit in support_vectors.learned_digits(model)}
    with st.container(horizontal=True):
        this = url.choice("Digit", "this", digits, int(model.predict(picture)[0]), width=100)
        del digits[this]
        that = url.choice(
            "against", "that", digits, support_vectors.closest_rival(model, picture, this), width=100
        )
    sides, bias, margin = support_vectors.contest(model, picture, this, that)
    ours, theirs = (side.pulls.sum() for side in sides)
    look.say(
        "Each support vector pulls for its own digit: its weight × how like your digit it is. "
        f"The {this}s pull {ours:.2f} and the {that}s {theirs:.2f}. With a bias of {bias:+z.2f}, "
        f"the margin is {margin:+.2f}, so {this if margin > 0 else that} wins. "
        "The board shows each digit's narrowest margin over its rivals."
    )
    for column, (digit, vectors, pulls) in zip(st.columns(2, gap="medium"), sides, strict=True):
        with column:
            hardest = zip(vectors[:SHOWN_PULLS], pulls, strict=False)
            tiles = [_tile(model, vector, f"{pull:.2f}") for vector, pull in hardest]
            title = look.title(f"Pulling hardest for {digit}, of {len(vectors):,} in this contest")
            gallery.clickable(title + tiles_html(tiles, 88, 5), f"pulling-{digit == this}")


def weights(models: list[Model]) -> None:
    _, stage = choose(models)
    look.say(
        f"It keeps {len(stage.as_kind(SupportVectorMachine).labels):,} support vectors: the training digits "
        "that lie near a border. These weigh the most in their contests, and are often the oddest."
    )
    groups = []
    for digit in support_vectors.learned_digits(stage):
        vectors = support_vectors.by_weight(stage, digit)
        tiles = [_tile(stage, vector) for vector in vectors[:SHOWN_OF_EACH_DIGIT]]
        title = look.title(f"{digit}: {quantity(len(vectors), 'support vector')}")
        groups.append(f"<div>{title}{tiles_html(tiles, 56, SHOWN_OF_EACH_DIGIT // 3)}</div>")
    gallery.clickable(f'<div class="dl-groups">{"".join(groups)}</div>', "support-vectors")


def _tile(model: Model, vector: int, caption: str = "") -> Tile:
    svm = model.as_kind(SupportVectorMachine)
    return training_tile(model, svm.projection, int(svm.rows[vector]), svm.vectors[vector], caption)
