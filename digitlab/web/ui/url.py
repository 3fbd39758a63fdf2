"""Widgets whose state is in the address, so that a view is a link.

Streamlit's own binding puts labels there and drops unknown values silently. Links should hold ids,
which survive a rename, and should say when they name something that is gone.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from digitlab.data.views import BUILT_IN, collection_names
from digitlab.errors import InputError
from digitlab.models.model import Model
from digitlab.web.ui.look import plain

Value = TypeVar("Value")


def choice(
    label: str, name: str, options: Mapping[Value, str], default: Value | None = None, width: int = 230
) -> Value:
    return _one(partial(st.selectbox, label, width=width), name, options, default)


def buttons(
    label: str, name: str, options: Mapping[Value, str], default: Value | None = None, show_label: bool = True
) -> Value:
    visibility: Any = "visible" if show_label else "collapsed"
    return _one(
        partial(st.segmented_control, label, required=True, wrap=True, label_visibility=visibility),
        name,
        options,
        default,
    )


def view(views: Mapping[str, tuple[str, Callable[[], None]]]) -> None:
    """A page's views as a row of buttons. Only the chosen one runs."""
    chosen = buttons("View", "view", {key: title for key, (title, _) in views.items()}, show_label=False)
    views[chosen][1]()


def slider(label: str, name: str, options: Mapping[Value, str], default: Value) -> Value:
    if len(options) < 2:
        return default
    return _one(partial(st.select_slider, label, width=340), name, options, default)


def number(label: str, name: str, low: int, high: int, default: int | None = None) -> int:
    def parse(text: str) -> int | None:
        return int(text) if text.isdecimal() and len(text) < 10 and low <= int(text) <= high else None

    widget = partial(st.number_input, label, low, high, width=140)
    return int(
        _bound(widget, name, f"{low}-{high}", parse, str, low if default is None else default, warn=False)
    )


def switch(label: str, name: str, default: bool = False) -> bool:
    values = {"on": True, "off": False}
    return bool(
        _bound(partial(st.toggle, label), name, "", values.get, lambda on: "on" if on else "off", default)
    )


def digit(label: str, name: str, default: int, but: int | None = None) -> int:
    return choice(label, name, {n: str(n) for n in range(10) if n != but}, default, width=100)


def model(
    models: Sequence[Model], label: str = "Model", name: str = "model", default: Model | None = None
) -> Model:
    if not models:
        raise InputError("No model of the kind that this view shows can be opened.")
    by_id = {each.id: each for each in models}
    return by_id[
        choice(label, name, {each.id: each.name for each in models}, default.id if default else None)
    ]


def optional_model(models: Sequence[Model], label: str, name: str) -> Model | None:
    chosen = choice(label, name, {"-": "None"} | {each.id: each.name for each in models})
    return next((each for each in models if each.id == chosen), None)


def several_models(models: Sequence[Model], default: Sequence[Model]) -> list[Model]:
    by_id = {each.id: each for each in models}

    def parse(text: str) -> list[str]:
        wanted = [word for word in dict.fromkeys(text.split(",")) if word]
        for unknown in [word for word in wanted if word not in by_id][:3]:
            _complain(unknown)
        return [word for word in wanted if word in by_id]

    widget = partial(
        st.multiselect, "Models", list(by_id), width=640, format_func=lambda key: by_id[key].name
    )
    return [
        by_id[key]
        for key in _bound(widget, "models", ",".join(by_id), parse, ",".join, [each.id for each in default])
    ]


def data_set(built_in: Sequence[str], first: Mapping[str, str] | None = None) -> str:
    options = {**(first or {}), **{key: BUILT_IN[key][0] for key in built_in}}
    return choice(
        "Data", "data", options | {key: f"Collection: {name}" for key, name in collection_names().items()}
    )


def _one(widget: Callable[..., Any], name: str, options: Mapping[Value, str], default: Value | None) -> Value:
    by_text = {str(option): option for option in options}
    start = default if default in options else next(iter(options))
    bound = partial(widget, options=list(options), format_func=options.__getitem__)
    return _bound(bound, name, str(list(options.values())), by_text.get, str, start)


def _bound(
    widget: Callable[..., Any],
    name: str,
    variant: str,
    parse: Callable[[str], Any],
    show: Callable[[Any], str],
    default: Any,
    warn: bool = True,
) -> Any:
    """The address is the truth: the widget is set from it, and writes to it when changed."""
    key = f"url-{name}-{hash(variant) & 0xFFFFFF:x}"
    value = default if name not in st.query_params else parse(st.query_params[name])
    if value is None:
        # After a click, a value that no longer fits is no news; on arriving by a link it is.
        if warn and st.session_state.get("page_is_new"):
            _complain(st.query_params[name])
        del st.query_params[name]
        value = default
    if st.session_state.get(key) != value:
        st.session_state[key] = value

    def remember() -> None:
        st.query_params[name] = show(st.session_state[key])

    widget(key=key, on_change=remember)
    return value


def _complain(text: str) -> None:
    st.warning(plain(f"The link names “{text[:60]}”, which is not available here."))
