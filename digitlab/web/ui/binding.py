"""Widgets that show a value which is kept somewhere else, such as in the address.

Every request carries each widget's value as the browser last knew it. One that crosses the server's reply,
as a timed refresh may, brings old values back, and Streamlit takes those for the user's choices.
"""

from collections.abc import Callable
from typing import Any

import streamlit as st


def bind[Value](name: str, value: Value, on_change: Callable[[Value], None]) -> dict[str, Any]:
    """Arguments for a widget whose default is `value`. A change from elsewhere makes a new widget."""
    counts: dict[str, int] = st.session_state.setdefault("widget-counts", {})
    if st.session_state.get(f"{name}-{counts.get(name)}") != value:
        counts[name] = counts.get(name, 0) + 1
    key = f"{name}-{counts[name]}"

    def changed() -> None:
        picked = st.session_state.get(key, value)
        if picked != value:  # Streamlit also calls this when the old value of a widget that has gone comes in
            on_change(picked)

    return {"key": key, "on_change": changed}
