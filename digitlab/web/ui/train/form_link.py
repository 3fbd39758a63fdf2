"""The form's changes are copied into the address, so that a reload keeps them and a link can give them.

Unlike in `url`, the widgets are the truth, and the address is read only once. A number that is typed just
before a click on Train would reach the address too late.
"""

from collections.abc import Mapping
from typing import Any

import msgspec
import streamlit as st

from digitlab.errors import InputError
from digitlab.training.recipe import SETTINGS, Recipe
from digitlab.web.ui import look
from digitlab.web.ui.component import module_component

WRITTEN = "form-link-values"
CHOICES = ("data", "base", "name")  # the form checks these itself


def read(original: Recipe) -> dict[str, Any]:
    """What the link changes. Once the form has been drawn, nothing."""
    texts = {} if WRITTEN in st.session_state else st.query_params.to_dict()
    choices = {key: texts.pop(key) for key in CHOICES if key in texts}
    try:
        settings = {key: _value(key, text) for key, text in texts.items() if key in SETTINGS}
        original.changed(settings)
    except InputError as error:
        st.warning(look.plain(f"The link's settings were not used: {error}"))
        return choices
    return settings | choices


def write(changes: Mapping[str, Any]) -> None:
    texts = {key: str(value) for key, value in changes.items()}
    st.session_state[WRITTEN] = dict.fromkeys([*SETTINGS, *CHOICES]) | texts
    keep()


def keep() -> None:
    """Streamlit rewrites the address from its own, older copy, so views beside the form call this too."""
    if WRITTEN not in st.session_state:
        return
    # The address is sent too, so that the copy is made again after each rewriting.
    data = {"values": st.session_state[WRITTEN], "address": st.query_params.to_dict()}
    module_component("mirror", "mirror.js", "<span></span>")(key="form-link", data=data)


def _value(key: str, text: str) -> Any:
    try:
        return msgspec.convert(text, type(getattr(Recipe, key)), strict=False)
    except msgspec.ValidationError:
        return text  # the recipe says what it expected
