import streamlit as st

from digitlab.analysis.evaluation import Evaluation
from digitlab.analysis.metrics import most_confused, per_digit, shares
from digitlab.arrays import Array
from digitlab.data.views import TEST_SETS, data_view
from digitlab.models.network import LINEAR
from digitlab.web.markup.labels import confidence
from digitlab.web.server.analyses import evaluate
from digitlab.web.ui import gallery, look, url
from digitlab.web.ui.charts.confusion import matrix

SCALES = {"counts": "Counts", "rows": "% of row", "columns": "% of column"}
PER_PAGE = 60

look.heading("Confusion", "Everything off the diagonal is a mistake. Click a cell to see its pictures.")
models = look.all_models()
controls = st.container(horizontal=True)
with controls:
    model = url.model(models, default=next((each for each in models if each.family is LINEAR), None))
    rival = url.optional_model(models, "Beside", "beside")
    data = url.data_set(list(TEST_SETS.values()), first={"own": "The model's own test set"})
    scale = url.buttons("Show", "show", SCALES)
pictures = data_view(TEST_SETS[model.side] if data == "own" else data)
evaluations = [evaluate(each, pictures) for each in (model, rival) if each]
pairs = most_confused(evaluations[0].counts, 10)
cells = {f"{true}-{predicted}": (true, predicted) for true in range(10) for predicted in range(10)}
with controls:  # the keyboard's way to a cell
    names = {key: f"{true} read as {predicted}" for key, (true, predicted) in cells.items()}
    cell = cells[url.choice("Cell", "cell", names, "{}-{}".format(*pairs[0]) if pairs else None, width=150)]


def choose_cell(true: int, predicted: int) -> None:
    st.query_params["cell"] = f"{true}-{predicted}"
    st.query_params.pop("page", None)


def values(result: Evaluation) -> Array:
    return result.counts if scale == "counts" else shares(result.counts, axis=int(scale == "rows"))


def show_matrix(result: Evaluation, key: str) -> None:
    st.html(look.subheading(result.model, f"{result.accuracy:.2%} on {pictures.name}"))
    matrix(values(result), scale != "counts", key, cell, choose_cell)


def show_cell(result: Evaluation, key: str, page: slice | None = None) -> None:
    rows = result.cell(*cell)
    st.html(look.subheading(result.model, f"read {len(rows):,} of the {cell[0]}s as {cell[1]}; surest first"))
    shown = rows[page or gallery.page_of(len(rows), PER_PAGE)]
    gallery.digits(pictures, shown, key, lambda row: confidence(result.model, result.outputs[row]))


def show_figures(result: Evaluation) -> None:
    st.html(look.subheading(result.model, "digit by digit"))
    figures = per_digit(result.counts)
    rows = [
        {"Digit": digit, "Precision": precision, "Recall": recall, "F1": f1}
        for digit, (precision, recall, f1) in enumerate(zip(*figures, strict=True))
    ]
    look.table(
        rows, dict.fromkeys(("Precision", "Recall", "F1"), ".1%"), download=f"per-digit-{result.model.id}"
    )


if rival is None:
    left, right = st.columns([5, 6], gap="medium")
    with left:
        show_matrix(evaluations[0], "matrix")
    with right:
        show_cell(evaluations[0], "cell")
else:
    left, middle, right = st.columns(3)
    with left:
        show_matrix(evaluations[0], "matrix")
    with middle:
        show_matrix(evaluations[1], "rival-matrix")
    with right:
        st.html(look.title("First minus second"))
        matrix(
            values(evaluations[0]) - values(evaluations[1]),
            scale != "counts",
            "difference",
            cell,
            choose_cell,
            signed=True,
        )
    page = gallery.page_of(max(len(result.cell(*cell)) for result in evaluations), PER_PAGE)
    for column, result, key in zip(
        st.columns(2, gap="medium"), evaluations, ("cell", "rival-cell"), strict=True
    ):
        with column:
            show_cell(result, key, page)

*columns, last = st.columns(len({result.model for result in evaluations}) + 1, gap="medium")
for column, result in zip(columns, evaluations, strict=False):
    with column:
        show_figures(result)
with last:
    st.html(look.subheading(model, "most confused pairs"))
    look.table(
        [{"True digit": true, "Read as": predicted, "Pictures": n} for true, predicted, n in pairs],
        download="confused-pairs",
    )
