import streamlit as st

from digitlab.analysis import weights
from digitlab.models.forest import TREES, Forest
from digitlab.models.model import Model
from digitlab.models.network import LINEAR, NETWORKS, Network
from digitlab.models.npz import pack
from digitlab.spreadsheet import csv_text
from digitlab.web.markup.pictures import Tile, signed_legend, signed_url, tiles_html
from digitlab.web.markup.weight_tables import layer_name, layer_table, linear_rows
from digitlab.web.ui import gallery, look, templates, url
from digitlab.web.ui.checkpoints import at_chosen_moment, at_share_of_training

MOMENTS = {0: "start", 20: "very early", 40: "early", 60: "middle", 80: "late", 100: "finished"}
UNITS_PER_PAGE = 35

look.heading(
    "Weights", "All that a model knows is in these numbers. Slide through training to watch them form."
)
models = look.all_models()


def downloads(model: Model) -> None:
    look.download_button("Weights (.npz)", lambda: pack(model.estimator.arrays()), f"{model.id}.npz")
    if model.family is LINEAR:
        look.download_button("CSV", lambda: csv_text(linear_rows(model)), f"{model.id}.csv")


def linear() -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="large"):
        percent = url.slider("Through training", "through", MOMENTS, 100)
        st.html(templates.legend(), width="content")
    look.say(
        "A linear model lays each template over the picture and adds up the "
        "overlap. Its bias is under each digit."
    )
    for model in (model for model in models if model.family is LINEAR):
        stage, moment = at_share_of_training(model, percent)
        with st.container(gap=None):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.html(look.subheading(model, moment), width="content")
                downloads(model)
            st.html(templates.class_templates(stage, model))


def choose(fitting: list[Model], name: str) -> tuple[Model, Model]:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        model = url.model(fitting, name=name)
        stage = at_chosen_moment(model)
        downloads(model)
    return model, stage


def networks() -> None:
    from digitlab.web.ui.charts.digits import histogram  # the other views need no charts

    model, stage = choose([model for model in models if model.family is NETWORKS], "model")
    left, middle, right = st.columns([4, 5, 4], gap="medium")
    with left:
        pictures = weights.first_layer_pictures(stage)
        kind = "filters" if model.as_kind(Network).is_convolutional else "units"
        st.html(look.title(f"The first layer's {len(pictures)} {kind}") + templates.legend())
        page = gallery.page_of(len(pictures), UNITS_PER_PAGE)
        st.html(templates.units(pictures[page], 68, page.start))
    with middle:
        look.table(layer_table(model), {"Parameters": ","}, download=f"layers-{model.id}")
    with right:
        layers = {
            n: layer_name(n, layer)
            for n, layer in enumerate(model.as_kind(Network).layers)
            if layer.weights.ndim > 1
        }
        histogram(model, weights.histogram(stage, model, url.choice("Histogram of layer", "layer", layers)))
        st.caption("The end bars also hold the few weights beyond them.")


def forests() -> None:
    model, stage = choose([model for model in models if model.family is TREES], "forest")
    left, right = st.columns([2, 3], gap="medium")
    with left:
        (importance,) = weights.first_layer_pictures(stage)
        st.html(look.title("The pixels that its questions rely on"))
        st.html(
            tiles_html([Tile(signed_url(importance, importance.max()), "Pixel importance")], 340, columns=1)
        )
        st.html(signed_legend("", "more important", positive_only=True))
    with right:
        tree = url.number("Tree", "tree", 1, len(model.as_kind(Forest).roots))
        st.html(templates.tree(weights.tree_top(model, tree - 1, depth=3)))
        st.caption(f"The forest has {model.estimator.parameters:,} nodes in all.")


url.view(
    {"linear": ("Linear models", linear), "networks": ("Networks", networks), "forests": ("Forests", forests)}
)
