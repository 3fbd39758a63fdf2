"""Hide, rename, export and delete models: one at a time, or many together."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from digitlab.errors import InputError
from digitlab.importing.exports import export_model
from digitlab.models import manage
from digitlab.models.catalogue import catalogue, folders, is_shipped
from digitlab.models.model import Model
from digitlab.models.names import MAX_NAME
from digitlab.places import SHIPPED_MODELS
from digitlab.training.jobs.job import ModelKey
from digitlab.web.ui import look, url
from digitlab.web.ui.binding import bind
from digitlab.web.ui.code import model_code_button
from digitlab.web.ui.train import controls

PICKED, OWN, SHIPPED, GROUP = "picked", "own", "shipped", "group:"
MOST_NAMED = 8


def models() -> None:
    found = catalogue()
    _damaged(found.damaged)
    if found.preferences_problem:
        st.warning(look.plain(found.preferences_problem))
    everything = list(found.models.values())
    left, right = st.columns(2, gap="large")
    with left:
        _one(_chosen(everything), found.hidden)
        st.html(look.title("Several at once"))
        _several(everything)
    with right:
        has_groups = any(model.card.group for model in everything)
        rows = [
            {
                "Model": model,
                **({"Group": model.card.group} if has_groups else {}),
                "Test accuracy": model.card.test_accuracy,
                "On the board": "no" if model.id in found.hidden else "yes",
            }
            for model in sorted(everything, key=is_shipped)  # the user's own are the ones that change
        ]
        look.table(rows, {"Test accuracy": ".2%"})


def _chosen(everything: list[Model]) -> Model:
    """At first the newest. A model that arrives later does not take its place."""
    held = None if st.session_state["page_is_new"] else st.session_state.get("managed")
    model = url.model(everything, default=(held and held.find()) or next(reversed(everything), None))
    st.session_state["managed"] = ModelKey.of(model)
    return model


def _one(model: Model, hidden: list[str]) -> None:
    # Each control's key names its model, so that a click on one that has gone does nothing to another.
    key = "-".join(ModelKey.of(model))
    look.say(model.card.about)
    is_shown = model.id not in hidden
    binding = bind(f"shown-{key}", is_shown, lambda show: _set_hidden([model], not show))
    st.toggle("Show it on the board", is_shown, **binding)
    with st.form(f"rename-{key}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name", model.name, MAX_NAME, width=230)
        renamed = st.form_submit_button("Rename")
    if renamed:
        with look.errors_shown():
            manage.rename(model.id, name)
            st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        look.download_button("Export", partial(export_model, model), f"{model.id}.digitlab", may_be_gone=True)
        model_code_button(model)
        if not is_shipped(model) and st.button("Delete…", key=f"delete-{key}"):
            _confirm([model.name], partial(_delete, [model]))


def _several(everything: list[Model]) -> None:
    sets = {
        PICKED: ("The ones that I pick", []),
        OWN: ("All of my own", [model for model in everything if not is_shipped(model)]),
        SHIPPED: ("All that were shipped", [model for model in everything if is_shipped(model)]),
    }
    for model in everything:
        if model.card.group:
            sets.setdefault(GROUP + model.card.group, (f"Group: {model.card.group}", []))[1].append(model)
    which = controls.held_choice("Which models", "which-models", {key: each[0] for key, each in sets.items()})
    chosen = sets[which][1] if which in sets else []
    picker = st.empty()  # always there, so that the buttons below stay the same buttons
    if which == PICKED:
        with picker.container():
            ids = url.several("Models", "models", {model.id: model.name for model in everything}, [])
        chosen = [model for model in everything if model.id in ids]
    own = [model for model in chosen if not is_shipped(model)]
    with st.container(horizontal=True):
        st.button("Show them", on_click=_set_hidden, args=(chosen, False), disabled=not chosen)
        st.button("Hide them", on_click=_set_hidden, args=(chosen, True), disabled=not chosen)
        if st.button("Delete them…", disabled=not own) and own:
            _confirm([model.name for model in own], partial(_delete, own))


def _damaged(problems: dict[str, str]) -> None:
    for model_id, problem in problems.items():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(look.plain(problem))
            folder = folders().get(model_id)
            if folder and folder.parent != SHIPPED_MODELS and st.button("Delete…", key=f"damaged-{model_id}"):
                _confirm([model_id], partial(_delete_damaged, model_id))


def _set_hidden(chosen: Sequence[Model], hidden: bool) -> None:
    with look.errors_shown():
        manage.set_hidden([model.id for model in chosen if ModelKey.of(model).find()], hidden)


@st.dialog("Are you sure?")
def _confirm(names: list[str], delete: Callable[[], None]) -> None:
    listed = ", ".join(f"“{name}”" for name in names[:MOST_NAMED])
    others = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    look.say(f"{listed}{others} will be gone for good.")
    if st.button("Delete it" if len(names) == 1 else f"Delete these {len(names)}", type="primary"):
        with look.errors_shown():
            delete()
            for name in ("model", "models"):  # or the page would report them missing
                st.query_params.pop(name, None)
            st.rerun()


def _delete(chosen: Sequence[Model]) -> None:
    for model in chosen:
        if ModelKey.of(model).find():  # or another tab, or the first click of two, has deleted it
            manage.delete(model.id)


def _delete_damaged(model_id: str) -> None:
    if model_id not in catalogue().damaged:
        raise InputError("That has already been deleted, or mended.")
    manage.delete(model_id)
