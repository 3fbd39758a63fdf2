"""The forms that start a job. The recipe form is drawn from the recipe's own fields."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from digitlab.data.readers.files import COLLECTION
from digitlab.data.views import collection_names
from digitlab.errors import InputError
from digitlab.importing.importer import HIDDEN_ACTIVATIONS, PICKLE_ADVICE
from digitlab.models.catalogue import catalogue
from digitlab.models.names import MAX_NAME
from digitlab.training.feasible import can_fine_tune
from digitlab.training.presets import EXPERIMENTS, RECIPES
from digitlab.training.recipe import FIXED_BY_BASE, KINDS, SETTINGS, Recipe
from digitlab.web.server.services import services
from digitlab.web.ui import look, url

Controls = Callable[[], None]
IN_VIEW = (
    "kind",
    "side",
    "filters",
    "layers",
    "activation",
    "trees",
    "optimiser",
    "learning_rate",
    "epochs",
    "batch",
)
UPLOAD, NO_FILE_YET = "upload", "YOUR-FILE"


def recipe_form() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        start = url.choice(
            "Start from",
            "recipe",
            {key: entry.name for key, entry in RECIPES.items()},
            st.session_state.get("last-recipe"),
        )
        st.session_state["last-recipe"] = start
        name = st.text_input("Name", max_chars=MAX_NAME, placeholder="optional", width=200).strip() or None
        go = st.button("Train", type="primary", width=110)
    original = RECIPES[start].recipe
    outcome, in_view, more = (
        st.container(),
        st.container(horizontal=True),
        st.expander("More settings, your own data and fine-tuning"),
    )
    with in_view:
        kind = _widget("kind", original.kind, start)
    values = asdict(original.changed({"kind": kind}))
    used = [key for key, setting in SETTINGS.items() if values["kind"] in setting.kinds]
    with more:
        values["data"], uploads = _own_data()
        values["base"] = _base() if "base" in used else ""
        others = st.container(horizontal=True)
    for key in used:
        if key not in ("kind", "data", "base") and not (values["base"] and key in FIXED_BY_BASE):
            with in_view if key in IN_VIEW else others:
                values[key] = _widget(key, values[key], f"{start}-{kind}")
    try:
        recipe = Recipe(**{key: values[key] for key in used})
        st.code(recipe.command(start, original, name), "bash", wrap_lines=True)
        if go and recipe.data == NO_FILE_YET:
            raise InputError("Choose the files to learn from first.")
        if go:
            files = _saved(uploads) if uploads else None
            if files:
                data = Path(files.name, _file_name(uploads[0]) if len(uploads) == 1 else "")
                recipe = recipe.changed({"data": str(data)})
            services().jobs.train(recipe, name, start, files)
    except InputError as error:
        outcome.error(look.plain(str(error)))
    _experiments()


def import_form() -> None:
    file = st.file_uploader("A model exported from DigitLab, an .npz of W1, b1 … Wn, bn, or a Keras file")
    with st.container(horizontal=True):
        name = st.text_input("Name", max_chars=MAX_NAME, placeholder="optional", width=180).strip() or None
        activation = st.selectbox(
            "Activation of an .npz", HIDDEN_ACTIVATIONS, None, placeholder="work it out", width=170
        )
        divisor = st.selectbox(
            "Pixels were divided by",
            (255.0, 16.0, 1.0),
            None,
            "{:g}".format,
            placeholder="work it out",
            width=170,
        )
    if st.button("Import", type="primary", disabled=file is None) and file:
        with look.errors_shown():
            files = _saved([file])
            services().jobs.import_file(Path(files.name, _file_name(file)), name, activation, divisor, files)
    look.say("A scikit-learn model comes in from Python, since DigitLab opens no pickle:")
    st.code(PICKLE_ADVICE.partition("\n")[2], wrap_lines=True)


def _experiments() -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.html(look.title("One-click experiments:"), width="content")
        for entry in EXPERIMENTS.values():
            if st.button(entry.name, help=entry.about):
                services().jobs.train(entry.recipe, None, entry.name)


def _widget(key: str, value: Any, start: str) -> Any:
    setting = SETTINGS[key]
    shared: dict[str, Any] = {
        "key": f"recipe-{start}-{key}",
        "help": setting.help + (" ({:,} to {:,})".format(*setting.limits) if setting.limits else ""),
        "persist_state": "session",
        "width": 296 if key in ("kind", "filters") or isinstance(value, bool) else 140,
    }
    if setting.choices:
        names: dict[Any, str] = {**KINDS, 28: "28×28", 8: "8×8"}
        return st.selectbox(
            setting.label,
            setting.choices,
            setting.choices.index(value),
            lambda each: names.get(each, each),
            **shared,
        )
    if isinstance(value, bool):
        return st.toggle(setting.label, value, **shared)
    if setting.limits:
        kind = type(getattr(Recipe, key))
        step = kind(1 if kind is int or value >= 1 else value or 0.1)
        # The recipe checks the range: the widget's own check would let Train run with the last good value.
        return st.number_input(
            setting.label, None, None, kind(value), step, "%g" if kind is float else None, **shared
        )
    return st.text_input(setting.label, value, max_chars=200, **shared)


def _own_data() -> tuple[str, Sequence[UploadedFile]]:
    collections = {f"{COLLECTION}{name}": f"Collection: {name}" for name in collection_names().values()}
    options = {"": "The shipped data set", UPLOAD: "Files of my own", **collections}
    source = st.selectbox("Learn from", options, format_func=options.__getitem__, help=SETTINGS["data"].help)
    if source != UPLOAD:
        return source, []
    uploads = st.file_uploader(
        "Drawings, a table, an .npz, an IDX pair, or a zip of folders named by digit",
        accept_multiple_files=True,
    )
    return _file_name(uploads[0]) if uploads else NO_FILE_YET, uploads


def _base() -> str:
    options = {"": "Nothing: start afresh"} | {
        key: model.name for key, model in catalogue().models.items() if can_fine_tune(model)
    }
    return st.selectbox(
        SETTINGS["base"].label, options, format_func=options.__getitem__, help=SETTINGS["base"].help
    )


def _file_name(upload: UploadedFile) -> str:
    """The last part only, by any system's rules: a name is not a path."""
    return PureWindowsPath(upload.name).name.replace("\0", "").lstrip(".")[-100:] or "upload"


def _saved(uploads: Sequence[UploadedFile]) -> TemporaryDirectory[str]:
    files = TemporaryDirectory(prefix="digitlab-", ignore_cleanup_errors=True)
    try:
        for upload in uploads:
            with Path(files.name, _file_name(upload)).open("xb") as file:
                file.write(upload.getvalue())
    except OSError as error:
        raise InputError(f"{upload.name} could not be stored: {error.strerror}") from None
    return files
