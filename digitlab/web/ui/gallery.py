"""Rows of digit pictures. A click on one sends it to the Draw page."""

from collections.abc import Callable, Iterable
from typing import Any

import streamlit as st

from digitlab.arrays import Grey, Images
from digitlab.data.views import DataView, label_name, link_to
from digitlab.ink.distort import DISTORTIONS
from digitlab.web.markup.pictures import Tile, ink_url, tiles_html
from digitlab.web.ui import url
from digitlab.web.ui.look import browser_text


def component(name: str, *scripts: str, html: str | None = None) -> Callable[..., Any]:
    """Registering is cheap, and doing it on use also works in a runtime started after this import."""
    return st.components.v2.component(
        f"digitlab_{name}", html=html, js=browser_text(*scripts), isolate_styles=False
    )


def clickable(html: str, key: str) -> str | None:
    """Show HTML made by `tiles_html`, and return what a tile's button stands for when it is pressed."""
    result = component("gallery", "gallery.js", html='<div class="dl-gallery"></div>')(
        key=key, data=html, on_pick_change=lambda: None
    )
    return result.pick and str(result.pick)


def send_to_draw(link: str) -> None:
    st.switch_page("pages/draw.py", query_params={"digit": link})


def digit_tile(view: DataView, row: int, caption: str = "") -> Tile:
    alt = f"Labelled {label_name(view.labels[row])}. Send it to the Draw page."
    return Tile(ink_url(view.picture(row)), alt, caption, view.link(row))


def picture_tile(picture: Grey, alt: str, caption: str) -> Tile:
    """Any picture in a model's input form."""
    return Tile(ink_url(picture), f"{alt}. Send it to the Draw page.", caption, link_to(picture))


def distortions(pictures: Images, name: str, size: int) -> None:
    """One digit at each amount of a distortion."""
    _, axis, amounts = DISTORTIONS[name]
    tiles = [picture_tile(each, f"{axis}: {n}", str(n)) for each, n in zip(pictures, amounts, strict=True)]
    clickable(tiles_html(tiles, size, len(tiles)), "distortions")


def digits(
    view: DataView,
    rows: Iterable[int],
    key: str,
    caption: Callable[[int], str],
    size: int = 56,
    columns: int = 0,
) -> None:
    clickable(tiles_html((digit_tile(view, row, caption(row)) for row in rows), size, columns), key)


def page_of(count: int, per_page: int) -> slice:
    pages = max(1, -(-count // per_page))
    page = url.number(f"Page, of {pages:,}", "page", 1, pages) if pages > 1 else 1
    return slice((page - 1) * per_page, page * per_page)
