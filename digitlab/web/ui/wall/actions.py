"""Running a button's action, and saying afterwards what went wrong."""

import time
from collections.abc import Callable
from typing import Any

import streamlit as st

from digitlab.errors import InputError
from digitlab.web.ui import look

MESSAGE_SECONDS = 30


def attempt(action: Callable[..., object], *arguments: Any) -> None:
    """For a callback, which runs before the page is drawn and so cannot show anything."""
    tell("")
    try:
        action(*arguments)
    except InputError as error:
        tell(look.sentence(str(error)))


def tell(message: str) -> None:
    st.session_state["wall-message"] = message, time.monotonic()


def recent_message() -> str:
    message, told_at = st.session_state.get("wall-message", ("", 0))
    return message if time.monotonic() - told_at < MESSAGE_SECONDS else ""
