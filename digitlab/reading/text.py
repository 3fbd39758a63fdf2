"""From parts to text: a line for each row, and a space for each gap that is clearly wider than the rest."""

from itertools import groupby, pairwise
from statistics import median_high, median_low

from digitlab.reading.parts import Part

SYMBOLS = {"point": ".", "minus": "-", "unread": "?", "stray": ""}
# Lengths are in digit heights.
NARROWEST_CELL = 0.45  # a 1 is given the room of other digits, since writers leave it that
NARROWEST_SPACE, SURE_SPACE = 0.85, 1.6
SPACE_MARGIN = 0.6  # by which a space is wider than the row's usual gap


def symbol(part: Part) -> str:
    return str(part.as_digit.digit) if part.as_digit else SYMBOLS[part.kind]


def text_of(parts: list[Part]) -> str:
    written = [part for part in parts if part.kind != "stray"]
    return "\n".join(_line(list(row)) for _, row in groupby(written, lambda part: part.row))


def _line(parts: list[Part]) -> str:
    height = (
        median_high([part.box.height for part in parts if part.kind == "digit"] or [parts[0].box.size]) or 1
    )
    gaps = [_gap(before, after, height) for before, after in pairwise(parts)]
    line = symbol(parts[0])
    for n, (before, after) in enumerate(pairwise(parts)):
        others = gaps[:n] + gaps[n + 1 :]
        space = max(median_low(others) + SPACE_MARGIN, NARROWEST_SPACE) if others else SURE_SPACE
        if before.kind in ("point", "minus"):
            is_apart = False
        else:
            is_apart = after.kind == "minus" or gaps[n] > min(space, SURE_SPACE)
        line += " " * is_apart + symbol(after)
    return line


def _gap(before: Part, after: Part, height: float) -> float:
    padding = sum(max(0, NARROWEST_CELL - part.box.width / height) / 2 for part in (before, after))
    return (after.box.left - before.box.right) / height - padding
