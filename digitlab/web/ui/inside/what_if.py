"""Step 5: change the digit, or go back in training."""

import streamlit as st

from digitlab.analysis.robustness import variations
from digitlab.ink.distort import DISTORTIONS
from digitlab.models import store
from digitlab.models.model import Model
from digitlab.web.markup.columns import picture_table
from digitlab.web.markup.labels import confidence, model_label
from digitlab.web.ui import gallery, look, url
from digitlab.web.ui.checkpoints import checkpoint_name, chosen_checkpoint
from digitlab.web.ui.inside.subject import Subject

EARLIER = "Earlier in training"
OUTPUT_NAMES = {
    "probabilities": "Probability",
    "scores": "Score",
    "value": "Rounded answer",
    "votes": "Votes",
    "margins": "Narrowest margin",
}


def show(subject: Subject, models: list[Model]) -> None:
    change = url.buttons(
        "What if", "change", {name: name for name in (*DISTORTIONS, EARLIER)}, show_label=False
    )
    if change == EARLIER:
        _earlier(subject, models)
    else:
        _distorted(subject, look.answering(models), change)


def _distorted(subject: Subject, models: list[Model], change: str) -> None:
    _, axis, amounts = DISTORTIONS[change]
    series = {side: variations(subject.sample.input(side), change) for side in (28, 8)}
    look.say(f"{axis}. Orange is where a model changes its mind about your digit.")
    rows = []
    for model in models:
        answers = model.predict(series[model.side]).tolist()
        usual = answers[amounts.index(0)]
        cells = [f"<td>{each}</td>" if each == usual else f"<td><b>{each}</b></td>" for each in answers]
        rows.append((model_label(model), cells))
    gallery.clickable(
        picture_table(gallery.distortion_tiles(series[28], change), rows, "dl-answers"), "distortions"
    )


def _earlier(subject: Subject, models: list[Model]) -> None:
    from digitlab.web.ui.charts.digits import bars

    with st.container(horizontal=True, gap="medium"):
        model = url.model(models)
        stage = chosen_checkpoint(model).model
    picture, output = subject.sample.input(model.side), model.card.output
    left, right = st.columns([3, 2], gap="medium")
    with left:
        bars(
            model,
            stage.scores(picture)[0].tolist(),
            OUTPUT_NAMES[output],
            output in ("probabilities", "value"),
        )
    with right:
        rows = [
            {
                "Checkpoint": checkpoint_name(model, progress),
                "Says": each.predict(picture)[0],
                "With": confidence(each, each.outputs(picture)[0]),
            }
            for progress, each in store.checkpoints(model).items()
        ]
        if len(rows) > 1:
            look.table(rows)
        else:
            look.say("Only the finished model was stored.")
