"""Charts of data sets, weights and single digits."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import altair as alt
import numpy as np
import streamlit as st

from digitlab.arrays import FULL_INK, Array, Grey
from digitlab.data.views import DataView, label_name
from digitlab.models.model import Model
from digitlab.web.markup.labels import SHIPPED_COLOURS, colour
from digitlab.web.markup.pictures import ink_url
from digitlab.web.ui.charts.base import DIGITS, Rows, design, show

FLAT = alt.Axis(labelAngle=0)


def class_counts(labels: Array) -> None:
    rows = [
        {"digit": label_name(label), "value": count}
        for label, count in enumerate(np.bincount(labels).tolist())
    ]
    show(_bars("Pictures", ",", SHIPPED_COLOURS[0], None), rows, "How many pictures each digit has")


def scores(model: Model, values: Array) -> None:
    rows = [{"digit": str(digit), "value": value} for digit, value in enumerate(values.tolist())]
    title = {"probabilities": "Probability", "scores": "Score", "value": "Rounded answer"}[model.card.output]
    domain = None if model.card.output == "scores" else (0, 1)
    show(_bars(title, ".2f", colour(model), domain), rows, f"{title} for each digit")


def pixel_values(picture: Grey) -> None:
    rows = [
        {"row": row, "column": column, "value": int(value)}
        for (row, column), value in np.ndenumerate(picture)
        if value
    ]
    with st.container(key="dl-square"):  # page.css makes the chart as tall as it is wide
        show(_pixel_values(len(picture)), rows, "The picture with each pixel's value", height="stretch")


def digit_map(view: DataView, places: Array, key: str) -> str | None:
    """Returns the link of a digit that was clicked."""
    rows = [
        digit | {"x": x, "y": y}
        for digit, (x, y) in zip(_first_digits(view, len(places)), places.tolist(), strict=True)
    ]
    state = show(_digit_map(), rows, "A map on which similar digits lie close", key=key, on_select="rerun")
    return next((str(point["link"]) for point in state.selection.get("point", [])), None)


def histogram(model: Model, rows: Rows) -> None:
    show(_histogram(colour(model)), rows, "Histogram of the layer's weights")


def changes_of_mind(models: Sequence[Model], rows: Rows, axis: str) -> None:
    show(_changes_of_mind(len(models), axis), rows, f"Each model's answer by {axis}")


@cache
def _first_digits(view: DataView, count: int) -> Rows:
    return [
        {"digit": int(view.labels[row]), "image": ink_url(view.picture(row)), "link": view.link(row)}
        for row in range(count)
    ]


@design
def _bars(title: str, form: str, fill: str, domain: tuple[int, int] | None) -> Any:
    return (
        alt.Chart()
        .mark_bar(color=fill)
        .encode(
            alt.X("digit:N", title="Digit", axis=FLAT),
            alt.Y("value:Q", title=title, scale=alt.Scale(domain=domain or alt.Undefined)),
            tooltip=[alt.Tooltip("digit:N", title="Digit"), alt.Tooltip("value:Q", title=title, format=form)],
        )
        .properties(height=210)
    )


@design
def _pixel_values(side: int) -> Any:
    places = alt.Scale(domain=list(range(side)))
    base = alt.Chart().encode(
        alt.X("column:O", title="Column", scale=places, axis=alt.Axis(labelAngle=0, labelOverlap=True)),
        alt.Y("row:O", title="Row", scale=places, axis=alt.Axis(labelOverlap=True)),
        tooltip=[alt.Tooltip(f"{name}:Q", title=name.title()) for name in ("row", "column", "value")],
    )
    full = FULL_INK[side]
    cells = base.mark_rect(aria=False).encode(
        alt.Color("value:Q", scale=alt.Scale(domain=[0, full], range=["#171e29", "white"]), legend=None)
    )
    ink = alt.when(f"datum.value > {full / 2}").then(alt.value("black")).otherwise(alt.value("#b4c0d2"))
    numbers = base.mark_text(fontSize=alt.ExprRef(f"min(18, width / {side * 1.9})")).encode(
        text="value:Q", color=ink
    )
    return alt.layer(cells, numbers).properties(view=alt.ViewBackground(fill="#171e29"))


@design
def _digit_map() -> Any:
    # The mark is the digit itself, so colour is never the only clue.
    return (
        alt.Chart()
        .mark_text(fontSize=14, fontWeight="bold", cursor="pointer", aria=False)
        .encode(
            alt.X(
                "x:Q", title="t-SNE 1 (only nearness has meaning)", axis=alt.Axis(labels=False, grid=False)
            ),
            alt.Y("y:Q", title="t-SNE 2", axis=alt.Axis(labels=False, grid=False)),
            alt.Color("digit:N", scale=alt.Scale(domain=DIGITS, range=SHIPPED_COLOURS[:10]), legend=None),
            text="digit:N",
            tooltip=["image:N", alt.Tooltip("digit:N", title="Label")],
        )
        .add_params(alt.selection_point("point", fields=["link"], toggle=False))
        .properties(height=400)
    )


@design
def _histogram(fill: str) -> Any:
    return (
        alt.Chart()
        .mark_bar(color=fill, binSpacing=0)
        .encode(
            alt.X("from:Q", bin="binned", title="Weight", axis=alt.Axis(format=".2~r", tickCount=5)),
            alt.X2("to:Q"),
            alt.Y("weights:Q", title="Count", axis=alt.Axis(format="~s")),
            tooltip=[
                alt.Tooltip("from:Q", title="From", format=".3~g"),
                alt.Tooltip("weights:Q", title="Count", format=","),
            ],
        )
        .properties(height=260)
    )


@design
def _changes_of_mind(count: int, axis: str) -> Any:
    base = alt.Chart().encode(
        alt.X("amount:O", title=axis, axis=alt.Axis(labelAngle=0, labelOverlap=True)),
        alt.Y(
            "model:N",
            title=None,
            sort=None,
            axis=alt.Axis(labelLimit=alt.ExprRef("containerSize()[0] < 500 ? 95 : 170")),
        ),
        tooltip=[
            alt.Tooltip("model:N", title="Model"),
            alt.Tooltip("amount:O", title=axis),
            alt.Tooltip("answer:N", title="Answer"),
        ],
    )
    changed = alt.when("datum.changed")
    cells = base.mark_rect(stroke="#8a94a344").encode(
        color=changed.then(alt.value("#c44208")).otherwise(alt.value("#dfe9f5"))
    )
    answers = base.mark_text(fontSize=14).encode(
        text="answer:N", color=changed.then(alt.value("white")).otherwise(alt.value("#111"))
    )
    return alt.layer(cells, answers).properties(height=28 * count)
