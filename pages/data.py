import streamlit as st

from digitlab.data.views import BUILT_IN, TEST_SETS, DataView, data_view, label_name
from digitlab.models.network import NETWORKS
from digitlab.web.markup.pictures import tiles_html
from digitlab.web.server.analyses import MAP_PICTURES, hidden_map, pixel_map
from digitlab.web.ui import gallery, look, url

look.heading("Data", "A model knows only the digits it was shown. Is your handwriting among them?")
models = look.all_models()


def chosen_set() -> DataView:
    return data_view(url.data_set(list(BUILT_IN)))


def browse() -> None:
    from digitlab.web.ui.charts.digits import class_counts

    controls = st.container(horizontal=True)
    left, right = st.columns([1, 1], gap="large")
    with right:
        with controls:
            pictures = chosen_set()
            means = pictures.class_means
            only = url.choice(
                "Label", "label", {-1: "All"} | {label: label_name(label) for label in means}, width=130
            )
            rows = pictures.rows_labelled(only)
            page = gallery.page_of(len(rows), 100)
        st.html(look.title("The mean of each class"))
        tiles = [
            gallery.picture_tile(mean, f"The mean {label_name(label)}", label_name(label, "–"))
            for label, mean in means.items()
        ]
        gallery.clickable(tiles_html(tiles, 60, columns=len(tiles)), "means")
        st.html(look.title(f"{len(pictures):,} pictures"))
        class_counts(pictures.labels)
    with left:
        gallery.digits(
            pictures, rows[page], "gallery", lambda row: label_name(pictures.labels[row], "–"), 52, 10
        )


def pixels() -> None:
    from digitlab.web.ui.charts.digits import pixel_values

    left, right = st.columns([3, 2], gap="large")
    with right:
        with st.container(horizontal=True):
            pictures = chosen_set()
            row = url.number("Picture", "picture", 1, len(pictures)) - 1
        look.say(
            "To a model, a picture is only these numbers: more is more ink, and the empty squares are 0."
        )
        gallery.digits(
            pictures, [row], "one", lambda row: f"labelled {label_name(pictures.labels[row])}", 112
        )
    with left:
        pixel_values(pictures.picture(row))


def maps() -> None:
    from digitlab.web.ui.charts.digits import digit_map

    with st.container(horizontal=True):
        space = url.buttons("Placed by", "space", {"hidden": "Last hidden layer", "pixels": "Pixels"})
        model = url.model([model for model in models if model.family is NETWORKS], "Network")
    pictures = data_view(TEST_SETS[model.side])
    with st.spinner("Laying out the map…"):
        places = pixel_map(model.side) if space == "pixels" else hidden_map(model)
    if link := digit_map(pictures, places, "map"):
        gallery.send_to_draw(link)
    st.caption(
        f"The first {MAP_PICTURES} digits of the {pictures.name}. Point at one to see it, "
        "or click to send it to the Draw page."
    )


url.view({"gallery": ("Gallery", browse), "pixels": ("Pixel values", pixels), "map": ("Map", maps)})
