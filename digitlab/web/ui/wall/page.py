"""Which collection the wall shows, and keeping it up to date."""

from html import escape

import streamlit as st

from digitlab.data import collections
from digitlab.data.collections import Collection, Status
from digitlab.web.markup.browser import browser_text
from digitlab.web.server.services import services
from digitlab.web.ui import look, stage, url
from digitlab.web.ui.wall import controls, finale, live, review
from digitlab.web.ui.wall.actions import attempt, recent_message, tell

PRESENTER_REFRESH_SECONDS = 2
GUEST_REFRESH_SECONDS = 6  # so that thirty phones cost what a few presenters would


def show(presenter: bool) -> None:
    st.html(f"<style>{browser_text('wall.css')}</style>")
    known = collections.collections()
    with st.container(horizontal=True, vertical_alignment="bottom", key="wall-controls"):
        chosen = _choose(known)
        is_empty = _is_empty(chosen.id)
        reviewing = presenter and controls.show(chosen, known[0], is_empty)
    seconds = PRESENTER_REFRESH_SECONDS if presenter else GUEST_REFRESH_SECONDS
    st.fragment(_refreshed, run_every=seconds)(_outline(known), chosen.id, is_empty, presenter, reviewing)
    if not presenter and not stage.is_on():
        look.locked("The presenter has more controls here.")


def _choose(known: list[Collection]) -> Collection:
    """A tab that shows the newest collection goes on to the next, whichever tab started that."""
    by_id, newest = {each.id: each for each in known}, known[0]
    if not st.session_state.get("page_is_new") and "wall-shown" in st.session_state:
        shown, newest_then = st.session_state["wall-shown"]
        is_unchanged = st.query_params.get("collection", str(shown.id)) == str(shown.id)
        if shown.id not in by_id:
            tell(f"“{shown.name}” has been deleted.")
        elif not is_unchanged:
            tell("")  # it was about the other collection
        if is_unchanged and (shown.id not in by_id or shown.id == newest_then != newest.id):
            st.query_params.pop("collection", None)
    names = {each.id: each.name for each in known}
    existing = set(map(str, by_id)) if st.session_state.get("page_is_new") else None  # later, `tell` says it
    chosen = by_id[url.choice("Collection", "collection", names, width=200, existing=existing)]
    st.session_state["wall-shown"] = chosen, newest.id
    return chosen


def _outline(known: list[Collection]) -> list[Collection]:
    """The collections, whatever their drawings."""
    return [each._replace(revision=0) for each in known]


def _is_empty(collection: int) -> bool:
    return not collections.count(collection, Status.SHOWN)


def _refreshed(
    outline: list[Collection], shown: int, was_empty: bool, presenter: bool, reviewing: bool
) -> None:
    with services().priority.turn(), look.errors_shown():
        known = collections.collections()
        export_changed = presenter and not stage.is_on() and _is_empty(shown) != was_empty
        if export_changed or _outline(known) != outline:  # the controls are outside this fragment
            url.rerun_page()
            return
        collection = next(each for each in known if each.id == shown)
        is_newest = collection is known[0]
        _status(collection, is_newest, presenter)
        if stage.is_on():
            finale.show(collection, presenter)
        elif reviewing:
            review.show(collection)
        else:
            review.forget()
            live.show(collection, is_newest and not collection.paused, presenter)


def _status(collection: Collection, is_newest: bool, presenter: bool) -> None:
    count = collections.count(collection.id, Status.SHOWN)
    held = collections.count(collection.id, Status.HELD) if presenter else 0
    text = f"{count:,} {'drawing' if count == 1 else 'drawings'}"
    if held:
        text += f", {held:,} held back for review"
    if not is_newest:  # the stage has room for one line
        text += " (closed)" if stage.is_on() else " (closed: new drawings go to the newest collection)"
    elif collection.paused:
        text += " (paused)"
    with st.container(horizontal=True, vertical_alignment="center", key="wall-status"):
        st.html(look.title(text), width="content")
        if presenter and is_newest and collection.paused:
            # Not where Pause is, or a double click on that would undo itself.
            resume = collections.set_paused, collection.id, False
            st.button(
                "Resume collecting", f"resume-{collection.id}", on_click=attempt, args=resume, type="primary"
            )
        if message := recent_message():
            st.html(f'<p class="dl-wall-message" role="status">{escape(message)}</p>', width="content")
