"""Charts of data sets, weights and single digits."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import streamlit as st

from digitlab.arrays import FULL_INK, Array, Grey
from digitlab.data.views import label_name
from digitlab.models.model import Model
from digitlab.web.markup.labels import SHIPPED_COLOURS, colour
from digitlab.web.ui.charts.base import Rows, design, show

FLAT = alt.Axis(labelAngle=0)
WHOLE = ",d"


def class_counts(labels: Array) -> None:
    rows = [
        {"digit": label_name(label), "value": count}
        for label, count in enumerate(np.bincount(labels, minlength=10).tolist())
    ]
    show(_bars("Pictures", WHOLE, SHIPPED_COLOURS[0], None), rows, "How many pictures each digit has")


def bars(model: Model, values: Sequence[float], title: str, is_share: bool = False) -> None:
    rows = [{"digit": str(digit), "value": value} for digit, value in enumerate(values)]
    form = WHOLE if model.card.output == "votes" else ".2~f"
    show(_bars(title, form, colour(model), (0, 1) if is_share else None), rows, f"{title} for each digit")


def pixel_values(picture: Grey) -> None:
    rows = [
        {"row": row, "column": column, "value": int(value)}
        for (row, column), value in np.ndenumerate(picture)
        if value
    ]
    with st.container(key="dl-square"):  # page.css makes the chart as tall as it is wide
        show(_pixel_values(len(picture)), rows, "The picture with each pixel's value", height="stretch")


def histogram(model: Model, rows: Rows) -> None:
    show(_histogram(colour(model)), rows, "Histogram of the layer's weights")


@design
def _bars(title: str, form: str, fill: str, domain: tuple[int, int] | None) -> Any:
    return (
        alt.Chart()
        .mark_bar(color=fill)
        .encode(
            alt.X("digit:N", title="Digit", axis=FLAT),
            alt.Y(
                "value:Q",
                title=title,
                scale=alt.Scale(domain=domain or alt.Undefined),
                axis=alt.Axis(tickCount=4, tickMinStep=1 if form == WHOLE else alt.Undefined),
            ),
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
    ink = alt.when(f"datum.value > {0.4 * full}").then(alt.value("black")).otherwise(alt.value("white"))
    numbers = base.mark_text(fontSize=alt.ExprRef(f"min(18, width / {side * 1.9})")).encode(
        text="value:Q", color=ink
    )
    return alt.layer(cells, numbers).properties(view=alt.ViewBackground(fill="#171e29"))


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
