"""One drawing under review. wall.css keeps the editor in view, and it moves no tile."""

import streamlit as st

from digitlab.data import collections
from digitlab.data.collections import Status
from digitlab.web.markup.pictures import Tile, ink_url, tiles_html
from digitlab.web.ui.binding import bind
from digitlab.web.ui.wall.actions import attempt, tell

KEY = "wall-editor"
PICTURE_SIZE = 84
ERASED = "That drawing has been taken back or erased."


def drawing() -> int | None:
    return st.session_state.get("wall-editing")


def open_on(chosen: int) -> None:
    close()
    st.session_state["wall-editing"] = chosen


def close() -> None:
    st.session_state.pop("wall-editing", None)
    st.session_state.pop("wall-label", None)


def show(page: list[int], hint: str) -> None:
    """The hint stands in the editor's place until a drawing is chosen."""
    chosen = drawing()
    if chosen is None or chosen not in page:
        close()
        if page:
            st.caption(hint)
        return
    state, pictures = collections.states([chosen]).get(chosen), collections.model_inputs([chosen]).images[28]
    if state is None or not len(pictures):
        close()
        tell(ERASED)
        return
    label, status = state
    if status is Status.REMOVED:  # by another tab
        close()
        return
    label = st.session_state.get("wall-label", label)  # the presenter's pick outlasts the sender's correction
    with st.container(border=True, horizontal=True, vertical_alignment="bottom", key=KEY):
        tile = Tile(ink_url(pictures[0]), f"Drawing {chosen}, being edited")
        st.html(tiles_html([tile], PICTURE_SIZE), width=PICTURE_SIZE)
        binding = bind(f"label-{chosen}", label, _pick_label)
        st.selectbox("Label", range(10), label, width=90, **binding)
        keep = "Let it through" if status is Status.HELD else "Save"
        with st.container(horizontal=True, gap="xsmall", width=300):
            st.button(
                keep, f"keep-{chosen}", on_click=attempt, args=(_keep, chosen, binding["key"]), type="primary"
            )
            st.button("Remove", f"remove-{chosen}", on_click=attempt, args=(_remove, chosen))
            st.button("Close", f"close-{chosen}", on_click=close, type="tertiary")


def _pick_label(label: int) -> None:
    st.session_state["wall-label"] = label


def _keep(chosen: int, label_key: str) -> None:
    close()
    if not collections.accept(chosen, st.session_state[label_key]):
        tell("That drawing has just been removed or taken back.")


def _remove(chosen: int) -> None:
    close()
    if not collections.remove(chosen):
        tell(ERASED)
