"""Charts that set models against each other."""

from collections.abc import Sequence
from typing import Any

import altair as alt

from digitlab.models.model import Model
from digitlab.web.ui.charts.base import GREY, Rows, by_model, design, show, stretched_accuracy

MODEL = alt.Tooltip("model:N", title="Model")
ACCURACY = alt.Tooltip("accuracy:Q", title="Accuracy", format=".2%")
PERCENT = alt.Axis(format="%")


def accuracy_against_cost(models: Sequence[Model], rows: Rows, cost: str) -> None:
    rows = [row | {"error": 1 - row["accuracy"]} for row in rows]
    show(_against_cost(tuple(models), cost), rows, f"Accuracy against {cost}, a point for each model")


def robustness(models: Sequence[Model], rows: Rows, axis: str) -> None:
    show(_robustness(tuple(models), axis), rows, f"Accuracy of each model by {axis}")


def reliability(models: Sequence[Model], rows: Rows) -> None:
    diagonal = [{"ideal": 0}, {"ideal": 1}]
    show(
        _reliability(tuple(models)),
        rows + diagonal,
        "Share of right answers by the confidence they were given with",
    )


@design
def _against_cost(models: tuple[Model, ...], cost: str) -> Any:
    base = alt.Chart().encode(
        alt.X(
            "cost:Q",
            title=cost,
            scale=alt.Scale(type="log", padding=20, nice=False),
            axis=alt.Axis(format="~s" if cost == "Parameters" else ",.8~g", tickCount=4, grid=False),
        ),
        stretched_accuracy("error"),
        tooltip=[MODEL, ACCURACY, alt.Tooltip("cost:Q", title=cost, format=",.3~r")],
    )
    dots = base.mark_circle(size=480, opacity=0.95).encode(by_model(models, legend=False))
    numbers = base.mark_text(color="white", fontSize=13, fontWeight="bold").encode(text="number:N")
    return alt.layer(dots, numbers).properties(height=400)


@design
def _robustness(models: tuple[Model, ...], axis: str) -> Any:
    picked = alt.selection_point("picked", fields=["model"], bind="legend")
    lines = alt.Chart().mark_line(point=True, strokeWidth=2.4).add_params(picked)
    return lines.encode(
        alt.X("amount:Q", title=axis, scale=alt.Scale(nice=False)),
        alt.Y("accuracy:Q", title="Accuracy", axis=PERCENT),
        by_model(models),
        opacity=alt.when(picked).then(alt.value(1)).otherwise(alt.value(0.15)),
        tooltip=[MODEL, alt.Tooltip("amount:Q", title=axis), ACCURACY],
    ).properties(height=310)


@design
def _reliability(models: tuple[Model, ...]) -> Any:
    ideal = alt.Chart().transform_filter("isValid(datum.ideal)").mark_line(color=GREY, strokeDash=[5, 4])
    base = (
        alt.Chart()
        .transform_filter("isValid(datum.model)")
        .encode(
            alt.X("confidence:Q", title="Confidence in its answer", axis=PERCENT),
            alt.Y("accuracy:Q", title="Share that were right", axis=PERCENT),
            by_model(models),
        )
    )
    dots = base.mark_circle(opacity=1).encode(
        alt.Size("pictures:Q", scale=alt.Scale(type="sqrt", range=[15, 320]), legend=None),
        tooltip=[
            MODEL,
            alt.Tooltip("confidence:Q", title="Confidence", format=".1%"),
            ACCURACY,
            alt.Tooltip("pictures:Q", title="Pictures"),
        ],
    )
    return alt.layer(base.mark_line(), dots, ideal.encode(x="ideal:Q", y="ideal:Q")).properties(height=380)
