"""The form's changes are copied into the address, so that a reload keeps them and a link can give them.

Unlike in `url`, the widgets are the truth: a number that is typed just before a click on Train would reach
the address too late. The form starts again from the address only if that is new to it, as after a link, a
reload or Back. The address that Streamlit reports may be any earlier copy of the form's own.
"""

from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl, urlencode

import msgspec
import streamlit as st

from digitlab.errors import InputError
from digitlab.training.presets import RECIPES
from digitlab.training.recipe import SETTINGS, Recipe
from digitlab.web.ui import look, url
from digitlab.web.ui.component import module_component
from digitlab.web.ui.train import controls, starting_point

KNOWN, WRITTEN, STARTS_OPEN = "form-link-known", "form-link-written", "form-starts-open"
CHOICES = ("data", "base", "name")  # the form checks these itself, and they outlast a change of recipe
PARAMETERS = (*SETTINGS, "name")
PACKED = "form"  # holds them all on Learn, which has parameters of the same names


def read(recipe_key: str) -> dict[str, Any]:
    """The changes that the recipe's form starts with: the link's, or those that it was left with."""
    _follow(recipe_key)
    written = st.session_state.get(WRITTEN, {})
    return st.session_state.get(_changes_key(recipe_key), {}) | {"name": written.get("name", "")}


def write(recipe_key: str, settings: Mapping[str, Any], choices: Mapping[str, str]) -> None:
    st.session_state[_changes_key(recipe_key)] = dict(settings)
    texts = {key: str(value) for key, value in settings.items()}
    st.session_state[WRITTEN] = texts | {key: text for key, text in choices.items() if text}
    _copy_to_address(recipe_key)


def keep() -> None:
    """For the views beside the form, so that a reload there keeps it too."""
    recipe_key = starting_point.current_recipe()
    _follow(recipe_key)
    if WRITTEN in st.session_state:
        _copy_to_address(recipe_key)


def _follow(recipe_key: str) -> None:
    url.keep_within([*PARAMETERS, PACKED], (starting_point.PARAMETER,))
    given = parse_qsl(st.query_params.get(PACKED, "")) if _is_on_learn() else st.query_params.items()
    texts = {key: text for key, text in given if key in PARAMETERS}
    if not _remember(recipe_key, texts) or not texts:
        return
    starting_point.renew(recipe_key)
    controls.forget_choices(*CHOICES)
    st.session_state.pop(STARTS_OPEN, None)
    st.session_state[WRITTEN] = texts
    st.session_state[_changes_key(recipe_key)] = _parse(recipe_key, texts)


def _remember(recipe_key: str, texts: Mapping[str, str]) -> bool:
    """Says whether these are new since this recipe and view were chosen."""
    step = recipe_key, st.query_params.get("view")
    known_for, known = st.session_state.get(KNOWN, (None, []))
    known = known if known_for == step else []
    is_new = texts not in known
    st.session_state[KNOWN] = step, [*known, texts] if is_new else known
    return is_new


def _parse(recipe_key: str, texts: Mapping[str, str]) -> dict[str, Any]:
    choices = {key: text for key, text in texts.items() if key in CHOICES}
    settings = {key: _value(key, text) for key, text in texts.items() if key not in CHOICES}
    try:
        RECIPES[recipe_key].recipe.changed(settings)
    except InputError as error:
        st.warning(look.plain(f"The link's settings were not used: {error}"))
        return choices
    return settings | choices


def _value(key: str, text: str) -> Any:
    try:
        return msgspec.convert(text, type(getattr(Recipe, key)), strict=False)
    except msgspec.ValidationError:
        return text  # the recipe says what it expected


def _is_on_learn() -> bool:
    return st.query_params.get("view") == "learn"


def _changes_key(recipe_key: str) -> str:
    return f"form-changes-{starting_point.widget_prefix(recipe_key)}"


def _copy_to_address(recipe_key: str) -> None:
    """With the recipe, even the default, so that Back returns to it."""
    texts = st.session_state[WRITTEN]
    _remember(recipe_key, texts)
    values = {PACKED: urlencode(texts) or None} if _is_on_learn() else dict.fromkeys(PARAMETERS) | texts
    values[starting_point.PARAMETER] = recipe_key
    # Streamlit rewrites the address from its own copy. That is sent too, so that ours is then made again.
    data = {"page": "train", "values": values, "address": st.query_params.to_dict()}
    module_component("mirror", "mirror.js", "<span></span>")(key="form-link", data=data)
