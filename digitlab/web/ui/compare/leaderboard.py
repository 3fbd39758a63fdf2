"""Every model's accuracy, and what it costs."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import streamlit as st

from digitlab.analysis.evaluation import Evaluation
from digitlab.data.views import TEST_SETS, data_view
from digitlab.models import store
from digitlab.models.model import Model
from digitlab.web.server.analyses import evaluate, milliseconds_per_digit
from digitlab.web.ui import look, scoring, url


class Cost(NamedTuple):
    name: str
    form: str
    of: Callable[[Model], float | None]


COSTS = (
    Cost("Parameters", ",.0f", lambda model: model.estimator.parameters),
    Cost("Size (kB)", ",.0f", lambda model: store.weights_bytes(model) / 1000),
    Cost("Training time (s)", ",.1f", lambda model: model.card.train_seconds),
    Cost("Time per digit (ms)", ".3f", milliseconds_per_digit),
)
FORMATS = dict.fromkeys(("Accuracy", "Training accuracy", "Reference"), ".2%") | {
    cost.name: cost.form for cost in COSTS
}
HIGHER_IS_BETTER = ("Accuracy", "Training accuracy")
ORDERS = {
    "accuracy": "Accuracy",
    "training": "Training accuracy",
    "name": "Model",
    **dict(zip(("parameters", "size", "training-time", "time"), (cost.name for cost in COSTS), strict=True)),
}


def show() -> None:
    models = look.all_models()
    with st.container(horizontal=True):
        data = url.data_set(list(TEST_SETS.values()), first={"own": "Each model's own test set"})
        order = ORDERS[url.choice("Sort by", "sort", ORDERS, width=190)]
    costs = [cost for cost in COSTS if cost.name == order]
    groups = {data: models}
    if data == "own":
        groups = {key: [model for model in models if model.side == side] for side, key in TEST_SETS.items()}
    for key, tested in groups.items():
        view = data_view(key)
        evaluations = [evaluate(model, view) for model in tested]
        st.html(scoring.title(view))
        scoring.explain(evaluations)
        rows = sorted((_row(each, costs) for each in evaluations), key=lambda row: _rank(row, order))
        # The sorted column comes next to the names, where a phone shows it.
        rows = [{"Model": row["Model"], order: row[order]} | row for row in rows]
        look.table(rows, FORMATS, download=f"leaderboard-{key}")
    if data == "own" or data in TEST_SETS.values():
        st.caption("A reference is the test accuracy that a classic recipe is known for.")


def against_cost() -> None:
    from digitlab.web.ui.charts.compare import accuracy_against_cost

    with st.container(horizontal=True):
        cost = COSTS[url.choice("Cost", "cost", {n: each.name for n, each in enumerate(COSTS)})]
        view = data_view(url.data_set(list(TEST_SETS.values())))
    evaluations = [evaluate(model, view) for model in look.all_models()]
    rows = sorted((_row(each, COSTS) for each in evaluations), key=lambda row: _rank(row, "Accuracy"))
    points = [
        {"number": n, "model": row["Model"].name, "accuracy": row["Accuracy"], "cost": row[cost.name]}
        for n, row in enumerate(rows, 1)
        if row[cost.name] and row["Accuracy"] is not None
    ]
    left, right = st.columns([5, 6], gap="medium")
    with left:
        accuracy_against_cost([row["Model"] for row in rows], points, cost.name)
        look.say("Up and to the left is better. The numbers are those in the table.")
        scoring.explain(evaluations)
    with right:
        # The plotted cost comes first, where a phone shows it.
        columns = "Model", "Accuracy", cost.name, *(each.name for each in COSTS)
        table = [{"No.": n} | {key: row[key] for key in columns} for n, row in enumerate(rows, 1)]
        look.table(table, FORMATS, download=f"costs-{view.key}")


def _row(evaluation: Evaluation, costs: Sequence[Cost]) -> dict[str, Any]:
    model = evaluation.model
    row: dict[str, Any] = {"Model": model, "Accuracy": None, "95% interval": None}
    if evaluation.unseen.any():
        low, high = evaluation.interval
        row |= {"Accuracy": evaluation.accuracy, "95% interval": f"{low:.2%} – {high:.2%}"}
    row["Training accuracy"] = model.card.train_accuracy
    if evaluation.view.key in TEST_SETS.values():
        row["Reference"] = model.card.reference if evaluation.view.key == TEST_SETS[model.side] else None
    return row | {cost.name: cost.of(model) for cost in costs}


def _rank(row: dict[str, Any], column: str) -> tuple[bool, Any]:
    """The best first, and those with no figure last."""
    value = row[column]
    if isinstance(value, Model):
        return False, value.name.casefold()
    return value is None, -(value or 0) if column in HIGHER_IS_BETTER else value or 0
