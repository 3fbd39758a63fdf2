"""Arrays as small PNGs, and rows of them as HTML."""

import base64
from collections.abc import Iterable
from html import escape
from typing import Any, NamedTuple

import cv2
import numpy as np

from digitlab.arrays import FULL_INK, Array, Grey, Strokes

PAPER, INK = (23, 30, 41), (255, 255, 255)
AGAINST, NEUTRAL, FOR = (24, 92, 170), (247, 247, 247), (196, 66, 8)  # blue and orange suit every eye
FOUND_INK = (255, 122, 0)
PREVIEW_SIDE = 520
RINGED_SIDE, RING_RADIUS, RING_WIDTH = 112, 10, 4


class Tile(NamedTuple):
    url: str
    alt: str
    caption: str = ""
    link: str = ""  # sends the digit to the Draw page
    marked: bool = False
    pick: str = ""  # what the gallery returns when the picture is clicked
    button: tuple[str, str] | None = None  # its label, and what the gallery returns for it


def ink_url(picture: Grey, full: float | None = None) -> str:
    return picture_url(_coloured(picture / (full or FULL_INK.get(len(picture), 255)), (0, 1), (PAPER, INK)))


def tinted_url(picture: Grey, colour: str) -> str:
    """Ink of one colour, on nothing."""
    pixels = np.empty((*picture.shape, 4), np.uint8)
    pixels[..., :3] = list(bytes.fromhex(colour[1:]))
    pixels[..., 3] = picture * (255 / FULL_INK[len(picture)])
    return picture_url(pixels)


def ringed_url(picture: Grey, row: int | None = None, column: int | None = None) -> str:
    """An enlargement, with a ring round one pixel."""
    zoom = RINGED_SIDE // len(picture)
    pixels = _coloured(picture / FULL_INK[len(picture)], (0, 1), (PAPER, INK)).repeat(zoom, 0).repeat(zoom, 1)
    if row is not None and column is not None:
        centre = column * zoom + zoom // 2, row * zoom + zoom // 2
        cv2.circle(pixels, centre, RING_RADIUS, (*FOUND_INK, 255), RING_WIDTH)
    return picture_url(pixels)


def signed_url(values: Array, limit: float) -> str:
    """On the one diverging scale, centred on zero. NaN is transparent."""
    return picture_url(_signed(values, limit))


def marked_ink_url(values: Array, limit: float, ink: Array) -> str:
    """Signed values, with the digit (0 to 1) showing faintly through."""
    pixels = _signed(values, limit)
    pixels[..., :3] = pixels[..., :3] * (1 - 0.22 * ink[..., None])
    return picture_url(pixels)


def qr_url(link: str) -> str:
    import segno

    return segno.make(link, micro=False).png_data_uri(scale=6, border=3)


def signed_legend(low: str, high: str, positive_only: bool = False) -> str:
    scale = signed_url(np.linspace(0 if positive_only else -1, 1, 65)[None], 1)
    return f'<div class="dl-legend">{escape(low)}<img src="{scale}" alt="colour scale">{escape(high)}</div>'


def tiles_html(tiles: Iterable[Tile], size: int, columns: int = 0) -> str:
    """Tiles about `size` pixels wide that wrap, or exactly `columns` across that shrink to fit."""
    layout = f"repeat({columns}, minmax(0, {size}px))" if columns else f"repeat(auto-fill, {size}px)"
    halves = " dl-halves" if size * columns > 800 else ""  # two rows on a phone, or they would be specks
    figures = "".join(map(tile_html, tiles))
    return f'<div class="dl-tiles{halves}" style="grid-template-columns: {layout}">{figures}</div>'


def found_ink(pixels: Array, ink: Grey, strokes: Strokes, scale: float) -> dict[str, Any]:
    """What the pad needs to show a picture: the part round the writing, with the ink tinted."""
    left, top, width, height = cv2.boundingRect(ink)
    margin = max(width, height) // 2 if width else max(ink.shape)
    corner = np.maximum((left - margin, top - margin), 0)
    window = np.s_[corner[1] : top + height + margin, corner[0] : left + width + margin]
    shown = pixels[window].copy()
    shown[cv2.dilate(ink, np.ones((2, 2), np.uint8))[window] > 0] = FOUND_INK
    tall, wide, _ = shown.shape
    shrink = min(1, PREVIEW_SIDE / max(tall, wide))
    shown = cv2.resize(
        shown, (max(1, round(wide * shrink)), max(1, round(tall * shrink))), interpolation=cv2.INTER_AREA
    )
    traced = [(stroke / scale - corner).round(2).tolist() for stroke in strokes]
    return {"strokes": traced, "width": wide, "height": tall, "photo": picture_url(shown, "jpeg")}


def _signed(values: Array, limit: float) -> Array:
    return _coloured(values / (limit or 1), (-1, 0, 1), (AGAINST, NEUTRAL, FOR))


def _coloured(values: Array, stops: tuple[float, ...], colours: tuple[tuple[int, int, int], ...]) -> Array:
    known = np.nan_to_num(values)
    channels = [np.interp(known, stops, channel) for channel in zip(*colours, strict=True)]
    return np.dstack([*channels, np.where(np.isnan(values), 0, 255)]).astype(np.uint8)


def picture_url(pixels: Array, kind: str = "png") -> str:
    order = cv2.COLOR_RGBA2BGRA if pixels.shape[2] == 4 else cv2.COLOR_RGB2BGR
    _, encoded = cv2.imencode(f".{kind}", cv2.cvtColor(pixels, order))
    return f"data:image/{kind};base64,{base64.b64encode(encoded.data).decode()}"


def tile_html(tile: Tile) -> str:
    body = f'<img src="{tile.url}" alt="{escape(tile.alt)}" title="{escape(tile.alt)}">'
    if tile.link:
        body = f'<a href="./?digit={escape(tile.link)}" data-digit="{escape(tile.link)}">{body}</a>'
    if tile.pick:
        body = f'<a href="#" role="button" data-pick="{escape(tile.pick)}">{body}</a>'
    if tile.caption:
        body += f"<figcaption>{escape(tile.caption)}</figcaption>"
    if tile.button:
        body += (
            f'<button type="button" data-pick="{escape(tile.button[1])}">{escape(tile.button[0])}</button>'
        )
    return f'<figure class="{"dl-marked" if tile.marked else ""}">{body}</figure>'
