"""A data set's pictures, and the numbers in one of them."""

import streamlit as st

from digitlab.data.views import BUILT_IN, data_view, label_name
from digitlab.web.markup.labels import quantity
from digitlab.web.markup.pictures import tiles_html
from digitlab.web.ui import gallery, look, url

PER_PAGE = 100
ALL_LABELS = -1


def pictures() -> None:
    from digitlab.web.ui.charts.digits import class_counts

    with st.container(horizontal=True):
        view = data_view(url.data_set(list(BUILT_IN)))
        means = view.class_means
        labels = {ALL_LABELS: "All"} | {label: label_name(label) for label in means}
        rows = view.rows_labelled(url.choice("Label", "label", labels, width=130))
        page = gallery.page_of(len(rows), PER_PAGE, within=("data", "label"))
    left, right = st.columns([1, 1], gap="large")
    with left:
        gallery.digits(view, rows[page], "gallery", lambda row: label_name(view.labels[row], "–"), 52, 10)
    with right:
        st.html(look.title("The mean of each class"))
        tiles = [
            gallery.picture_tile(mean, f"The mean {label_name(label)}", label_name(label, "–"))
            for label, mean in means.items()
        ]
        gallery.clickable(tiles_html(tiles, 60, columns=len(tiles)), "means")
        st.html(look.title(quantity(len(view), "picture")))
        class_counts(view.labels)


def pixel_values() -> None:
    from digitlab.web.ui.charts.digits import pixel_values as chart

    left, right = st.columns([3, 2], gap="large")
    with right:
        with st.container(horizontal=True):
            view = data_view(url.data_set(list(BUILT_IN)))
            row = url.number("Picture", "picture", 1, len(view), within=("data",)) - 1
        look.say(
            "To a model, a picture is only these numbers: more is more ink, and the empty squares are 0."
        )
        gallery.digits(view, [row], "one", lambda row: f"labelled {label_name(view.labels[row])}", 112)
    with left:
        chart(view.picture(row))
