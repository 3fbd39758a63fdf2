"""The queue: how each job is going, or how it ended."""

import numpy as np
import streamlit as st

from digitlab.analysis.curves import CurveGroup, rows
from digitlab.analysis.weights import first_layer_pictures
from digitlab.arrays import Array
from digitlab.importing.scalings import name_of
from digitlab.models import store
from digitlab.models.catalogue import catalogue
from digitlab.models.history import History
from digitlab.models.network import LINEAR
from digitlab.training.jobs.job import Job, TrainingJob
from digitlab.training.jobs.outcome import Outcome, outcome
from digitlab.web.server.services import services
from digitlab.web.ui import look, templates, url
from digitlab.web.ui.charts.curves import curves
from digitlab.web.ui.code import is_code_open, with_code

BUSY_REFRESH, IDLE_REFRESH = 0.4, 3
MINUTES_FROM = 120  # seconds


def jobs(is_presenter: bool) -> None:
    busy = services().jobs.is_busy
    if st.session_state.get("jobs-were-busy") and not busy and look.on_phone():
        st.toast("The job has ended. Its result is at the foot of the page.")
    st.session_state["jobs-were-busy"] = busy
    st.fragment(_jobs, run_every=BUSY_REFRESH if busy else IDLE_REFRESH)(is_presenter, busy, is_code_open())


def _jobs(is_presenter: bool, was_busy: bool, has_dialog: bool) -> None:
    queue = services().jobs
    # The pace changes, and the lists of models with it. A rerun would close a dialog, so it waits.
    if queue.is_busy != was_busy and not has_dialog:
        url.rerun_page()
    # Imports are often homework, and whose was refused is not for the class to see.
    everything = [job for job in queue.jobs if is_presenter or isinstance(job, TrainingJob)]
    if not everything:
        _an_earlier_run()
        return
    # An ended job keeps its place for the round, so that no other job's Stop moves under the pointer.
    latest = [job for job in everything if job.number >= everything[-1].first_of_round]
    current = next((job for job in latest if job.active), latest[-1])
    for job in latest:
        with st.container(
            key=f"dl-job-{'current' if job is current and job.active else 'other'}-{job.number}"
        ):
            if job.active:
                _progress(job, is_presenter)
            else:
                _result(job)
    if current.history.points:
        _learning(_title(current), current.history, np.array(current.pictures, float))
    for job in reversed(everything[: -len(latest)]):
        st.caption(
            look.plain(f"Earlier, {_title(job)}: {' '.join(_outcome(job).sentences[:2]).splitlines()[0]}")
        )
        if job.refused:
            with st.expander("What was refused"):
                _refusals(job)


def _an_earlier_run() -> None:
    stepped = (each for each in catalogue().models.values() if each.card.recipe.get("epochs"))
    if model := next((each for each in stepped if each.family is LINEAR), None):
        look.say(f"A run will appear here as it learns. This is how “{model.name}” learned:")
        _learning(model.name, store.history(model), first_layer_pictures(model))


def _learning(name: str, history: History, pictures: Array) -> None:
    measures = ("loss", "accuracy") if history.loss else ("accuracy",)
    for column, measure in zip(st.columns(len(measures)), measures, strict=True):
        with column:
            group = CurveGroup(history.unit, "", history.loss if measure == "loss" else "")
            curves([], group, rows(history, name, "progress", measure), height=200)
    if len(pictures):
        st.html(look.title("What it has learned about the pixels") + templates.units(pictures, 54))


def duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < MINUTES_FROM else f"{seconds / 60:,.0f} min"


def _progress(job: Job, is_presenter: bool) -> None:
    left = job.seconds_left
    doing = "getting ready" if left is None else f"about {duration(left)} left"
    if job.state == "waiting":
        doing = "waiting its turn"
    elif left is None and job.done:
        doing = "under way"
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        st.progress(min(float(job.done), 1.0), look.plain(f"{job.name}: {doing}"))
        if is_presenter:
            st.button("Stop", key=f"dl-stop-{job.number}", on_click=services().jobs.stop, args=(job,))


def _result(job: Job) -> None:
    sentences, is_good = _outcome(job)
    finished = st.success if is_good else st.warning
    show = {"finished": finished, "failed": st.error}.get(job.state, st.info)
    with_code(show, f"{_title(job)}: {' '.join(sentences)}")
    for note in job.notes:
        st.caption(look.plain(note))
    if len(job.saved) + len(job.refused) > 1 or job.refused:
        _refusals(job)
        models = filter(None, (key.find() for key in job.saved))
        scores = [
            {
                "Model": each,
                "Test accuracy": each.card.test_accuracy,
                "Pixels": name_of(each.card.scaling, each.side),
            }
            for each in models
        ]
        look.table(scores, {"Test accuracy": ".2%"})


def _refusals(job: Job) -> None:
    for refused in job.refused:
        with_code(st.caption, f"{refused.source}: {refused.problem}")


def _title(job: Job) -> str:
    """A job that made one model goes by that model's name, which may have changed since."""
    model = job.saved[0].find() if _made_one_model(job) else None
    return model.name if model else job.name


def _made_one_model(job: Job) -> bool:
    return job.state == "finished" and len(job.saved) == 1 and not job.refused


def _outcome(job: Job) -> Outcome:
    stopped = ["Stopped."] if job.state == "stopped" else []
    models = [key.find() for key in job.saved]
    if job.state == "failed":
        return Outcome([look.sentence(job.message)], False)
    if not models and not job.refused:
        return Outcome([*stopped, "Nothing was saved."], False)
    if not _made_one_model(job):
        kept = [model for model in models if model]
        repeats = f"{job.repeats} already there, " if job.repeats else ""
        sentences = [*stopped, f"{len(models) - job.repeats} imported, {repeats}{len(job.refused)} refused."]
        if kept and kept[0].card.group:
            sentences.append(f"The group is called “{kept[0].card.group}”.")
        if len(kept) < len(models):
            sentences.append(f"Deleted since: {len(models) - len(kept)}.")
        all_good = all(outcome(model.card, was_trained=False).is_good for model in kept)
        return Outcome(sentences, all_good and len(kept) == len(models) and not job.refused)
    (model,) = models
    if model is None:
        return Outcome(["It has been deleted."], False)
    (score, *details), is_good = outcome(model.card, isinstance(job, TrainingJob), job.base_accuracy)
    where = "It is hidden from the board." if model.id in catalogue().hidden else "It is on the board now."
    group = [f"It has joined the group “{model.card.group}”."] if model.card.group else []
    return Outcome([score, *details, *group, where], is_good)
