"""Widgets whose state is in the address, so that a view is a link.

Streamlit's own binding puts labels there and drops unknown values silently. Links should hold ids,
which survive a rename, and should say when they name something that is gone.

A place in a list, such as a page number, is `within` the controls that choose the list. When one of those
changes, or the view does, the place is forgotten.
"""

from collections.abc import Callable, Container, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import streamlit as st

from digitlab.data.views import BUILT_IN, collection_names, collections_problem
from digitlab.errors import InputError
from digitlab.models.catalogue import catalogue
from digitlab.models.model import Model
from digitlab.web.ui.binding import bind
from digitlab.web.ui.component import module_component
from digitlab.web.ui.look import plain

type Within = tuple[str, ...] | None
VIEW_CONTROLS = ("view", "step")
LONGEST_QUOTE = 60
NO_MODEL = "-"
SLIDER = '<div class="dl-slider"><span></span><output></output><input type="range" min="0"></div>'


class Parameter(NamedTuple):
    """How a value is written in the address."""

    name: str
    default: Any
    parse: Callable[[str], Any]  # gives None for text that names nothing on offer
    show: Callable[[Any], str] = str
    within: Within = None
    existing: Container[str] | None = None  # of things that can be deleted: every id, on offer or not
    label: Callable[[Any], str] = str


def choice[Value](
    label: str,
    name: str,
    options: Mapping[Value, str],
    default: Value | None = None,
    width: int = 230,
    within: Within = None,
    existing: Container[str] | None = None,
) -> Value:
    def widget(value: Value, **shared: Any) -> None:
        st.selectbox(label, index=list(options).index(value), width=width, **shared)

    return _one(widget, name, options, default, within, existing)


def buttons[Value](
    label: str, name: str, options: Mapping[Value, str], default: Value | None = None, show_label: bool = True
) -> Value:
    visibility: Any = "visible" if show_label else "collapsed"

    def widget(value: Value, **shared: Any) -> None:
        st.segmented_control(
            label, default=value, required=True, wrap=True, label_visibility=visibility, **shared
        )

    return _one(widget, name, options, default)


def view(views: Mapping[str, tuple[str, Callable[[], None]]]) -> None:
    """A page's views as a row of buttons. Only the chosen one runs."""
    chosen = buttons("View", "view", {key: title for key, (title, _) in views.items()}, show_label=False)
    views[chosen][1]()


def slider[Value](
    label: str, name: str, options: Mapping[Value, str], default: Value, within: Within = None
) -> Value:
    """Unlike Streamlit's own, it changes the page while it is dragged."""
    if len(options) < 2:
        return default
    by_text = {str(option): option for option in options}
    start = default if default in options else next(iter(options))
    value: Value = _read(Parameter(name, start, by_text.get, within=within))
    data = {"label": label, "name": name, "values": list(by_text), "texts": list(options.values())}
    component = module_component("slider", "slider.js", SLIDER)
    component(key=f"url-{name}", data=data | {"index": list(options).index(value)}, width=340)
    return value


def number(
    label: str, name: str, low: int, high: int, default: int | None = None, within: Within = ()
) -> int:
    widget = partial(st.number_input, label, low, high, width=140)
    start = low if default is None else default
    return int(_bound(widget, Parameter(name, start, _whole(low, high), within=within), f"{low}-{high}"))


def position(name: str, low: int, high: int, within: Within = ()) -> int:
    """A number with no widget of its own. `change` sets it."""
    return int(_read(Parameter(name, low, _whole(low, high), within=within)))


def switch(label: str, name: str, default: bool = False) -> bool:
    parameter = Parameter(name, default, {"on": True, "off": False}.get, lambda on: "on" if on else "off")
    return bool(_bound(partial(st.toggle, label), parameter, ""))


def digit(label: str, name: str, default: int, but: int | None = None) -> int:
    return choice(label, name, {n: str(n) for n in range(10) if n != but}, default, width=100)


def model(
    models: Sequence[Model], label: str = "Model", name: str = "model", default: Model | None = None
) -> Model:
    if not models:
        raise InputError("No model of the kind that this view shows can be opened.")
    names = {each.id: each.name for each in models}
    chosen = choice(label, name, names, default.id if default else None, existing=catalogue().models)
    return next(each for each in models if each.id == chosen)


def optional_model(models: Sequence[Model], label: str, name: str) -> Model | None:
    names = {NO_MODEL: "None"} | {each.id: each.name for each in models}
    chosen = choice(label, name, names, existing={NO_MODEL, *catalogue().models})
    return next((each for each in models if each.id == chosen), None)


