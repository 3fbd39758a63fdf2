"""What all charts share."""

from collections.abc import Callable, Sequence
from functools import lru_cache, wraps
from typing import Any

import altair as alt
import streamlit as st

from digitlab.models.model import Model
from digitlab.spreadsheet import looks_like_formula
from digitlab.web.markup.labels import colour

type Spec = dict[str, Any]
type Rows = list[dict[str, Any]]
CHARACTER_WIDTH, SYMBOL_WIDTH = 6.6, 34  # in a legend, in pixels
ERROR_TICKS = (0, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 0.9)
GREY = "#8a94a3"  # visible on light and on dark

alt.utils.schemapi.disable_debug_mode()  # it validates every object as it is made, at 100 ms a chart


def design(build: Callable[..., Any]) -> Callable[..., Spec]:
    """Build a chart without its data, once. The browser then swaps rows without rebuilding it."""

    @lru_cache(64)
    @wraps(build)
    def cached(*arguments: Any) -> Spec:
        chart = build(*arguments).configure_axis(
            labelFontSize=13, titleFontSize=14, labelPadding=5, titlePadding=8
        )
        stacked = {
            "bottom": {"direction": "vertical", "margin": 0, "offset": 6}
        }  # two legends side by side overflow a phone
        spec = chart.configure_legend(labelFontSize=13, titleFontSize=13, layout=stacked).to_dict(
            validate=False
        )
        # The height is the plot's own, so that a long legend on a phone does not squeeze it.
        return _without_data(spec) | {"autosize": {"type": "fit-x", "contains": "padding"}}

    return cached


def show(spec: Spec, rows: Rows, alt_text: str, **options: Any) -> Any:
    safe = [row | {"model": _label(row["model"])} if "model" in row else row for row in rows]
    return st.vega_lite_chart(safe, spec, alt=alt_text, width="stretch", **options)


def by_model(models: Sequence[Model], legend: bool = True) -> alt.Color:
    scale = alt.Scale(
        domain=[_label(model.name) for model in models], range=[colour(model) for model in models]
    )
    # Names may differ only at the end, so a long one gets a wider column, and loses its middle if it must.
    longest = max((len(model.name) for model in models), default=0) * CHARACTER_WIDTH + SYMBOL_WIDTH
    names = legend_below(
        columns=alt.ExprRef(f"max(1, floor(width / {longest}))"),
        symbolLimit=0,  # or it would name only 30 models
        labelLimit=0,
        labelExpr=f"truncate(datum.label, max(24, floor(width / {CHARACTER_WIDTH})), 'center')",
    )
    return alt.Color("model:N", title="Model", scale=scale, legend=names if legend else None)


def legend_below(**options: Any) -> alt.Legend:
    return alt.Legend(orient="bottom", title=None, symbolOpacity=1, **options)


def stretched_accuracy(error_field: str) -> alt.Y:
    """An accuracy axis with room near 100%: the error rate on a log scale, upside down."""
    scale = alt.Scale(type="symlog", constant=0.002, reverse=True, zero=False, nice=False, padding=14)
    axis = alt.Axis(values=ERROR_TICKS, labelExpr="format(1 - datum.value, '.1~%')")
    return alt.Y(f"{error_field}:Q", title="Accuracy", scale=scale, axis=axis)


def _label(name: str) -> str:
    """A chart's toolbar saves its rows as CSV. An invisible first character keeps a name inert there."""
    return f"\u2060{name}" if looks_like_formula(name) else name


def _without_data(spec: Spec) -> Spec:
    kept = {key: value for key, value in spec.items() if key not in ("data", "datasets")}
    return kept | {"layer": [_without_data(layer) for layer in spec["layer"]]} if "layer" in spec else kept
