"""Neural networks: their weights. Inside shows them live, through `inside/live.py`."""

import streamlit as st

from digitlab.analysis.weights import first_layer_pictures, histogram
from digitlab.models.model import Model
from digitlab.models.network import Network
from digitlab.web.markup.labels import quantity
from digitlab.web.markup.weight_tables import layer_name, layer_table
from digitlab.web.ui import gallery, look, templates, url
from digitlab.web.ui.weights import choose

UNITS_PER_PAGE = 35


def weights(models: list[Model]) -> None:
    from digitlab.web.ui.charts.digits import histogram as chart  # the other views need no charts

    model, stage = choose(models)
    network = model.as_kind(Network)
    left, middle, right = st.columns([4, 5, 4], gap="medium")
    with left:
        pictures = first_layer_pictures(stage)
        count = quantity(len(pictures), "filter" if network.is_convolutional else "unit")
        st.html(look.title(f"The first layer's {count}") + templates.legend(model.card.scaling.inverts))
        page = gallery.page_of(len(pictures), UNITS_PER_PAGE, within=("model",))
        st.html(templates.units(pictures[page], 68, page.start))
    with middle:
        look.table(layer_table(model), {"Parameters": ","}, download=f"layers-{model.id}")
    with right:
        layers = {n: layer_name(n, layer) for n, layer in enumerate(network.layers) if layer.weights.ndim > 1}
        layer = url.choice("Histogram of layer", "layer", layers, within=("model",))
        chart(model, histogram(stage, model, layer))
        st.caption("The end bars also hold the few weights beyond them.")
