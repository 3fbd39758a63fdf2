"""Training curves."""

from collections.abc import Sequence
from typing import Any

import altair as alt

from digitlab.analysis.curves import CurveGroup
from digitlab.models.model import Model
from digitlab.web.markup.labels import SHIPPED_COLOURS
from digitlab.web.ui.charts.base import GREY, Rows, by_model, design, legend_below, show, stretched_accuracy

AXES = {
    "epoch": "Epochs",
    "step": "Steps",
    "seconds": "Seconds of training",
    "solver iteration": "Solver iterations",
    "C": "C (larger means a weaker penalty)",
    "tree": "Trees",
    "k": "Neighbours (k)",
    "depth": "Depth of the tree",
    "training picture": "Training pictures",
}

SECONDS_TICKS = (0, 1, 3, 10, 30, 100, 300, 1000, 3000, 10_000)
ROUNDING_ERROR = 1e-10  # the loss of an exact fit, which must not stretch the scale
DASHES = {"training": [3, 4], "cross-validation": [9, 3, 2, 3]}


def curves(
    models: Sequence[Model],
    group: CurveGroup,
    rows: Rows,
    log: bool = False,
    band: Rows | None = None,
    height: int = 300,
) -> None:
    """Accuracy, if the group names no loss."""
    # Every line that was measured on unseen pictures is solid, so they share a place in the legend.
    unseen = " or ".join(sorted({row["split"] for row in rows} - {*DASHES}))
    rows = [row | {"line": row["split"] if row["split"] in DASHES else unseen} for row in rows]
    is_flat = len({row["y"] for row in rows}) == 1  # one value spans no axis, so a plain one starts from zero
    log = log and not is_flat
    if log and group.loss:  # a log scale has no zero
        floor = min((row["y"] for row in rows if row["y"] > ROUNDING_ERROR), default=1) / 10
        rows = [row | {"plotted": max(row["y"], floor)} for row in rows]
    else:
        rows = [row | {"plotted": 1 - row["y"] if log else row["y"]} for row in rows]
    names = {row["model"] for row in rows}
    splits = tuple(dict.fromkeys(row["line"] for row in rows))
    plotted = tuple(model for model in models if model.name in names)
    spec = _curves(plotted, group, splits, log, bool(band), height, is_flat)
    show(
        spec,
        rows + (band or []),
        f"{group.loss or 'Accuracy'} by {group.axis}, for {', '.join(sorted(names))}",
    )


@design
def _curves(
    models: tuple[Model, ...],
    group: CurveGroup,
    splits: tuple[str, ...],
    log: bool,
    band: bool,
    height: int,
    is_flat: bool,
) -> Any:
    title = f"Loss ({group.loss})" if group.loss else "Accuracy"
    x_title, form = AXES.get(group.axis, group.axis), ",.4~g" if group.loss else ".3~%"
    wide = group.axis in ("C", "training picture", "solver iteration", "k")  # these span powers of ten
    x_scale = alt.Scale(type="log" if wide else "linear", nice=False)
    step = 1 if group.axis in ("step", "tree", "depth") else alt.Undefined  # there is no half a tree
    x_axis = alt.Axis(format=",.6~g", tickCount=6, tickMinStep=step, grid=not wide)
    if log and group.axis == "seconds":  # runs of seconds and of hours share this chart
        x_scale = alt.Scale(type="symlog", constant=0.3, nice=False)
        x_axis = alt.Axis(format=",d", values=SECONDS_TICKS)
    x = alt.X("x:Q", title=x_title, scale=x_scale, axis=x_axis)
    y_scale = alt.Scale(type="log", nice=False) if log else alt.Scale(zero=bool(group.loss) or is_flat)
    y = alt.Y("plotted:Q", title=title, scale=y_scale, axis=alt.Axis(format=form, tickCount=6, grid=not log))
    if log and not group.loss:
        y = stretched_accuracy("plotted")
    colour = by_model(models) if models else alt.value(SHIPPED_COLOURS[0])
    dashes = alt.Scale(domain=splits, range=[DASHES.get(split, [1, 0]) for split in splits])
    base = alt.Chart().transform_filter("isValid(datum.y)").encode(x, y, color=colour)
    lines = base.mark_line(strokeWidth=2.4).encode(
        strokeDash=alt.StrokeDash(
            "line:N",
            scale=dashes,
            legend=legend_below(
                columns=alt.ExprRef("width > 200 ? 2 : 1"),
                symbolStrokeColor=GREY,
                symbolSize=700,
                labelLimit=0,
            ),
        )
    )
    # Points are there for their tooltips. One shows only when it is alone, and so makes no line.
    counted = base.transform_joinaggregate(points="count()", groupby=["model", "split"])
    points = counted.mark_circle(size=130).encode(
        opacity=alt.when("datum.points == 1").then(alt.value(1)).otherwise(alt.value(0)),
        tooltip=[
            alt.Tooltip("model:N", title="Model"),
            alt.Tooltip("split:N", title="Split"),
            alt.Tooltip("x:Q", title=x_title, format=".4~g"),
            alt.Tooltip("y:Q", title=title, format=".4~g" if group.loss else ".2%"),
            alt.Tooltip("pictures:Q", title="Measured on", format=","),
        ],
    )
    spread = alt.Chart().transform_filter("isValid(datum.low)").mark_area(opacity=0.22)
    layers = [spread.encode(x, alt.Y("low:Q", title=title), y2="high:Q", color=colour)] if band else []
    return alt.layer(*layers, lines, points).properties(height=height)
