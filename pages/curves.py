from collections.abc import Iterator

import streamlit as st

from digitlab.analysis.curves import grouped_curves, optimiser_rivals, other_axes, seed_band
from digitlab.models import store
from digitlab.models.model import Model
from digitlab.web.ui import look, url
from digitlab.web.ui.charts.curves import curves
from digitlab.web.ui.templates import class_templates, legend

MEASURES = {"loss": "Loss", "accuracy": "Accuracy"}
AXES = {"epoch": "Epochs", "step": "Steps", "seconds": "Seconds"}

look.heading(
    "Curves", "Where the dashed training line pulls away from the solid one, the model is memorising."
)
models = look.all_models()
histories = {model: store.history(model) for model in models}


def notes_on(model: Model, measure: str, along: str) -> Iterator[str]:
    if not histories[model].points:
        yield f"“{model.name}” was not trained here, so it has no curve."
        return
    if along != "epoch" and along not in other_axes(histories[model]):
        yield f"The run of “{model.name}” was not counted in {AXES[along].lower()}, so it keeps its own axis."
    if measure == "loss" and not histories[model].loss:
        yield f"“{model.name}” has no loss, so its accuracy is shown."
    if model.card.recipe.get("generated"):
        yield f"The training line of “{model.name}” includes generated pictures, so it can be the worse one."


def choose_axis(chosen: list[Model]) -> str:
    """Some curves are over a setting, such as k, and have no steps or seconds to choose."""
    if not any(other_axes(histories[model]) for model in chosen):
        return "epoch"
    in_epochs = all(histories[model].unit == "epoch" for model in chosen)
    return url.buttons("By", "by", AXES if in_epochs else AXES | {"epoch": "Progress"})


def overlay() -> None:
    plain_networks = [
        model
        for model in models
        if model.card.data.get("name") == "MNIST" and histories[model].unit == "epoch"
    ]
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        chosen = url.several_models(models, plain_networks[:3])
        measure = url.buttons("Show", "show", MEASURES)
        along = choose_axis(chosen)
        log = url.switch("Log scale", "log", default=True)
    grouped = grouped_curves({model: histories[model] for model in chosen}, along, measure)
    if not chosen:
        st.info("Choose a model.")
    notes = [note for model in chosen for note in notes_on(model, measure, along)]
    if len(grouped) > 1:
        notes.append("These runs differ in their data, loss or axis, so each sort has a chart of its own.")
    if notes:
        look.say(" ".join(notes))
    columns = st.columns(min(len(grouped), 2) or 1, gap="medium")
    for n, (group, rows) in enumerate(grouped.items()):
        with columns[n % len(columns)]:
            st.html(look.title(f"On {group.data}"))
            curves(chosen, group, rows, log)


def optimisers() -> None:
    rivals = optimiser_rivals(histories)
    if rivals is None:
        st.info("The two models that this view compares cannot be opened.")
        return
    solved, stepped = rivals
    look.say(
        f"Both have {solved.estimator.parameters} weights and learn from the same "
        "pictures. One is fitted by a solver (L-BFGS); "
        "the other takes fixed steps downhill, which at first overshoot so far that its loss blows up. "
        f"The band spans the training curves of {len(histories[stepped].tries)} seeds."
    )
    measure = url.buttons("Show", "show", MEASURES, show_label=False)
    for column, model in zip(st.columns(2, gap="medium"), rivals, strict=True):
        with column:
            st.html(look.subheading(model, f"{model.card.test_accuracy:.1%} on the test set"))
            for group, rows in grouped_curves({model: histories[model]}, "epoch", measure).items():
                band = seed_band(histories[model], model.name, measure, "training")
                curves([model], group, rows, band=band, height=200)
            st.html(class_templates(model))
    st.html(legend())


url.view({"overlay": ("Any models", overlay), "optimisers": ("Same model, different optimiser", optimisers)})
