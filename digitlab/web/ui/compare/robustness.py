"""Accuracy as the test digits are moved, turned, thickened or made noisy."""

import streamlit as st

from digitlab.analysis.robustness import variations
from digitlab.data.views import TEST_SETS, data_view
from digitlab.ink.distort import DISTORTIONS
from digitlab.web.markup.pictures import tiles_html
from digitlab.web.server.analyses import ROBUSTNESS_PICTURES, robustness
from digitlab.web.ui import gallery, look, url


def show() -> None:
    from digitlab.web.ui.charts.compare import robustness as chart

    models = look.all_models()
    name = url.buttons("Change", "change", {name: name for name in DISTORTIONS}, show_label=False)
    _, axis, amounts = DISTORTIONS[name]
    tiles = gallery.distortion_tiles(variations(data_view(TEST_SETS[28]).picture(0), name), name)
    gallery.clickable(tiles_html(tiles, 44, len(tiles)), "distortions")
    with st.spinner("Testing new models…"):
        rows = [
            {"model": model.name, "amount": amount, "accuracy": accuracy}
            for model in models
            for amount, accuracy in zip(amounts, robustness(model)[name].tolist(), strict=True)
        ]
    chart(models, rows, axis)
    st.caption(
        f"On {ROBUSTNESS_PICTURES} MNIST test digits, changed after normalisation. "
        "Click a name to pick out its line."
    )