def several(
    label: str,
    name: str,
    options: Mapping[str, str],
    default: Sequence[str],
    width: int = 640,
    most: int | None = None,
    existing: Container[str] = (),
) -> list[str]:
    def parse(text: str) -> list[str]:
        wanted = [word for word in dict.fromkeys(text.split(",")) if word]
        known = [word for word in wanted if word in options]
        if others := [word for word in wanted if word not in options]:
            _complain(", ".join(others), all(word in existing for word in others))
        if most and known[most:]:
            st.warning(plain(f"“{', '.join(known[most:])}” is left out: at most {most} can be chosen."))
        return known[:most]

    widget = partial(
        st.multiselect, label, list(options), width=width, max_selections=most, format_func=_labeller(options)
    )
    return list(_bound(widget, Parameter(name, list(default), parse, ",".join), str(options)))


def several_models(models: Sequence[Model], default: Sequence[Model]) -> list[Model]:
    by_id = {each.id: each for each in models}
    names = {each.id: each.name for each in models}
    chosen = several("Models", "models", names, [each.id for each in default], existing=catalogue().models)
    return [by_id[key] for key in chosen]


def data_set(
    built_in: Sequence[str], first: Mapping[str, str] | None = None, default: str | None = None
) -> str:
    collected = {key: f"Collection: {name}" for key, name in collection_names().items()}
    options = {**(first or {}), **{key: BUILT_IN[key][0] for key in built_in}, **collected}
    chosen = choice("Data", "data", options, default, existing={"own", *BUILT_IN, *collected})
    if not collected and (problem := collections_problem()):
        st.warning(plain(problem))
    return chosen


def keep_within(names: Sequence[str], within: tuple[str, ...]) -> None:
    """Say that these parameters are places. Only those that a component reads for itself need this."""
    _places().update(dict.fromkeys(names, (*within, *VIEW_CONTROLS)))


def change(name: str, text: str) -> None:
    """Set a parameter and forget the places within it, as one step of the browser's history."""
    kept = {key: value for key, value in st.query_params.items() if name not in _places().get(key, ())}
    st.session_state["url-left"] = st.query_params.to_dict()
    st.query_params.from_dict(kept | {name: text})


def arrive() -> None:
    """At the start of a whole run. One at the address that `change` left has really gone back there."""
    if st.query_params.to_dict() == st.session_state.get("url-left"):
        del st.session_state["url-left"]


def rerun_page() -> None:
    """For a timed fragment. A refresh that crossed a `change` has the old address, and waits for the next."""
    if st.query_params.to_dict() != st.session_state.get("url-left"):
        st.rerun()


def _places() -> dict[str, tuple[str, ...]]:
    """Each page has its own, since one name may be a place on one page and a choice on another."""
    return st.session_state.setdefault(f"url-places-{st.session_state.get('page_title')}", {})


def _one[Value](
    widget: Callable[..., Any],
    name: str,
    options: Mapping[Value, str],
    default: Value | None,
    within: Within = None,
    existing: Container[str] | None = None,
) -> Value:
    by_text = {str(option): option for option in options}
    start = default if default in options else next(iter(options))
    bound = partial(widget, options=list(options), format_func=_labeller(options))
    parameter = Parameter(name, start, by_text.get, str, within, existing, options.__getitem__)
    return _bound(bound, parameter, str(options))


def _labeller[Value](options: Mapping[Value, str]) -> Callable[[Value], str]:
    """Streamlit knows an option by its label, so each gets one of its own."""
    labels: dict[Value, str] = {}
    for option, label in options.items():
        labels[option] = f"{label} ({option})" if label in labels.values() else label
    return labels.__getitem__


def _whole(low: int, high: int) -> Callable[[str], int | None]:
    def parse(text: str) -> int | None:
        return int(text) if text.isdecimal() and len(text) < 10 and low <= int(text) <= high else None

    return parse


def _bound(widget: Callable[..., Any], parameter: Parameter, variant: str) -> Any:
    """The address is the truth: the widget starts from it, and writes to it when changed."""
    value = _read(parameter)
    name = f"url-{parameter.name}-{hash(variant) & 0xFFFFFF:x}"
    widget(value, **bind(name, value, lambda picked: change(parameter.name, parameter.show(picked))))
    return value


def _read(parameter: Parameter) -> Any:
    name, existing = parameter.name, parameter.existing
    if parameter.within is not None:
        keep_within([name], parameter.within)
    is_new = st.session_state.get("page_is_new")
    text = st.query_params.get(name)
    value = parameter.default if text is None else parameter.parse(text)
    last, last_label = st.session_state.get(f"url-shown-{name}", (None, ""))
    if text is not None and value is None:
        # After a click, a value that another view cannot show is no news. One that has gone is.
        if (is_new and parameter.within is None) or (existing is not None and text not in existing):
            _complain(last_label if text == last else text, existing is None or text in existing)
        value = parameter.default
    if existing is not None:
        st.session_state[f"url-shown-{name}"] = value, parameter.label(value)
        if text is None and not is_new and last is not None and last not in existing:
            st.warning(plain(f"“{last_label}” has been deleted, so this shows another."))
    return value


def _complain(text: str, may_exist: bool) -> None:
    cause = "it is not among the choices" if may_exist else "it may have been deleted"
    st.warning(plain(f"“{text[:LONGEST_QUOTE]}” is not available here: {cause}."))
