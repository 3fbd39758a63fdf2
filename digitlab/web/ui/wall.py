"""The class's wall, made for a projector, and the presenter's controls over it."""

from functools import lru_cache
from html import escape
from urllib.parse import urlsplit

import segno
import streamlit as st

from digitlab.analysis.evaluation import Evaluation, hardest
from digitlab.data import collections
from digitlab.data.collections import Collection
from digitlab.data.views import DataView, collection_key, data_view
from digitlab.models.catalogue import catalogue
from digitlab.models.names import slug
from digitlab.web.markup.pictures import Tile, ink_url, tiles_html
from digitlab.web.server import access, startup
from digitlab.web.server.analyses import evaluate
from digitlab.web.ui import gallery, look, url

REFRESH_SECONDS = 2
LATEST, HARDEST, HELD_AT_ONCE = 32, 8, 16


def show(presenter: bool) -> None:
    known = {each.id: each for each in collections.collections()}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = known[
            url.choice("Collection", "collection", {key: each.name for key, each in known.items()})
        ]
        editing = presenter and _controls(chosen, is_newest=chosen.id == max(known))
    # Guests' phones look less often, so that thirty of them cost what a few presenters would.
    st.fragment(_live, run_every=REFRESH_SECONDS * (1 if presenter else 3))(chosen.id, presenter, editing)
    if not presenter:
        look.locked("The presenter has more controls here.")


def _controls(collection: Collection, is_newest: bool) -> bool:
    if is_newest:
        label = "Resume collecting" if collection.paused else "Pause collecting"
        st.button(label, on_click=collections.set_paused, args=(collection.id, not collection.paused))
    with (
        st.popover("New collection", key=f"new-after-{collection.id}"),
        st.form("new-collection", clear_on_submit=True, border=False),
    ):
        name = st.text_input("Name of the new collection", max_chars=collections.MAX_NAME)
        if st.form_submit_button("Start it"):
            with look.errors_shown():
                collections.start(name)
                st.query_params.pop("collection", None)
                st.rerun()
    look.download_button(
        "Export", lambda: collections.export(collection), f"{slug(collection.name) or 'collection'}.jsonl"
    )
    return st.toggle("Review drawings", help="Relabel or remove drawings, and see those that were held back.")


def _live(collection_id: int, presenter: bool, editing: bool) -> None:
    collection = next(each for each in collections.collections() if each.id == collection_id)
    with st.spinner("Reading the drawings…"):
        room = data_view(collection_key(collection), may_be_empty=True)
        evaluations = [evaluate(model, room) for model in catalogue().on_board] if len(room) else []
    held = collections.listing(collection.id, collections.Status.HELD) if presenter else []
    left, middle, right = st.columns([55, 40, 24], gap="medium")
    with left:
        if editing:
            _editor(room, dict(held))
        waiting = f", {len(held)} held back for review" if held else ""
        st.html(
            look.title(
                f"{len(room):,} "
                f"drawing{'s' * (len(room) != 1)}{waiting}{' (paused)' * bool(collection.paused)}"
            )
        )
        if evaluations:
            latest = {
                row: str(room.labels[row])
                for row in range(len(room) - 1, max(-1, len(room) - 1 - LATEST), -1)
            }
            _tiles(room, latest, "latest", editing)
            fooling = {row: f"{room.labels[row]}\nfools {n}" for row, n in hardest(evaluations, HARDEST)}
            st.html(
                look.title("Those that fool the most models" if fooling else "No model has been fooled yet")
            )
            _tiles(room, fooling, "hardest", editing)
        else:
            look.say(
                "Drawings appear here as they are sent. Working alone? Choose “Draw for the class” above."
            )
    with middle:
        _scores(evaluations)
    with right:
        _invitation(presenter)


def _tiles(room: DataView, captions: dict[int, str], key: str, editing: bool) -> None:
    tiles = [
        gallery.digit_tile(room, row, caption)._replace(
            button=("Edit", str(room.ids[row])) if editing else None
        )
        for row, caption in captions.items()
    ]
    picked = gallery.clickable(tiles_html(tiles, 62), key)
    if picked and editing:
        _edit(picked)


def _edit(drawing: str) -> None:
    st.session_state["editing"] = int(drawing)
    st.rerun()


def _editor(room: DataView, held: dict[int, int]) -> None:
    chosen = st.session_state.get("editing", 0)
    for drawing, sample in collections.drawings([chosen] if chosen in held or chosen in room.ids else []):
        with st.container(border=True, horizontal=True, vertical_alignment="bottom"):
            st.html(tiles_html([Tile(ink_url(sample.input(28)), "The drawing being edited")], 68), width=70)
            st.selectbox("Label", range(10), int(sample.label or 0), key=f"label-{drawing}", width=90)

            keep = "Let it through" if drawing in held else "Save"
            st.button(keep, type="primary", on_click=_finish_editing, args=(drawing, True))
            st.button("Remove", on_click=_finish_editing, args=(drawing, False))
    if held:
        tiles = [
            Tile(
                ink_url(sample.input(28)),
                "A held drawing",
                f"meant as {sample.label}",
                button=("Decide", str(drawing)),
            )
            for drawing, sample in collections.drawings(list(held)[:HELD_AT_ONCE])
        ]
        st.html(look.title("Held back: the lab did not see one digit"))
        if picked := gallery.clickable(tiles_html(tiles, 62), "held"):
            _edit(picked)


def _finish_editing(drawing: int, keep: bool) -> None:
    if keep:
        collections.accept(drawing, st.session_state[f"label-{drawing}"])
    else:
        collections.remove(drawing)
    st.session_state["editing"] = 0


def _scores(evaluations: list[Evaluation]) -> None:
    rows = [
        {"Model": result.model, "This room": result.accuracy, "Its test set": result.model.card.test_accuracy}
        for result in sorted(evaluations, key=lambda result: -result.accuracy)
    ]
    look.table(rows, dict.fromkeys(("This room", "Its test set"), ".1%"))


def _invitation(presenter: bool) -> None:
    link = join_link(st.context.url or "")
    if link:
        st.html(_join_html(link))
    elif presenter:
        st.info("To let phones join, start DigitLab with `digitlab serve --share`.")


def join_link(page_url: str) -> str | None:
    """The address that this page was reached by, unless only this machine could use it."""
    page = urlsplit(page_url)
    if page.hostname and page.hostname not in {*access.LOOPBACK, "0.0.0.0"}:
        return f"{page.scheme}://{page.netloc}{page.path}"
    addresses = access.network_addresses() if access.is_shared() else []
    return f"{startup.address(addresses[0])}/class" if addresses else None


@lru_cache(8)
def _join_html(link: str) -> str:
    code = segno.make(link, micro=False).png_data_uri(scale=6, border=3)
    return (
        f'<div class="dl-join"><img src="{code}" alt="QR code of the link"><p>Join at<br>'
        f"<strong>{escape(link)}</strong></p></div>"
    )
