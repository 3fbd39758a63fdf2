"""Keys for widgets that show a value which is kept somewhere else, such as in the address."""

from typing import Any

import streamlit as st


def key_showing(name: str, value: Any) -> str:
    """The same key while the user makes the changes, and a new one when anything else does.

    Give the widget `value` as its default. Setting its state instead is not safe: a request already on its
    way, such as a timed refresh, brings the old value back, and Streamlit takes that for the user's choice.
    """
    counts: dict[str, int] = st.session_state.setdefault("widget-counts", {})
    count = counts.get(name, 0)
    if st.session_state.get(f"{name}-{count}") != value:
        count = counts[name] = count + 1
    return f"{name}-{count}"
