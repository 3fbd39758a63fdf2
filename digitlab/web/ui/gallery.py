"""Rows of digit pictures. A click on one sends it to the Draw page."""

from collections.abc import Callable, Iterable
from typing import Any

import streamlit as st

from digitlab.arrays import Array, Grey, Images
from digitlab.data.views import DataView, label_name, link_to
from digitlab.ink.distort import DISTORTIONS
from digitlab.web.markup.browser import browser_text
from digitlab.web.markup.pictures import Tile, ink_url, tiles_html
from digitlab.web.ui import url


def component(name: str, *scripts: str, html: str | None = None) -> Callable[..., Any]:
    """Registering is cheap, and doing it on use also works in a runtime started after this import."""
    return st.components.v2.component(
        f"digitlab_{name}", html=html, js=browser_text(*scripts), isolate_styles=False
    )


def clickable(
    html: str, key: str, on_pick: Callable[[str], None] | None = None, reveal: str = "", editor: str = ""
) -> str | None:
    """Show HTML made by `tiles_html`, and return what a tile's button stands for when it is pressed.

    When `reveal` changes, the gallery is scrolled into view. `editor` is the key of a container that
    edits the marked tile, which gets the focus back from it.
    """

    def picked() -> None:
        if on_pick and (pick := st.session_state[key].get("pick")):
            on_pick(str(pick))

    result = component("gallery", "gallery.js", html='<div class="dl-gallery"></div>')(
        key=key, data={"html": html, "reveal": reveal, "editor": editor}, on_pick_change=picked
    )
    return result.pick and str(result.pick)


def digit_tile(view: DataView, row: int, caption: str = "") -> Tile:
    alt = f"Labelled {label_name(view.labels[row])}. Send it to the Draw page."
    return Tile(ink_url(view.picture(row)), alt, caption, view.link(row))


def picture_tile(picture: Grey, alt: str, caption: str) -> Tile:
    """Any picture in a model's input form."""
    return Tile(ink_url(picture), f"{alt}. Send it to the Draw page.", caption, link_to(picture))


def distortion_tiles(pictures: Images, name: str) -> list[Tile]:
    """One digit at each amount of a distortion."""
    _, axis, amounts = DISTORTIONS[name]
    return [picture_tile(each, f"{axis}: {n}", str(n)) for each, n in zip(pictures, amounts, strict=True)]


def digits(
    view: DataView,
    rows: Iterable[int],
    key: str,
    caption: Callable[[int], str],
    size: int = 56,
    columns: int = 0,
) -> None:
    clickable(tiles_html((digit_tile(view, row, caption(row)) for row in rows), size, columns), key)


def page_of(count: int, per_page: int, within: url.Within = ()) -> slice:
    """`within` names the controls that choose the list."""
    pages = max(1, -(-count // per_page))
    page = url.number(f"Page, of {pages:,}", "page", 1, pages, within=within) if pages > 1 else 1
    return slice((page - 1) * per_page, page * per_page)


def page_or_last(rows: Array, page: slice) -> Array:
    """Of two lists that share a page number, the shorter stays on its last page."""
    size = page.stop - page.start
    return rows[min(page.start, max(0, len(rows) - 1) // size * size) : page.stop]
