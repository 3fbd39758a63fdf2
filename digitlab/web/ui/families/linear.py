"""Linear models: one template for each digit."""

import streamlit as st

from digitlab.models.model import Model
from digitlab.spreadsheet import csv_text
from digitlab.web.markup.weight_tables import linear_rows
from digitlab.web.ui import look, templates, url
from digitlab.web.ui.checkpoints import Checkpoint, at_share_of_training
from digitlab.web.ui.weights import download, scaling_note

SHARES = {0: "start", 20: "very early", 40: "early", 60: "middle", 80: "late", 100: "finished"}


def weights(models: list[Model]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        percent = url.slider("Through training", "through", SHARES, 100)
        st.html(templates.legend(), width="content")
    look.say(
        "A linear model lays each template over the picture and adds up the "
        "overlap. Its bias is under each digit."
    )
    for model in models:
        checkpoint = at_share_of_training(model, percent)
        with st.container(gap=None):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.html(look.subheading(model, checkpoint.name), width="content")
                download(checkpoint)
                _download_table(checkpoint)
            st.html(templates.class_templates(checkpoint.model, model))


def _download_table(checkpoint: Checkpoint) -> None:
    def table() -> str:
        header, *rows = linear_rows(checkpoint.model)
        return csv_text([[*header, "scaling"], *([*row, scaling_note(checkpoint.model)] for row in rows)])

    look.download_button("CSV", table, f"{checkpoint.file_stem}.csv")
