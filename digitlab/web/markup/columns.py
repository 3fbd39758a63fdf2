"""Tables whose columns are headed by pictures."""

from collections.abc import Mapping, Sequence
from html import escape

from digitlab.web.markup.pictures import Tile, tile_html

HALF = 5


def picture_table(tiles: Sequence[Tile], rows: Sequence[tuple[str, Sequence[str]]], style: str = "") -> str:
    """Each row is the HTML of its heading, and of its <td> cells."""
    head = "".join(f'<th scope="col">{tile_html(tile)}</th>' for tile in tiles)
    body = "".join(f'<tr><th scope="row">{heading}</th>{"".join(cells)}</tr>' for heading, cells in rows)
    return (
        f'<table class="dl-columns {style}"><thead class="dl-tiles"><tr><td></td>{head}</tr></thead>'
        f"<tbody>{body}</tbody></table>"
    )


def working(tiles: Sequence[Tile], lines: Mapping[str, Sequence[str]]) -> str:
    """Arithmetic for each digit, in two halves that a phone shows one above the other."""

    def half(part: slice) -> str:
        rows = [
            (escape(name), [f"<td>{escape(text)}</td>" for text in texts[part]])
            for name, texts in lines.items()
        ]
        return picture_table(tiles[part], rows)

    halves = "".join(half(part) for part in (slice(HALF), slice(HALF, None)) if tiles[part])
    return f'<div class="dl-working">{halves}</div>'
