"""Training curves."""

from collections.abc import Sequence
from typing import Any

import altair as alt

from digitlab.analysis.curves import CurveGroup
from digitlab.models.model import Model
from digitlab.web.markup.labels import SHIPPED_COLOURS
from digitlab.web.ui.charts.base import GREY, Rows, by_model, design, legend_below, show

AXES = {
    "epoch": "Epochs",
    "step": "Steps",
    "seconds": "Seconds of training",
    "solver iteration": "Solver iterations",
    "C": "C (larger means a weaker penalty)",
    "tree": "Trees",
    "training picture": "Training pictures",
}

DASHES = {
    "training": [3, 4],
    "validation": [14, 3],
    "test": [1, 0],
    "held-out": [1, 0],
    "cross-validation": [9, 3, 2, 3],
}


def curves(
    models: Sequence[Model],
    panel: CurveGroup,
    rows: Rows,
    log: bool = False,
    band: Rows | None = None,
    height: int = 300,
) -> None:
    """Accuracy, if the panel names no loss. A log scale shows it as error, which has room to fall."""
    if log:
        flip = (lambda y: y) if panel.loss else (lambda y: 1 - y)
        rows = [row | {"y": flip(row["y"])} for row in rows if flip(row["y"]) > 0]
    names = {row["model"] for row in rows}
    splits = tuple(dict.fromkeys(row["split"] for row in rows))
    spec = _curves(
        tuple(model for model in models if model.name in names), panel, splits, log, bool(band), height
    )
    show(
        spec,
        rows + (band or []),
        f"{panel.loss or 'Accuracy'} by {panel.axis}, for {', '.join(sorted(names))}",
    )


@design
def _curves(
    models: tuple[Model, ...], panel: CurveGroup, splits: tuple[str, ...], log: bool, band: bool, height: int
) -> Any:
    title = f"Loss ({panel.loss})" if panel.loss else "Error rate" if log else "Accuracy"
    x_title, form = AXES.get(panel.axis, panel.axis), ",.4~g" if panel.loss else ".3~%"
    wide = panel.axis in ("C", "training picture", "solver iteration")  # these span powers of ten
    x = alt.X(
        "x:Q",
        title=x_title,
        scale=alt.Scale(type="log" if wide else "linear", nice=False),
        axis=alt.Axis(format=",.6~g", tickCount=6, grid=not wide),
    )
    y_scale = alt.Scale(type="log", nice=False) if log else alt.Scale(zero=bool(panel.loss))
    y = alt.Y("y:Q", title=title, scale=y_scale, axis=alt.Axis(format=form, tickCount=6, grid=not log))
    colour = by_model(models) if models else alt.value(SHIPPED_COLOURS[0])
    dashes = alt.Scale(domain=splits, range=[DASHES.get(split, [1, 0]) for split in splits])
    base = alt.Chart().transform_filter("isValid(datum.y)").encode(x, y, color=colour)
    lines = base.mark_line(strokeWidth=2.4).encode(
        strokeDash=alt.StrokeDash(
            "split:N", scale=dashes, legend=legend_below(columns=2, symbolStrokeColor=GREY, symbolSize=700)
        )
    )
    points = base.mark_circle(size=130, opacity=0).encode(
        tooltip=[
            alt.Tooltip("model:N", title="Model"),
            alt.Tooltip("split:N", title="Split"),
            alt.Tooltip("x:Q", title=x_title, format=".4~g"),
            alt.Tooltip("y:Q", title=title, format=".4~g" if panel.loss else ".2%"),
            alt.Tooltip("pictures:Q", title="Measured on", format=","),
        ]
    )
    spread = alt.Chart().transform_filter("isValid(datum.low)").mark_area(opacity=0.22)
    layers = [spread.encode(x, alt.Y("low:Q", title=title), y2="high:Q", color=colour)] if band else []
    return alt.layer(*layers, lines, points).properties(height=height)
