"""Step 5: change the digit, or go back in training."""

import streamlit as st

from digitlab.analysis.robustness import variations
from digitlab.ink.distort import DISTORTIONS
from digitlab.models import store
from digitlab.models.model import Model
from digitlab.web.markup.labels import confidence
from digitlab.web.ui import gallery, look, url
from digitlab.web.ui.checkpoints import at_chosen_moment, moment_name
from digitlab.web.ui.inside.subject import Subject

EARLIER = "Earlier in training"


def show(subject: Subject, models: list[Model]) -> None:
    change = url.buttons(
        "What if", "change", {name: name for name in (*DISTORTIONS, EARLIER)}, show_label=False
    )
    if change == EARLIER:
        _earlier(subject, models)
    else:
        _distorted(subject, models, change)


def _distorted(subject: Subject, models: list[Model], change: str) -> None:
    from digitlab.web.ui.charts.digits import changes_of_mind

    _, axis, amounts = DISTORTIONS[change]
    series = {side: variations(subject.sample.input(side), change) for side in (28, 8)}
    look.say("Orange is where a model changes its mind about your digit.")
    gallery.distortions(series[28], change, 56)
    rows = []
    for model in models:
        answers = dict(zip(amounts, model.predict(series[model.side]).tolist(), strict=True))
        rows += [
            {"model": model.name, "amount": n, "answer": answer, "changed": answer != answers[0]}
            for n, answer in answers.items()
        ]
    changes_of_mind(models, rows, axis)


def _earlier(subject: Subject, models: list[Model]) -> None:
    from digitlab.web.ui.charts.digits import scores

    with st.container(horizontal=True, gap="large"):
        model = url.model(models)
        stage = at_chosen_moment(model)
    picture = subject.sample.input(model.side)
    left, right = st.columns([3, 2], gap="medium")
    with left:
        scores(model, stage.scores(picture)[0])
    with right:
        rows = [
            {
                "Moment": moment_name(model, progress),
                "Says": each.predict(picture)[0],
                "With": confidence(each, each.outputs(picture)[0]),
            }
            for progress, each in store.checkpoints(model).items()
        ]
        look.table(rows if len(rows) > 1 else [])
