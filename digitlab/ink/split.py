"""Where a row of digits might be cut. Geometry proposes; a model judges each part."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from digitlab.arrays import Strokes
from digitlab.ink.strokes import Box, bounds

MAX_PIECES = 60
MOST_PIECES_IN_A_DIGIT = 5
SHORTEST_DIGIT = 0.42  # as a share of the tallest piece
WIDEST_DIGIT = 2.2  # as a multiple of its height
DEEPEST_OVERLAP = 0.22  # between neighbours, as a share of their height
CUT_COST = 1.0  # in units of log probability, for parts that just touch
GAP_WEIGHT = 10.0


class Part(NamedTuple):
    """Pieces start to end - 1, taken as one digit."""

    start: int
    end: int
    strokes: Strokes
    box: Box
    prior: float  # log plausibility of its shape, and of the cut to its left


def candidate_parts(strokes: Strokes) -> list[Part]:
    """Every run of neighbouring strokes that has a place in some split into two or more digits."""
    if len(strokes) < 2:
        return []
    pieces = _pieces(strokes)
    if not 2 <= len(pieces) <= MAX_PIECES:
        return []
    boxes = [bounds(piece) for piece in pieces]
    tallest = max(box.height for box in boxes)
    if not tallest:
        return []
    parts = []
    for start in range(len(pieces)):
        cut = _cut_prior(boxes, start, tallest) if start else 0.0
        for end in range(start + 1, min(start + MOST_PIECES_IN_A_DIGIT, len(pieces)) + 1):
            box = _union(boxes[start:end])
            fits = box.height >= SHORTEST_DIGIT * tallest and box.width <= WIDEST_DIGIT * box.height
            if fits and cut > -math.inf and end - start < len(pieces):
                short = 12 * min(0, box.height / tallest - 0.7)
                joined = [stroke for piece in pieces[start:end] for stroke in piece]
                parts.append(Part(start, end, joined, box, cut + short))
    return _on_some_path(parts, len(pieces))


def best_split(parts: Sequence[Part], log_probabilities: Sequence[float]) -> tuple[float, list[int]]:
    """The likeliest way to cover all pieces, as its score and its places in `parts`."""
    best: dict[int, tuple[float, list[int]]] = {0: (0.0, [])}
    for n, (part, likelihood) in enumerate(zip(parts, log_probabilities, strict=True)):
        before, chosen = best[part.start]
        score = before + part.prior + likelihood
        if part.end not in best or score > best[part.end][0]:
            best[part.end] = score, [*chosen, n]
    return best[max(best)]


def _pieces(strokes: Strokes) -> list[Strokes]:
    """Strokes from left to right, with those that lie over one another kept together."""
    pieces: list[tuple[Box, Strokes]] = []
    boxed = [(bounds([stroke]), [stroke]) for stroke in strokes]
    for box, piece in sorted(boxed, key=lambda item: item[0].centre[0]):
        while pieces and _lie_over(pieces[-1][0], box):
            last_box, last = pieces.pop()
            box, piece = _union([last_box, box]), last + piece
        pieces.append((box, piece))
    return [piece for _, piece in pieces]


def _lie_over(a: Box, b: Box) -> bool:
    overlap = min(a.right, b.right) - max(a.left, b.left)
    return overlap > 0.5 * min(a.width, b.width) and overlap > 0.12 * max(a.height, b.height)


def _cut_prior(boxes: list[Box], at: int, height: float) -> float:
    """A clear gap speaks for a cut, and an overlap against it."""
    gap = (min(box.left for box in boxes[at:]) - max(box.right for box in boxes[:at])) / height
    if gap < -DEEPEST_OVERLAP:
        return -math.inf
    return GAP_WEIGHT * min(gap, 0.3) - CUT_COST


def _on_some_path(parts: list[Part], pieces: int) -> list[Part]:
    reached, finishing = {0}, {pieces}
    for part in parts:
        if part.start in reached:
            reached.add(part.end)
    for part in reversed(parts):
        if part.end in finishing:
            finishing.add(part.start)
    return [part for part in parts if part.start in reached and part.end in finishing]


def _union(boxes: Sequence[Box]) -> Box:
    edges = np.array(boxes)
    return Box(*edges[:, :2].min(axis=0).tolist(), *edges[:, 2:].max(axis=0).tolist())
