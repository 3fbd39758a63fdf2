"""Test digits on a plane, with the visitor's own among them."""

import streamlit as st

from digitlab.analysis import maps
from digitlab.arrays import Array, Grey
from digitlab.data.views import TEST_SETS, DataView, data_view
from digitlab.models.model import Model
from digitlab.models.network import NETWORKS
from digitlab.web.markup.planes import map_marks, own_mark, with_axes
from digitlab.web.server.analyses import hidden_map, pixel_map
from digitlab.web.server.services import services
from digitlab.web.ui import gallery, look, url
from digitlab.web.ui.inside.subject import subject_on_pad


def show() -> None:
    left, right = st.columns([260, 1000], gap="medium")
    with left:
        subject = subject_on_pad()
        space = url.buttons("Placed by", "space", {"hidden": "Last hidden layer", "pixels": "Pixels"})
        model = url.model([model for model in look.all_models() if model.family is NETWORKS], "Network")
    view = data_view(TEST_SETS[model.side])
    with right:
        with st.spinner("Laying out the map…"):
            places = pixel_map(model.side) if space == "pixels" else hidden_map(model)
            marks = services().results.get(("map marks", model, space), lambda: map_marks(view, places))
        if subject is not None:
            picture = subject.sample.input(model.side)
            marks += own_mark(picture, _place_of(picture, model, space, view, places), places)
        look.say(
            f"Digits of the {view.name} lie near those that are like them, and so does yours. "
            "Click one to send it to the Draw page."
        )
        plot = f'<div class="dl-plot dl-map">{marks}</div>'
        gallery.clickable(with_axes(plot, "t-SNE 1 (only nearness has meaning)", "t-SNE 2"), "map")


def _place_of(picture: Grey, model: Model, space: str, view: DataView, places: Array) -> Array:
    images = view.images(model.side)[: len(places)]
    if space == "pixels":
        return maps.place_among(picture, images, places)
    features = services().results.get(("map features", model), lambda: maps.last_hidden_layer(model, images))
    return maps.place_among(maps.last_hidden_layer(model, picture[None]), features, places)
