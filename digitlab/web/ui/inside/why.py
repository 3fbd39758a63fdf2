"""Step 4: evidence for one digit against another."""

import streamlit as st

from digitlab.analysis.occlusion import nearest_rows, occlusion_map, runner_up
from digitlab.arrays import FULL_INK
from digitlab.data.shipped import average_digit
from digitlab.data.views import TRAINING_SETS, data_view
from digitlab.models.model import Model
from digitlab.web.markup.pictures import Tile, marked_ink_url, signed_legend, tiles_html
from digitlab.web.ui import gallery, look, url
from digitlab.web.ui.inside.subject import Subject

MOST_MODELS = 24


def show(subject: Subject, models: list[Model]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        this = url.digit("Why", "this", subject.digit)
        that = url.digit("and not", "that", runner_up(models, subject.sample, this), but=this)
        chosen = url.choice("Model", "of", {"all": "All models"} | {model.id: model.name for model in models})
        st.html(signed_legend(f"speaks for {that}", f"speaks for {this}"), width="content")
    look.say(
        "Cover one small patch at a time with the average digit, "
        "and see which way the model then leans. A gap can be evidence too."
    )
    tiles = []
    for model in [model for model in models if chosen in ("all", model.id)][:MOST_MODELS]:
        picture = subject.sample.input(model.side)
        found = occlusion_map(model, picture, average_digit(model.side), this, that)
        shown = marked_ink_url(found, abs(found).max(), picture / FULL_INK[model.side])
        tiles.append(
            Tile(
                shown,
                f"Evidence for {this} against {that}",
                f"{model.name}\nsays {model.predict(picture)[0]}",
            )
        )
    st.html(tiles_html(tiles, 140 if len(tiles) > 1 else 300))
    for column, (side, key) in zip(st.columns(2, gap="medium"), TRAINING_SETS.items(), strict=True):
        with column:
            pictures = data_view(key)
            st.html(look.title(f"Nearest in the {pictures.name}"))
            captions = {
                row: str(pictures.labels[row])
                for row in nearest_rows(pictures.images(side), subject.sample.input(side), 10)
            }
            gallery.digits(pictures, captions, key, captions.__getitem__, 48, 10)
