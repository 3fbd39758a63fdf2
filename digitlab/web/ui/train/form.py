"""The form that starts a training job. It is drawn from the recipe's own fields."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from digitlab.data.readers.files import COLLECTION
from digitlab.data.views import collection_names, collections_problem
from digitlab.errors import InputError
from digitlab.models.catalogue import catalogue, is_shipped, load_model
from digitlab.training.feasible import can_fine_tune
from digitlab.training.jobs.job import SEVERAL_FILES, ModelKey, TrainingJob
from digitlab.training.presets import EXPERIMENTS, RECIPES
from digitlab.training.recipe import FIXED_BY_BASE, SETTINGS, Recipe
from digitlab.web.ui import look
from digitlab.web.ui.code import code_button
from digitlab.web.ui.train import controls, form_link, starting_point
from digitlab.web.ui.train.progress import MINUTES_FROM, duration

SHIPPED, UPLOAD, NO_FILE_YET = "shipped", "upload", "YOUR-FILE"
AFRESH = ModelKey("", "")
OWN_CONTROLS = ("kind", "data", "base")
FOLDED = {"kind", *(key for key, setting in SETTINGS.items() if not setting.basic)}
EXPERIMENTS_SHOW = ("examples", "scale_pixels", "dropout")  # what they change, and what might cure it
CHOICE_LABELS: dict[Any, str] = {28: "28×28", 8: "8×8"}
NARROW, WIDE = 140, 296
MOST_IN_A_NARROW_BOX = 12  # characters
THOUSANDS = re.compile(r"\s*[1-9]\d{0,2}(,\d{3})+\s*")


class Chosen(NamedTuple):
    """A setting whose options come and go."""

    value: str = ""
    link: str = ""  # how the address names it
    problem: str = ""
    files: Sequence[UploadedFile] = ()


def recipe_form() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        start = starting_point.choose_recipe()
    original = RECIPES[start].recipe
    _experiments()  # above the settings that they change, so that no button moves during a double click
    top, messages = st.container(horizontal=True, vertical_alignment="bottom"), st.container()
    with messages:
        linked = form_link.read(start)
        _warn_if_long(start)
    with top:
        name = controls.name_input(f"name-{starting_point.widget_prefix(start)}", value=linked["name"])
        clicked = st.button("Train", type="primary", width=110)
        beside_train = st.container(width="content")
    basic = st.container(horizontal=True, vertical_alignment="bottom")
    is_open = st.session_state.setdefault(form_link.STARTS_OPEN, not FOLDED.isdisjoint(linked))
    folded = st.expander("More settings, your own data and fine-tuning", is_open)
    with folded:
        kind = starting_point.choose_library(start, linked.get("kind"))
        preset = original.changed({"kind": kind})
        data = _own_data(linked.get("data"))
        base = _base(linked.get("base")) if preset.uses("base") else Chosen()
        advanced = st.container(horizontal=True)

    changes = {key: chosen.value for key, chosen in (("data", data), ("base", base)) if chosen.value}
    edits = _edits(preset, changes, start, linked, basic, advanced)
    library = {"kind": kind} if kind != original.kind else {}
    form_link.write(start, edits | library, {"data": data.link, "base": base.link, "name": name or ""})
    try:
        recipe = preset.changed(changes | edits)
        if problem := data.problem or base.problem:
            raise InputError(problem)
        folded.code(recipe.command(start, original, name), "bash", wrap_lines=True)
        with beside_train:
            code_button(recipe, start)
        if clicked:
            _train(recipe, name, _stem(start, recipe, edits), data.files)
    except InputError as error:
        messages.error(look.plain(_in_the_forms_words(str(error))))


def _stem(start: str, recipe: Recipe, edits: Mapping[str, Any]) -> str:
    """For a model with no name. An experiment is named after a fault, which a change may have cured."""
    if recipe.base:
        return f"{load_model(recipe.base).name}, fine-tuned"
    if start in EXPERIMENTS and edits:
        return "With " + ", ".join(f"{SETTINGS[key].label.lower()} {value}" for key, value in edits.items())
    return RECIPES[start].name


def _warn_if_long(start: str) -> None:
    stored = catalogue().models.get(start)
    if stored and is_shipped(stored) and (seconds := stored.card.train_seconds or 0) >= MINUTES_FROM:
        st.caption(f"This is a long recipe: the shipped model took {duration(seconds)} to train.")


def _in_the_forms_words(message: str) -> str:
    key, _, problem = message.partition(": ")
    return f"{SETTINGS[key].label}: {problem}" if key in SETTINGS else look.sentence(message)


def _edits(
    preset: Recipe, changes: dict[str, Any], start: str, linked: Mapping[str, Any], basic: Any, advanced: Any
) -> dict[str, Any]:
    """Only what the user changed is applied, since one setting may imply another."""
    edits: dict[str, Any] = {}
    prefix = f"recipe-{starting_point.widget_prefix(start)}-{preset.kind}"
    for key, setting in SETTINGS.items():
        if preset.uses(key) and key not in OWN_CONTROLS and not ("base" in changes and key in FIXED_BY_BASE):
            try:
                implied = getattr(preset.changed(changes | edits), key)
            except InputError:  # reported once every control has been drawn
                implied = getattr(preset, key)
            is_in_view = setting.basic or (start in EXPERIMENTS and key in EXPERIMENTS_SHOW)
            with basic if is_in_view else advanced:
                value = _widget(key, linked.get(key, implied), f"{prefix}-{key}-{implied}")
            if value != implied:
                edits[key] = value
    return edits


def _train(recipe: Recipe, name: str | None, stem: str, files: Sequence[UploadedFile] = ()) -> None:
    if recipe.data == NO_FILE_YET:
        raise InputError("Choose the files to learn from first.")
    uploads = controls.store_uploads(files) if files else None
    controls.submit(TrainingJob(recipe, name, stem, uploads), (recipe, name, stem), files)


def _experiments() -> None:
    """A click trains one, and leaves it in the form for the next question."""

    def load(key: str) -> None:
        starting_point.load(key)
        controls.forget_choices("data", "base")

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.html(look.title("One-click experiments:"), width="content")
        clicked = [
            preset
            for key, preset in EXPERIMENTS.items()
            if st.button(preset.name, help=preset.about, on_click=load, args=(key,))
        ]
    for preset in clicked:
        with look.errors_shown():
            _train(preset.recipe, None, preset.name)


def _widget(key: str, value: Any, widget_key: str) -> Any:
    setting = SETTINGS[key]
    texts = [CHOICE_LABELS.get(each, str(each)) for each in setting.choices or [getattr(Recipe, key)]]
    is_wide = isinstance(value, bool) or max(map(len, texts)) > MOST_IN_A_NARROW_BOX
    shared: dict[str, Any] = {
        "key": widget_key,
        "help": setting.help + (" ({:,} to {:,})".format(*setting.limits) if setting.limits else ""),
        "persist_state": "session",
        "width": WIDE if is_wide else NARROW,
    }
    if setting.choices:
        labels = dict(zip(setting.choices, texts, strict=True))
        return st.selectbox(setting.label, labels, setting.choices.index(value), labels.__getitem__, **shared)
    if isinstance(value, bool):
        return st.toggle(setting.label, value, **shared)
    # The recipe checks the range: the widget's own check would let Train run with the last good value.
    if isinstance(getattr(Recipe, key), float):  # a browser's number box may drop the comma of 0,1
        return _decimal(st.text_input(setting.label, str(value).removesuffix(".0"), **shared))
    if setting.limits:
        return st.number_input(setting.label, value=value, **shared)
    return st.text_input(setting.label, value, max_chars=200, **shared)


def _decimal(text: str) -> float | str:
    """Text that is no number, or that could be two, as 1,000 could, is left for the recipe to refuse."""
    try:
        return text if THOUSANDS.fullmatch(text) else float(text.replace(",", "."))
    except ValueError:
        return text


def _own_data(linked: str | None) -> Chosen:
    collections = collection_names()
    options = {SHIPPED: "The shipped data set", UPLOAD: "Files of my own"}
    options |= {key: f"Collection: {name}" for key, name in collections.items()}
    source = controls.held_choice("Learn from", "data", options, SETTINGS["data"].help, linked)
    problem = None if collections else collections_problem()
    if source not in options:
        gone = "The collection under “Learn from” has been deleted. Choose again."
        return Chosen(link=source, problem=problem or gone)
    if problem:
        st.warning(look.plain(problem))
    if source != UPLOAD:
        return Chosen(f"{COLLECTION}{collections[source]}", source) if source in collections else Chosen()
    label = "Drawings, a table, an .npz, an IDX pair, or a zip of folders named by digit"
    files = controls.held_files(label, "training-files")
    if len(files) > 1:
        return Chosen(SEVERAL_FILES, UPLOAD, files=files)
    return Chosen(controls.relative_path(files[0]).name if files else NO_FILE_YET, UPLOAD, files=files)


def _base(linked: str | None) -> Chosen:
    options = {AFRESH: "Nothing: start afresh"}
    options |= {
        ModelKey.of(model): model.name for model in catalogue().models.values() if can_fine_tune(model)
    }
    first = next((key for key in options if key.id == linked), ModelKey(linked, "")) if linked else None
    chosen = controls.held_choice(SETTINGS["base"].label, "base", options, SETTINGS["base"].help, first)
    if chosen not in options:
        return Chosen(link=chosen.id, problem="The model under “Fine-tune” has been deleted. Choose again.")
    return Chosen(chosen.id, chosen.id)
