"""A decision tree's questions, one digit's path through them, and where to draw each node."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from digitlab.arrays import Array, Grey, Images
from digitlab.data.dataset import DataSet
from digitlab.models.forest import Forest
from digitlab.models.model import Model


class Question(NamedTuple):
    """Is this pixel above the threshold, in the data set's units?"""

    row: int
    column: int
    threshold: float


class PlacedNode(NamedTuple):
    node: int
    parent: int | None
    depth: int
    x: float  # from 0 to 1


class Arrivals(NamedTuple):
    """The pictures that pass through a node."""

    mean: Array
    counts: Array  # of each label


def paths(model: Model, picture: Grey) -> list[list[int]]:
    """For each tree, the nodes that the picture visits, from the root to its leaf."""
    levels = np.concatenate(list(model.as_kind(Forest).walk(model.scale(picture))))
    return [np.unique(visited).tolist() for visited in levels.T]  # children come after their parents


def children(forest: Forest, node: int) -> list[int]:
    """Where "no" leads, then "yes". A leaf has none."""
    return [node + int(forest.left[node]), node + int(forest.right[node])] if forest.left[node] else []


def question(model: Model, node: int) -> Question:
    forest = model.as_kind(Forest)
    row, column = divmod(int(forest.pixel[node]), model.side)
    thresholds = model.card.scaling.undo(np.full((1, model.side, model.side), forest.threshold[node]))
    return Question(row, column, float(thresholds[0, row, column]))


def leaf_answer(forest: Forest, leaf: int) -> float:
    """A classifier's digit, or a regressor's estimate."""
    vote = forest.votes[forest.vote[leaf]]
    return float(vote[0] if len(vote) == 1 else vote.argmax())


def asked_pixels(model: Model, picture: Grey, nodes: Iterable[int]) -> Array:
    """1 where one of these nodes asks and the answer is yes, and -1 where it is no."""
    asked = np.zeros(picture.shape)
    for node in nodes:
        row, column, threshold = question(model, node)
        asked[row, column] = 1 if picture[row, column] > threshold else -1
    return asked


def layout(forest: Forest, root: int, levels: int, path: Iterable[int] = ()) -> list[PlacedNode]:
    """The first levels of a tree, and a path to its end. Tips are evenly spaced, each parent midway."""
    followed = set(path)
    visited: list[tuple[int, int | None, int]] = []
    waiting: list[tuple[int, int | None, int]] = [(root, None, 0)]
    tips, below = [], {}
    while waiting:  # depth first, so that the tips come out from left to right
        node, _, depth = entry = waiting.pop()
        visited.append(entry)
        below[node] = children(forest, node) if depth + 1 < levels or node in followed else []
        waiting += [(child, node, depth + 1) for child in reversed(below[node])]
        if not below[node]:
            tips.append(node)
    x = {node: (n + 0.5) / len(tips) for n, node in enumerate(tips)}
    for node, _, _ in reversed(visited):
        if below[node]:
            x[node] = sum(x[child] for child in below[node]) / 2
    return [PlacedNode(node, parent, depth, x[node]) for node, parent, depth in visited]


def reaching(model: Model, root: int, levels: int, images: Images) -> dict[int, Array]:
    """For each node in the first levels of a tree, which of these pictures pass through it."""
    forest, pixels = model.as_kind(Forest), model.scale(images).reshape(len(images), -1)
    masks = {root: np.ones(len(images), bool)}
    for node, parent, _, _ in layout(forest, root, levels):
        if parent is not None:
            said_yes = pixels[:, forest.pixel[parent]] > forest.threshold[parent]
            masks[node] = masks[parent] & (said_yes == (node == children(forest, parent)[1]))
    return masks


def arrivals(model: Model, root: int, levels: int, digits: DataSet) -> dict[int, Arrivals]:
    return {
        node: Arrivals(
            digits.images[mask].sum(axis=0) / max(1, mask.sum()),
            np.bincount(digits.labels[mask], minlength=10),
        )
        for node, mask in reaching(model, root, levels, digits.images).items()
    }
