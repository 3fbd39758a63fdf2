"""The textbook picture of classifiers: how each divides a plane."""

from functools import partial

import streamlit as st

from digitlab.analysis.regions import Plane, decision_regions, plane
from digitlab.data.shipped import shipped
from digitlab.web.markup.planes import regions_picture, with_axes
from digitlab.web.server.services import services
from digitlab.web.ui import look, url

CLASSIFIERS = {
    "linear": ("Logistic regression", "straight borders"),
    "knn": ("Nearest neighbours", "k = 5; ragged, with islands"),
    "svm": ("Support vector machine", "smooth curves"),
    "naive-bayes": ("Naive Bayes", "a Gaussian for each digit"),
    "tree": ("Decision tree", "depth 6; boxes"),
    "forest": ("Random forest", "40 trees; many boxes"),
    "network": ("Neural network", "16 ReLU units; bent lines"),
}
FIRST_DIGITS = ("2", "4", "8")


def show() -> None:
    with st.container(horizontal=True):
        all_digits = {str(digit): str(digit) for digit in range(10)}
        chosen = url.several("Two or three digits", "digits", all_digits, FIRST_DIGITS, width=250, most=3)
        names = {family: name for family, (name, _) in CLASSIFIERS.items()}
        families = url.several("Only these models", "families", names, []) or list(CLASSIFIERS)
    if len(chosen) < 2:
        st.info("Choose two or three digits.")
        return
    digits, results = tuple(sorted(map(int, chosen))), services().results
    with st.spinner("Fitting the models…"):
        data = results.get(
            ("plane", digits), lambda: plane(shipped(28, "train"), shipped(28, "test"), digits)
        )
        panels = [results.get(("regions", digits, each), partial(_panel, data, each)) for each in families]
    look.say(
        f"Each model is refitted to these {len(data.labels)} MNIST digits, given two numbers for each, "
        f"and scored on {len(data.test_labels):,} test digits. A colour is where it gives one answer."
    )
    st.html(f'<div class="dl-groups dl-regions">{"".join(panels)}</div>')


def _panel(data: Plane, family: str) -> str:
    name, note = CLASSIFIERS[family]
    regions = decision_regions(data, family)
    picture = regions_picture(data, regions.answers, f"The decision regions of: {name}")
    title = look.title(f"{name}: {regions.accuracy:.0%}")
    return (
        f"<div>{title}<small>{note}</small>{with_axes(picture, 'Principal component 1', 'Component 2')}</div>"
    )
