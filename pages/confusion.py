import math
from collections.abc import Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from digitlab.analysis.evaluation import Evaluation
from digitlab.analysis.metrics import most_confused, most_telling_cell, per_digit, shares
from digitlab.arrays import Array
from digitlab.data.views import TEST_SETS, data_view
from digitlab.models.network import LINEAR
from digitlab.web.markup.labels import confidence, score
from digitlab.web.markup.pictures import tiles_html
from digitlab.web.server.analyses import evaluate
from digitlab.web.ui import gallery, look, scoring, url
from digitlab.web.ui.charts.confusion import matrix

SCALES = {"counts": "Counts", "rows": "% of row", "columns": "% of column"}
CELLS = {f"{true}-{predicted}": (true, predicted) for true in range(10) for predicted in range(10)}
FIGURES = ("Precision", "Recall", "F1")
PER_PAGE, MOST_PAIRS = 60, 10

look.heading("Confusion", "Everything off the diagonal is a mistake. Click a cell to see its pictures.")
models = look.all_models()
with st.container(horizontal=True, key="dl-paired"):
    model = url.model(models, default=next((each for each in models if each.family is LINEAR), None))
    rival = url.optional_model(models, "Beside", "beside")
    data = url.data_set(list(TEST_SETS.values()), first={"own": "Its own test set"})
    view = data_view(TEST_SETS[model.side] if data == "own" else data)
    evaluations = [evaluate(each, view) for each in (model, rival) if each]
    pairs = most_confused(evaluations[0].counts, MOST_PAIRS)
    names = {key: f"{true} read as {predicted}" for key, (true, predicted) in CELLS.items()}
    commonest = "{}-{}".format(*most_telling_cell(evaluations[0].counts))
    cell = CELLS[url.choice("Cell", "cell", names, commonest, width=150)]  # the keyboard's way to a cell
    scale = url.buttons("Show", "show", SCALES)
scoring.explain(evaluations)


def values(counts: Array) -> Array:
    return counts if scale == "counts" else shares(counts, axis=int(scale == "rows"))


def show_matrix(cells: Array, key: str, signed: bool = False) -> None:
    matrix(
        cells,
        scale != "counts",
        key,
        cell,
        lambda *chosen: url.change("cell", "{}-{}".format(*chosen)),
        signed,
    )


def show_model(evaluation: Evaluation, key: str) -> None:
    note = f"{score(evaluation.accuracy)} on {view.name}"
    shared = evaluations[0].new_to_both(evaluations[-1])
    if (shared != evaluation.unseen).any():  # only these can be compared
        note += f"; {score(evaluation.accuracy_on(shared))} on the {shared.sum():,} new to both"
    st.html(look.subheading(evaluation.model, note))
    show_matrix(values(evaluation.counts), key)


def show_difference(first: Evaluation, second: Evaluation) -> None:
    ours, theirs = first.counts_beside(second), second.counts_beside(first)
    which = "" if (first.unseen == second.unseen).all() else f", on the {ours.sum():,} new to both"
    st.html(look.title(f"First minus second{which}"))
    show_matrix(values(ours) - values(theirs), "difference", signed=True)


def show_cells(columns: Sequence[DeltaGenerator]) -> None:
    """The page number goes under the pictures, where its coming and going moves no matrix."""
    places = [column.container() for column in columns]
    counts = [len(each.cell(*cell)) for each in evaluations]
    with columns[counts.index(max(counts))]:
        page = gallery.page_of(max(counts), PER_PAGE, within=("model", "beside", "data", "cell"))
    for place, evaluation, key in zip(places, evaluations, ("cell", "rival-cell"), strict=False):
        with place:
            show_cell(evaluation, page, key)


def show_cell(evaluation: Evaluation, page: slice, key: str) -> None:
    rows = evaluation.cell(*cell)
    order = "; surest first" if len(rows) > 1 else ""
    heading = look.subheading(evaluation.model, f"read {len(rows):,} of the {cell[0]}s as {cell[1]}{order}")
    tiles = [
        gallery.digit_tile(view, row, confidence(evaluation.model, evaluation.outputs[row]))
        for row in gallery.page_or_last(rows, page)
    ]
    gallery.clickable(heading + tiles_html(tiles, 56), key, reveal=st.query_params.get("cell", ""))


def show_figures(evaluation: Evaluation) -> None:
    st.html(look.subheading(evaluation.model, "digit by digit"))
    rows = [
        {"Digit": digit}
        | {name: None if math.isnan(each) else each for name, each in zip(FIGURES, figures, strict=True)}
        for digit, figures in enumerate(zip(*per_digit(evaluation.counts), strict=True))
    ]
    look.table(rows, dict.fromkeys(FIGURES, ".1%"), download=f"per-digit-{evaluation.model.id}")


if rival is None:
    left, right = st.columns([5, 6], gap="medium")
    with left:
        show_model(evaluations[0], "matrix")
    show_cells([right])
else:  # each model's pictures go under its own matrix, so that on a phone they follow it
    first, second = evaluations
    left, middle, right = st.columns(3)
    with left:
        show_model(first, "matrix")
    with middle:
        show_model(second, "rival-matrix")
    show_cells([left, middle])
    with right:
        show_difference(first, second)

*columns, last = st.columns(len({each.model for each in evaluations}) + 1, gap="medium")
for column, evaluation in zip(columns, evaluations, strict=False):
    with column:
        show_figures(evaluation)
with last:
    st.html(look.subheading(model, "most confused pairs"))
    look.table(
        [{"True digit": true, "Read as": predicted, "Pictures": n} for true, predicted, n in pairs],
        {"Pictures": ","},
        download="confused-pairs",
    )
