"""The presenter's review: every drawing, to relabel, let through, remove or restore.

The list is fixed when it is opened, and a tile keeps its place whatever becomes of its drawing.
"""

import numpy as np
import streamlit as st

from digitlab.arrays import Grey
from digitlab.data import collections
from digitlab.data.collections import Collection, Status
from digitlab.web.markup.labels import quantity
from digitlab.web.markup.pictures import Tile, ink_url, tiles_html
from digitlab.web.ui import gallery, look, url
from digitlab.web.ui.wall import editor
from digitlab.web.ui.wall.actions import attempt, tell

PER_PAGE = 40
TILE_SIZE = 58
EVERY_LABEL = -1
LISTS = {
    "all": ("All", (Status.HELD, Status.SHOWN)),  # what waits for a decision comes first
    "held": ("Held back", (Status.HELD,)),
    "removed": ("Removed", (Status.REMOVED,)),
}
EDIT_HINT = "Press Edit to relabel or remove a drawing. Ink that was not read as one digit is held back."
RESTORE_HINT = "Restore brings a drawing back. Until then, it is shown only here."
BLANK = np.zeros((28, 28), np.uint8)


def show(collection: Collection) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", key="review-filters"):
        which = url.buttons("Show", "show", {key: title for key, (title, _) in LISTS.items()})
        labels = {EVERY_LABEL: "Any"} | {digit: str(digit) for digit in range(10)}
        label = url.choice("Digit", "label", labels, width=100)
        current = _matching(collection, LISTS[which][1], label)
        listed = _fixed_list((collection.id, which, label), current)
        page = listed[gallery.page_of(len(listed), PER_PAGE, within=("collection", "show", "label"))]
        new = len(set(current).difference(listed))
        st.button(f"Show {new:,} new" if new else "Refresh", "wall-refresh", on_click=_refresh)
        if which == "removed" and (erasable := set(listed).intersection(current)):
            _erase(sorted(erasable))

    grid, side = st.columns([3, 1])
    with grid:
        if page:
            tiles = tiles_html(_tiles(page, which), TILE_SIZE)
            gallery.clickable(tiles, "review", on_pick=_pick, editor=editor.KEY)
        else:
            look.say("There are no such drawings.")
    with side:
        editor.show(page, RESTORE_HINT if which == "removed" else EDIT_HINT)


def _matching(collection: Collection, statuses: tuple[Status, ...], wanted: int) -> list[int]:
    return [
        drawing
        for status in statuses
        for drawing, label in reversed(collections.listing(collection.id, status))
        if wanted in (label, EVERY_LABEL)
    ]


def _fixed_list(subject: tuple[object, ...], current: list[int]) -> list[int]:
    fixed_for, listed = st.session_state.get("wall-list", (None, []))
    if fixed_for != subject or not listed:
        st.session_state["wall-list"] = subject, current
        return current
    return list(listed)


def forget() -> None:
    """The next review starts from the drawings as they are then."""
    st.session_state.pop("wall-list", None)
    editor.close()


def _refresh() -> None:
    forget()
    st.query_params.pop("page", None)


def _erase(drawings: list[int]) -> None:
    label = "Erase it" if len(drawings) == 1 else "Erase them"
    with st.popover(f"{label}…"):
        look.say(f"This erases the {quantity(len(drawings), 'drawing')} listed here for good.")
        erase = collections.erase_removed, drawings
        st.button(label, f"erase-{hash(tuple(drawings))}", on_click=attempt, args=erase, type="primary")


def _tiles(page: list[int], which: str) -> list[Tile]:
    states = collections.states(page)
    ids, images = collections.model_inputs(page)
    pictures: dict[int, Grey] = dict(zip(ids.tolist(), images[28], strict=True))
    tiles = []
    for drawing in page:
        if drawing not in states or drawing not in pictures:
            tiles.append(Tile(ink_url(BLANK), "A drawing that has been erased", "erased"))
            continue
        label, status = states[drawing]
        tile = Tile(ink_url(pictures[drawing]), f"Drawing {drawing}, labelled {label}", str(label))
        if status is Status.REMOVED and which == "removed":
            tile = tile._replace(button=("Restore", f"restore {drawing}"))
        elif status is Status.REMOVED:  # the room may be watching
            tile = Tile(ink_url(BLANK), "A removed drawing", "removed", button=("Undo", f"restore {drawing}"))
        elif status is Status.HELD:
            tile = tile._replace(caption=f"held: {label}", button=("Decide", f"edit {drawing}"))
        else:
            tile = tile._replace(button=("Edit", f"edit {drawing}"))
        tiles.append(tile._replace(marked=drawing == editor.drawing()))
    return tiles


def _pick(pick: str) -> None:
    action, _, number = pick.partition(" ")
    if action == "edit":
        editor.open_on(int(number))
    else:
        attempt(_restore, int(number))


def _restore(drawing: int) -> None:
    if not collections.restore(drawing):
        tell(editor.ERASED)
