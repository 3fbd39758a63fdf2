"""Digits as points on a plane: a map of them, and the regions that a classifier divides it into."""

from html import escape

import numpy as np

from digitlab.analysis.maps import without_overlap
from digitlab.analysis.regions import Plane
from digitlab.arrays import Array, Grey
from digitlab.data.views import DataView
from digitlab.web.markup.pictures import ink_url, picture_url, tinted_url
from digitlab.web.markup.svg import placed, svg_picture

# Light enough to show on the dark map. The mark is the digit itself, so colour is never the only clue.
DIGIT_COLOURS = (
    "#5aa9f0", "#ffa90e", "#ff6b57", "#2fd0a0", "#c58cf5",
    "#d9a08c", "#f5e663", "#a6d854", "#6fe0ec", "#f78fd0",
)  # fmt: skip
REGION_COLOURS = np.array([(200, 222, 245), (255, 224, 178), (200, 235, 220)], np.uint8)
POINT_COLOURS = ("#124f96", "#a83c00", "#00664a")
MAP_MARGIN = 0.06
# Columns and rows, and how many digits a phone has room for. plots.css gives the map these shapes.
WIDE_GRID, NARROW_GRID, NARROW_DIGITS = (52, 26), (16, 22), 150
SIZE = 240  # of a picture of regions, in its own units


def map_marks(pictures: DataView, places: Array) -> str:
    """Each digit as a link to the Draw page."""
    shares = _within_map(places, places)
    wide = without_overlap(shares, *WIDE_GRID).tolist()
    narrow = without_overlap(shares[:NARROW_DIGITS], *NARROW_GRID).tolist()
    marks = []
    for row, (x, y) in enumerate(wide):
        label, link = pictures.labels[row], escape(pictures.link(row))
        picture = tinted_url(pictures.picture(row), DIGIT_COLOURS[label])
        image = f'<img src="{picture}" alt="Labelled {label}">'
        html = f'<a href="./?digit={link}" data-digit="{link}" tabindex="-1">{image}</a>'
        on_phone = "--x: {:.2%}; --y: {:.2%}".format(*narrow[row]) if row < len(narrow) else "--shown: none"
        marks.append(placed(html, x, y, on_phone))
    return "".join(marks)


def own_mark(picture: Grey, place: Array, places: Array) -> str:
    x, y = _within_map(place, places).tolist()
    html = f'<span class="dl-mine"><img src="{ink_url(picture)}" alt="Your digit">yours</span>'
    return placed(html, x, y, f"--x: {x:.2%}; --y: {y:.2%}")


def with_axes(html: str, across: str, up: str) -> str:
    return (
        f'<div class="dl-axes"><span class="dl-axis-up">{escape(up)}</span>{html}'
        f'<span class="dl-axis-across">{escape(across)}</span></div>'
    )


def regions_picture(data: Plane, answers: Array, alt: str) -> str:
    digits = np.unique(data.labels)
    background = picture_url(REGION_COLOURS[np.searchsorted(digits, answers)])
    shapes = f'<image href="{background}" width="{SIZE}" height="{SIZE}"/>'
    for digit, colour in zip(digits, POINT_COLOURS, strict=False):
        points = (data.points[data.labels == digit] * (SIZE, -SIZE) + (0, SIZE + 3)).tolist()
        marks = "".join(f'<text x="{x:.0f}" y="{y:.0f}">{digit}</text>' for x, y in points)
        shapes += f'<g fill="{colour}" font-size="9" font-weight="bold">{marks}</g>'
    return svg_picture(shapes, SIZE, SIZE, alt)


def _within_map(points: Array, places: Array) -> Array:
    shares = (points - places.min(axis=0)) / np.maximum(np.ptp(places, axis=0), 1e-9)
    return MAP_MARGIN + shares * (1 - 2 * MAP_MARGIN)
