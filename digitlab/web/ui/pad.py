"""The pad and the board on Streamlit's pages. The browser listens and paints; Python gives every answer."""

from functools import cache
from typing import Any

import numpy as np
import streamlit as st
from streamlit_drawable_canvas import st_canvas

from digitlab.data.handwriting.generate import example
from digitlab.models.catalogue import Catalogue
from digitlab.web.markup.board import board_html, rows_html
from digitlab.web.markup.pad import PEN_WIDTH, Mode, pad_html
from digitlab.web.ui.component import module_component
from digitlab.web.ui.look import on_phone

# The canvas cannot ask for the room it has, so it starts from a guess and the pad corrects that.
FIRST_SIZES = {"draw": (520, 370), "inside": (260, 240), "class": (520, 370)}
PHONE_SIZES = {"draw": (328, 270), "inside": (328, 200), "class": (328, 320)}
LARGEST_SIDE = 4000


def pad(mode: Mode, wants_subject: bool = True) -> dict[str, Any] | None:
    """Draw the pad. In "inside" mode, also return what is on it, once the browser has said.

    That costs a rerun at each pen-up, which a page that needs no subject can spare itself.
    """
    key = f"pad-{mode}"
    state = st.session_state.get(key, {})
    guess = (PHONE_SIZES if on_phone() else FIRST_SIZES)[mode]
    width, height, pen_width = _checked_size(state.get("size")) or (*guess, PEN_WIDTH)
    subject = state.get("subject") if isinstance(state.get("subject"), dict) else None
    with st.container(key=f"dl-pad-{mode}", gap=None):
        st_canvas(
            stroke_width=pen_width,
            stroke_color="#fff",
            width=width,
            height=height,
            update_streamlit=False,
            key=f"dl-canvas-{mode}",
        )
        module_component(f"pad_{mode}", "streamlit-pad.js", _html(mode))(
            key=key,
            data={
                "size": [width, height],
                "wantsSubject": wants_subject,
                "subjectId": subject and subject.get("id"),
            },
            on_size_change=lambda: None,
            on_subject_change=lambda: None,
        )
    return subject


def board(found: Catalogue) -> None:
    module_component("board", "streamlit-board.js", board_html())(key="board", data=rows_html(found))


@cache
def _html(mode: Mode) -> str:
    if mode != "inside":
        return pad_html(mode)
    return pad_html(
        mode, firstDrawing=example(3, np.random.default_rng(1)) | {"borrowed": True, "sample": True}
    )


def _checked_size(reported: Any) -> tuple[int, int, int] | None:
    match reported:
        case [int(width), int(height), int(pen_width)] if all(0 < n <= LARGEST_SIDE for n in reported):
            return width, height, pen_width
    return None
