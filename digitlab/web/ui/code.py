"""Show the code: the script behind a recipe or a model."""

from collections.abc import Callable

import streamlit as st

from digitlab.errors import InputError
from digitlab.models.model import Model
from digitlab.training.recipe import Recipe
from digitlab.web.ui import look

LABEL, ICON = "Show the code", ":material/code:"
KEY_PREFIX = "code-"


def code_button(recipe: Recipe, file_stem: str) -> None:
    if st.button(LABEL, key=KEY_PREFIX + file_stem, type="tertiary", icon=ICON):
        _show(recipe, file_stem)


def is_code_open() -> bool:
    """Whether this run of the page opened the dialog. The next run, which closing it causes, does not."""
    return any(st.session_state[key] for key in st.session_state if str(key).startswith(KEY_PREFIX))


def model_code_button(model: Model) -> None:
    """A model from elsewhere has no recipe, or perhaps one that this release does not know."""
    try:
        recipe = Recipe().changed(model.card.recipe)
    except InputError:
        return
    if model.card.recipe:
        code_button(recipe, model.id)


def with_code(show: Callable[[str], object], message: str) -> None:
    """The lines after a message's first are for the user to run, so they must copy exactly."""
    sentence, _, code = message.partition("\n")
    show(look.plain(sentence))
    if code:
        st.code(code, wrap_lines=True)


@st.dialog("The code behind this model", width="large", on_dismiss="rerun")
def _show(recipe: Recipe, file_stem: str) -> None:
    from digitlab.tutorial.script import notebook, script

    try:
        code = script(recipe)
    except InputError as error:
        with_code(st.info, look.sentence(str(error)))
        return
    # A script called "knn.py" is harmless, but "tree.py" or "keras.py" could hide a library.
    name = f"train_{file_stem.replace('-', '_')}"
    with st.container(horizontal=True):
        # Made now: a button that waits for its file drops the focus, and Escape then misses the dialog.
        look.download_button("Python script", code, f"{name}.py")
        look.download_button("Notebook", notebook(recipe), f"{name}.ipynb")
    st.code(code, "python")
