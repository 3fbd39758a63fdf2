"""Where two digits that touch might be cut apart. Geometry proposes; a model scores each half."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from digitlab.arrays import Array, Strokes
from digitlab.ink.strokes import bounds, distances_along, resampled

WIDEST_PAIR = 3.0  # as a multiple of its height
SHORTEST_HALF = 0.6  # as a share of that height
PLACES = np.linspace(0.25, 0.75, 9)  # across the ink
SLANTS = (0, 0.3)  # writing leans to the right, if at all
SHARED = 0.02  # ink this near the cut may belong to both digits
POINTS_A_HEIGHT = 50
MOST_STROKES, MOST_POINTS = 30, 5000  # many times what two digits have


def halvings(strokes: Strokes, narrowest: float) -> Iterator[tuple[Strokes, Strokes]]:
    """The ink to the left and to the right of each of a few straight cuts."""
    box = bounds(strokes)
    if not narrowest * box.height < box.width < WIDEST_PAIR * box.height or len(strokes) > MOST_STROKES:
        return
    spacing = box.height / POINTS_A_HEIGHT
    counts = [int(distances_along(stroke)[-1] / spacing) + 2 for stroke in strokes]
    if sum(counts) > MOST_POINTS:
        return
    # Points close together, so that it can break anywhere.
    dotted = list(map(resampled, strokes, counts, strict=True))
    for place, slant in product(PLACES, SLANTS):
        on_cut = box.left + place * box.width, box.centre[1]
        beyond = [(stroke - on_cut) @ (1, slant) / box.height for stroke in dotted]
        left = _kept(dotted, [each < SHARED for each in beyond])
        right = _kept(dotted, [each > -SHARED for each in beyond])
        if all(half and bounds(half).height > SHORTEST_HALF * box.height for half in (left, right)):
            yield left, right


def _kept(strokes: Strokes, masks: list[Array]) -> Strokes:
    """Each unbroken run of the points to keep, as a stroke."""
    runs = []
    for stroke, keep in zip(strokes, masks, strict=True):
        edges = np.flatnonzero(np.diff(keep, prepend=False, append=False))
        runs += [stroke[start:end] for start, end in edges.reshape(-1, 2)]
    return runs
