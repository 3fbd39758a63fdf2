"""Training histories as rows for charts, keeping apart the runs that cannot be compared."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

from digitlab.data.readers.files import COLLECTION
from digitlab.models.history import History
from digitlab.models.model import Model
from digitlab.models.network import LINEAR

type Rows = list[dict[str, Any]]
SHIPPED_SETS = {28: "MNIST", 8: "the 8×8 digits"}


class CurveGroup(NamedTuple):
    """Curves may share a chart only if all of this is the same."""

    axis: str
    data: str
    loss: str


def grouped_curves(histories: Mapping[Model, History], along: str, measure: str) -> dict[CurveGroup, Rows]:
    """`along` is epoch, step or seconds. A model without that axis keeps its own, and one with no loss
    gives its accuracy."""
    groups: dict[CurveGroup, Rows] = defaultdict(list)
    for model, history in histories.items():
        if history.points:
            has_axis = along in other_axes(history)
            loss = history.loss if measure == "loss" else ""
            group = CurveGroup(along if has_axis else history.unit, _scored_on(model), loss)
            groups[group] += rows(
                history, model.name, along if has_axis else "progress", "loss" if loss else "accuracy"
            )
    return groups


def other_axes(history: History) -> list[str]:
    """What a run was counted in, besides its own unit."""
    return [
        axis for axis in ("step", "seconds") if history.points and history.points[0].get(axis) is not None
    ]


def _scored_on(model: Model) -> str:
    """Models that learned from different pictures can still be compared on the same unseen ones."""
    own = model.card.recipe.get("data")
    return (
        f"{own.removeprefix(COLLECTION)}, at {model.side}×{model.side}" if own else SHIPPED_SETS[model.side]
    )


def rows(history: History, name: str, along: str, measure: str) -> Rows:
    points: list[Any] = history.points
    return [
        {
            "model": name,
            "split": point["split"],
            "x": point[along],
            "y": point[measure],
            "pictures": point["examples"],
        }
        for point in points
        if point[measure] is not None
    ]


def seed_band(history: History, name: str, measure: str, split: str) -> Rows:
    """The lowest and highest over all the seeds that were tried, at each moment."""
    seen = defaultdict(list)
    tries: list[Any] = history.tries
    for point in (point for run in tries for point in run if point["split"] == split):
        seen[point["progress"]].append(point[measure])
    return [{"model": name, "x": x, "low": min(ys), "high": max(ys)} for x, ys in seen.items()]


def optimiser_rivals(histories: Mapping[Model, History]) -> tuple[Model, Model] | None:
    """A linear model fitted by a solver, and one of the same form and data fitted from many seeds."""
    linear = [model for model in histories if model.family is LINEAR and model.card.output == "probabilities"]
    pairs = (
        (solved, stepped)
        for stepped in linear
        if histories[stepped].tries
        for solved in linear
        if solved.card.data == stepped.card.data and histories[solved].unit == "solver iteration"
    )
    return next(pairs, None)
