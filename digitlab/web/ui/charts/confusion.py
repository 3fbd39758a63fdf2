"""Confusion matrices."""

from collections.abc import Callable
from typing import Any

import altair as alt
import numpy as np
import streamlit as st

from digitlab.arrays import Array
from digitlab.web.ui.charts.base import design, show

BLUES = ["#f7f9fc", "#a8c8ea", "#3f7fc6", "#0b3268"]
DIVERGING = ["#185caa", "#f7f7f7", "#c44208"]


def matrix(
    values: Array,
    as_share: bool,
    key: str,
    chosen: tuple[int, int],
    on_click: Callable[[int, int], None],
    signed: bool = False,
) -> None:
    """Colour follows the logarithm, so that a few errors show beside a full diagonal."""
    shown = values * 100 if as_share else values
    shades = np.sign(shown) * np.log1p(np.abs(shown) * (10 if as_share else 1))
    shades = shades / (np.abs(shades).max() or 1)
    # A selection outlives a rerun, and clicking the selected cell again sends nothing. With the count
    # of changes among its fields, every click is a new selection.
    last_chosen, changes = st.session_state.get(f"{key}-changes", (chosen, 0))
    changes += chosen != last_chosen
    st.session_state[f"{key}-changes"] = chosen, changes
    rows = [
        {
            "true": true,
            "predicted": predicted,
            "value": float(value),
            "text": _short(value, as_share, signed),
            "shade": float(shades[true, predicted]),
            "chosen": (true, predicted) == chosen,
            "changes": changes,
        }
        for (true, predicted), value in np.ndenumerate(shown)
    ]

    def clicked() -> None:
        for cell in st.session_state[key].selection.get("cell", [])[:1]:
            on_click(int(cell["true"]), int(cell["predicted"]))

    text = "Difference between two confusion matrices" if signed else "Confusion matrix: true digit by answer"
    show(_matrix(as_share, signed), rows, text, key=key, on_select=clicked)


def _short(value: float, as_share: bool, signed: bool) -> str:
    if not value:
        return ""
    return f"{value:{'+' * signed}.{int(as_share and abs(value) < 9.95)}f}"


@design
def _matrix(as_share: bool, signed: bool) -> Any:
    base = alt.Chart().encode(
        alt.X("predicted:O", title="The model's answer", axis=alt.Axis(labelAngle=0, orient="top")),
        alt.Y("true:O", title="True digit"),
        tooltip=[
            alt.Tooltip("true:O", title="True digit"),
            alt.Tooltip("predicted:O", title="Answer"),
            alt.Tooltip("value:Q", title="Percent" if as_share else "Pictures", format=".2~f"),
        ],
    )
    colours = DIVERGING if signed else BLUES
    scale = alt.Scale(domain=np.linspace(-signed, 1, len(colours)).tolist(), range=colours, interpolate="rgb")
    cells = base.mark_rect(cursor="pointer", stroke="#8a94a344").encode(
        alt.Color("shade:Q", scale=scale, legend=None)
    )
    ink = alt.when("abs(datum.shade) > 0.58").then(alt.value("white")).otherwise(alt.value("#111"))
    numbers = base.mark_text(fontSize=alt.ExprRef("clamp(width / 30, 9, 14)"), cursor="pointer").encode(
        text="text:N", color=ink
    )
    outline = base.transform_filter("datum.chosen").mark_rect(filled=False, stroke="#e76300", strokeWidth=3)
    # By default a double click would clear the selection before it is sent.
    click = alt.selection_point("cell", fields=["true", "predicted", "changes"], toggle=False, clear=False)
    return alt.layer(cells.add_params(click), numbers, outline).properties(height=390)
