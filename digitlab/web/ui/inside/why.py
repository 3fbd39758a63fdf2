"""Step 4: evidence for one digit against another."""

import streamlit as st

from digitlab.analysis.occlusion import runner_up, sway
from digitlab.arrays import FULL_INK, Array
from digitlab.data.views import TRAINING_SETS, data_view
from digitlab.models.model import Model
from digitlab.web.markup.pictures import Tile, marked_ink_url, signed_legend, tiles_html
from digitlab.web.server import analyses
from digitlab.web.ui import gallery, look, url
from digitlab.web.ui.inside.subject import Subject

MOST_MODELS = 24
NEAREST = 10
FULL_COLOUR_SWAY, SLIGHT_SWAY = 0.3, 0.15  # a map that moves its model less is paler


def show(subject: Subject, models: list[Model]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        this = url.digit("Why", "this", subject.digit)
        rival = runner_up(look.on_board(models) or models, subject.sample, this)
        that = url.digit("and not", "that", rival, but=this)
        names = {"all": "All models"} | {model.id: model.name for model in models}
        chosen = url.choice("Model", "of", names, existing=names)
        st.html(signed_legend(f"speaks for {that}", f"speaks for {this}"), width="content")
    look.say(
        "Cover one small patch at a time with the average digit, "
        "and see which way the model then leans. A gap can be evidence too."
    )
    asked = look.answering(models) if chosen == "all" else [model for model in models if model.id == chosen]
    shown = asked[:MOST_MODELS]
    maps = analyses.occlusion_maps(shown, subject.sample, this, that)
    tiles = [_tile(model, subject, found, this, that) for model, found in zip(shown, maps, strict=True)]
    st.html(tiles_html(tiles, 104 if len(tiles) > 1 else 300))
    if len(asked) > 1:
        left_out = f", or to see one of the {len(asked) - len(shown)} not shown" if asked != shown else ""
        st.caption(f"The slowest models get coarse maps here. Choose one model for a closer look{left_out}.")

    for column, side in zip(st.columns(2, gap="medium"), TRAINING_SETS, strict=True):
        with column:
            _nearest(subject, side)


def _tile(model: Model, subject: Subject, occlusion: Array, this: int, that: int) -> Tile:
    picture = subject.sample.input(model.side)
    share = sway(model, picture, occlusion, this, that)
    faded = occlusion * min(share / FULL_COLOUR_SWAY, 1)
    shown = marked_ink_url(faded, float(abs(occlusion).max()), picture / FULL_INK[model.side])
    unmoved = "; no one patch sways it" if share < SLIGHT_SWAY else ""
    alt = f"Evidence for {this} against {that}"
    return Tile(shown, alt, f"{model.name}\nsays {model.predict(picture)[0]}{unmoved}")


def _nearest(subject: Subject, side: int) -> None:
    rows = analyses.nearest_training_digits(subject.sample, side, NEAREST)
    pictures = data_view(TRAINING_SETS[side])
    st.html(look.title(f"Nearest in the {pictures.name}"))
    gallery.digits(pictures, rows, pictures.key, lambda row: str(pictures.labels[row]), 48, NEAREST)
