"""The pad and the board. The browser listens and paints; every answer comes from `reading`."""

import uuid
from html import escape
from typing import Any, Literal

import numpy as np
import streamlit as st
from streamlit_drawable_canvas import st_canvas

from digitlab.data.grids import to_hex
from digitlab.data.handwriting.generate import example
from digitlab.data.views import follow
from digitlab.models.model import Model
from digitlab.web.markup.labels import model_label
from digitlab.web.markup.pictures import ink_url
from digitlab.web.ui.gallery import component
from digitlab.web.ui.look import browser_text, errors_shown, on_phone

Mode = Literal["draw", "inside", "class"]
PEN = 12
# The canvas cannot ask for the room it has, so it starts from a guess and the pad corrects that.
FIRST_SIZES = {"draw": (520, 370), "inside": (260, 240), "class": (520, 370)}
PHONE_SIZES = {"draw": (328, 270), "inside": (328, 200), "class": (328, 320)}
SCRIPTS = ("api.js", "slate.js", "keypen.js", "answer.js", "contribute.js", "pad.js")
OUTPUT_NOTES = {"scores": " · scores", "value": " · one number"}


def pad(mode: Mode) -> dict[str, Any] | None:
    """Draw the pad. In "inside" mode, also return what is on it."""
    key = f"pad-{mode}"
    size = (
        _size(st.session_state.get(key, {}).get("size")) or (PHONE_SIZES if on_phone() else FIRST_SIZES)[mode]
    )
    data = {"mode": mode, "pen": PEN, "size": size, "given": _given() if mode != "class" else None}
    if mode == "inside":
        data["example"] = example(3, np.random.default_rng(1)) | {"borrowed": True}
    with st.container(key=f"dl-pad-{mode}", gap=None):
        st_canvas(
            stroke_width=PEN,
            stroke_color="#fff",
            width=size[0],
            height=size[1],
            update_streamlit=False,
            key=f"dl-canvas-{mode}",
        )
        state = component("pad", *SCRIPTS, html=browser_text("pad.html"))(
            key=key, data=data, on_size_change=lambda: None, on_subject_change=lambda: None
        )
    return state.subject if isinstance(state.subject, dict) else None


def board(models: list[Model]) -> None:
    scale = "".join(f"<b>{digit}</b>" for digit in range(10))
    head = (
        '<div class="dl-row dl-head" role="row"><span role="columnheader">Model</span>'
        f'<span role="columnheader">Says</span><span class="dl-bars" role="columnheader">{scale}</span></div>'
    )
    root = (
        '<div class="dl-board" data-testid="board" data-strokes="0" role="table" '
        'aria-label="Every model\'s answer"></div>'
    )
    component("board", "board.js", html=root)(
        key="board", data=head + "".join(map(_row, models)), on_outdated_change=lambda: None
    )


def _row(model: Model) -> str:
    card = model.card
    facts = f"{model.side}×{model.side} · test {card.test_accuracy:.1%}{OUTPUT_NOTES.get(card.output, '')}"
    bars = '<b class="dl-line"><i></i></b>' if card.output == "value" else "<b><i></i></b>" * 10
    return (
        f'<div class="dl-row" role="row" data-model="{escape(model.id)}" data-output="{card.output}">'
        '<span role="rowheader" '
        f'title="{escape(card.about)}">{model_label(model)}<small>{facts}</small></span>'
        '<span class="dl-says" role="cell"><strong></strong><small></small></span>'
        f'<span class="dl-bars" role="cell">{bars}</span></div>'
    )


def _size(reported: Any) -> tuple[int, int] | None:
    is_pair = isinstance(reported, list) and len(reported) == 2
    return (
        (reported[0], reported[1])
        if is_pair and all(isinstance(n, int) and 50 <= n <= 2000 for n in reported)
        else None
    )


def _given() -> dict[str, Any] | None:
    """A digit sent from another page. Its token tells the pad to take it once only."""
    link, given = st.query_params.get("digit"), st.session_state.get("given")
    if link is not None and (st.session_state["page_is_new"] or not given or given["link"] != link):
        with errors_shown():
            sample = follow(link)
            strokes = [stroke.tolist() for stroke in sample.drawn or []]
            given = {"link": link, "token": uuid.uuid4().hex, "strokes": strokes}
            if sample.grid is not None:
                given |= {
                    "pixels": to_hex(sample.grid),
                    "photo": ink_url(sample.grid),
                    "width": 1,
                    "height": 1,
                }
            st.session_state["given"] = given
    return given
