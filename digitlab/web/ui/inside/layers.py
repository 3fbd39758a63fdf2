"""Step 3: activations in a network, or votes in a forest."""

from collections import Counter

import numpy as np
import streamlit as st

from digitlab.analysis import inside, weights
from digitlab.arrays import FULL_INK, Array, Grey
from digitlab.data.views import TEST_SETS, data_view
from digitlab.models.forest import TREES
from digitlab.models.model import Model
from digitlab.models.network import LINEAR, Network
from digitlab.web.markup.pictures import Tile, marked_ink_url, signed_legend, signed_url, tiles_html
from digitlab.web.markup.weight_tables import layer_name
from digitlab.web.server.analyses import top_activations
from digitlab.web.ui import gallery, look, url
from digitlab.web.ui.inside.subject import Subject

MOST_TILES = 100


def show(subject: Subject, models: list[Model]) -> None:
    controls = st.container(horizontal=True)
    with controls:
        model = url.model([model for model in models if model.family is not LINEAR])
    picture = subject.sample.input(model.side)
    if model.family is TREES:
        _votes(model, picture)
        return
    outputs = inside.activations(model, picture)
    with controls:
        index = url.choice(
            "Layer",
            "layer",
            {n: layer_name(n, layer) for n, layer in enumerate(model.as_kind(Network).layers)},
            width=170,
        )
        strengths = inside.strength(outputs[index])
        unit = url.number("Unit", "unit", 0, len(strengths) - 1, int(strengths.argmax()))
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
        incoming = weights.unit_weights(layer, unit)
        st.html(look.title(f"Unit {unit}'s weights" + (", on the layer below" if index else "")))
        st.html(
            tiles_html([Tile(signed_url(incoming, weights.colour_limit(incoming)), "Its weights")], 170)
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


def _votes(model: Model, picture: Grey) -> None:
    paths = inside.tree_paths(model, picture)
    tally = ", ".join(
        f"{count} for {answer:.3g}" for answer, count in Counter(path.answer for path in paths).most_common(5)
    )
    mean = f" Their mean is {model.outputs(picture)[0, 0]:.2f}." if model.card.output == "value" else ""
    look.say(f"Each tree asks about a few pixels in turn, then votes: {tally}.{mean}")
    st.html(signed_legend("asked, and found little ink", "asked, and found ink"))
    faint = picture / FULL_INK[model.side]
    tiles = [
        Tile(
            marked_ink_url(path.asked, 1, faint), f"The pixels on tree {n}'s path", f"says {path.answer:.3g}"
        )
        for n, path in enumerate(paths[:MOST_TILES], 1)
    ]
    st.html(tiles_html(tiles, 88))
