"""The queue, and the job that is running."""

import numpy as np
import streamlit as st

from digitlab.analysis.curves import CurveGroup, rows
from digitlab.analysis.weights import first_layer_pictures
from digitlab.arrays import Array
from digitlab.models import store
from digitlab.models.catalogue import catalogue
from digitlab.models.history import History
from digitlab.models.network import LINEAR
from digitlab.training.jobs.queue import Job
from digitlab.web.server.services import services
from digitlab.web.ui import look, templates
from digitlab.web.ui.charts.curves import curves

BUSY_REFRESH, IDLE_REFRESH = 0.4, 3


def jobs(may_stop: bool) -> None:
    busy = any(job.active for job in services().jobs.jobs)
    st.fragment(_jobs, run_every=BUSY_REFRESH if busy else IDLE_REFRESH)(may_stop, busy)


def _jobs(may_stop: bool, was_busy: bool) -> None:
    active = [job for job in services().jobs.jobs if job.active]
    if bool(active) != was_busy:  # the pace changes, and the lists of models with it
        st.rerun()
    if not services().jobs.jobs:
        _an_earlier_run()
        return
    current = active[0] if active else services().jobs.jobs[-1]
    for job in active or [current]:
        _status(job, may_stop)
    if current.history.points:
        _learning(current.name, current.history, np.array(current.pictures, float))
    for job in reversed(services().jobs.jobs):
        if not job.active and job is not current:
            st.caption(look.plain(f"Earlier: {job.name}. {_outcome(job).splitlines()[0]}"))


def _an_earlier_run() -> None:
    for model in [
        each
        for each in catalogue().models.values()
        if each.family is LINEAR and each.card.recipe.get("epochs")
    ][:1]:
        look.say(f"Your run will appear here as it learns. This is how “{model.name}” learned:")
        _learning(model.name, store.history(model), first_layer_pictures(model))


def _learning(name: str, history: History, pictures: Array) -> None:
    for column, measure in zip(st.columns(2), ("loss", "accuracy"), strict=True):
        with column:
            panel = CurveGroup(history.unit, "", history.loss if measure == "loss" else "")
            curves([], panel, rows(history, name, "progress", measure), height=200)
    st.html(look.title("First-layer weights") + templates.units(pictures, 54))


def _status(job: Job, may_stop: bool) -> None:
    if not job.active:
        message = {"finished": st.success, "failed": st.error}.get(job.state, st.info)
        sentence, _, code = _outcome(job).partition("\n")
        message(look.plain(f"{job.name}: {sentence}"))
        if code:
            st.code(code)
        return
    left = job.seconds_left
    doing = (
        "waiting its turn"
        if job.state == "waiting"
        else "getting ready"
        if left is None
        else f"about {left:,.0f} s left"
    )
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        st.progress(min(float(job.done), 1.0), look.plain(f"{job.name}: {doing}"))
        if may_stop:
            st.button("Stop", key=f"stop-{job.id}", on_click=services().jobs.stop, args=(job,))


def _outcome(job: Job) -> str:
    if job.state != "finished":
        return job.message or "Stopped. Nothing was saved."
    model = catalogue().models.get(job.id)
    if model is None:
        return "Deleted."
    own = model.card.data
    before = f"{own['before']:.1%} before, and " if "before" in own else ""
    held_out = (
        f" On {own['held_out']:,} of your digits that were held out: {before}{own['after']:.1%} after."
        if "after" in own
        else ""
    )
    return f"{model.card.test_accuracy:.2%} on the test set. It is on the board now.{held_out}"
