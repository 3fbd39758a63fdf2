"""Neural networks: each layer's activations, and its weights."""

import numpy as np
import streamlit as st

from digitlab.analysis.inside import activations, strength
from digitlab.analysis.weights import colour_limit, first_layer_pictures, histogram, unit_weights
from digitlab.arrays import Array
from digitlab.data.views import TEST_SETS, data_view
from digitlab.models.model import Model
from digitlab.models.network import Network
from digitlab.web.markup.pictures import Tile, signed_legend, signed_url, tiles_html
from digitlab.web.markup.weight_tables import layer_name, layer_table
from digitlab.web.server.analyses import top_activations
from digitlab.web.ui import gallery, look, templates, url
from digitlab.web.ui.inside.subject import Subject
from digitlab.web.ui.weights import choose

UNITS_PER_PAGE = 35


def inside(subject: Subject, model: Model) -> None:
    outputs = activations(model, subject.sample.input(model.side))
    with st.container(horizontal=True):
        index = url.choice(
            "Layer",
            "layer",
            {n: layer_name(n, layer) for n, layer in enumerate(model.as_kind(Network).layers)},
            width=170,
            within=("model",),
        )
        strengths = strength(outputs[index])
        unit = url.number("Unit", "unit", 0, len(strengths) - 1, int(strengths.argmax()), ("model", "layer"))
    left, right = st.columns([3, 2], gap="medium")
    with left:
        kind = model.as_kind(Network).layers[index].kind
        _activations(outputs[index], kind, unit, is_last=index == len(outputs) - 1)
    with right:
        _unit(model, index, unit)


def _activations(output: Array, kind: str, unit: int, is_last: bool) -> None:
    limit = float(np.abs(output).max())
    if kind.endswith("pool"):
        kept = "strongest value" if kind == "max-pool" else "mean"
        look.say(f"Pooling keeps the {kept} of each small square, so a slight shift changes little.")
    elif output.ndim == 3:
        look.say(
            "Each filter slides over the layer below, "
            "and its map lights up where it finds its pattern. Choose one."
        )
    elif is_last:
        look.say(
            "The last layer has a unit for each answer"
            + (", and unit 10 for “not a digit”." if len(output) > 10 else ".")
        )
    else:
        look.say(
            "Each unit weighs up the whole layer below and gives one number. "
            "Darker is more active. Choose one."
        )
    maps = output.transpose(2, 0, 1) if output.ndim == 3 else output.reshape(-1, 1, 1)
    tiles = [
        Tile(
            signed_url(each, limit),
            f"Unit {n}: {each.max():.2f}",
            marked=n == unit,
            pick=str(n),
            caption=f"{n}\n{each.max():.2f}" if is_last else "",
        )
        for n, each in enumerate(maps[:1000])
    ]
    size = 44 if is_last else int(np.clip(470 / len(tiles) ** 0.5 - 5, 14, 96))
    if picked := gallery.clickable(tiles_html(tiles, size), "units"):
        st.query_params["unit"] = picked
        st.rerun()


def _unit(model: Model, index: int, unit: int) -> None:
    layer = model.as_kind(Network).layers[index]
    if layer.weights.ndim > 1:
        incoming = unit_weights(layer, unit)
        st.html(look.title(f"Unit {unit}'s weights" + (", on the layer below" if index else "")))
        st.html(
            tiles_html([Tile(signed_url(incoming, colour_limit(incoming)), "Its weights")], 170)
            + signed_legend("negative", "positive")
        )
    st.html(look.title("The test digits that excite it most"))
    gallery.digits(
        data_view(TEST_SETS[model.side]),
        top_activations(model)[str(index)][unit],
        "top-activations",
        lambda _: "",
        60,
        5,
    )


def weights(models: list[Model]) -> None:
    from digitlab.web.ui.charts.digits import histogram as chart  # the other views need no charts

    model, stage = choose(models)
    network = model.as_kind(Network)
    left, middle, right = st.columns([4, 5, 4], gap="medium")
    with left:
        pictures = first_layer_pictures(stage)
        kind = "filters" if network.is_convolutional else "units"
        st.html(look.title(f"The first layer's {len(pictures)} {kind}") + templates.legend())
        page = gallery.page_of(len(pictures), UNITS_PER_PAGE, within=("model",))
        st.html(templates.units(pictures[page], 68, page.start))
    with middle:
        look.table(layer_table(model), {"Parameters": ","}, download=f"layers-{model.id}")
    with right:
        layers = {n: layer_name(n, layer) for n, layer in enumerate(network.layers) if layer.weights.ndim > 1}
        layer = url.choice("Histogram of layer", "layer", layers, within=("model",))
        chart(model, histogram(stage, model, layer))
        st.caption("The end bars also hold the few weights beyond them.")
