"""A random forest as flat arrays, with every tree walked at once."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from digitlab.arrays import Array
from digitlab.errors import InputError
from digitlab.models.estimator import Arrays, Estimator, Family

TREES = Family("forests", "Trees and forests")


@dataclass(frozen=True, eq=False)
class Forest(Estimator):
    """All trees' nodes, end to end. A leaf is a node whose children are itself."""

    roots: Array  # (trees,)
    pixel: Array  # (nodes,) which pixel a node asks about
    threshold: Array  # (nodes,) go left if the pixel is at most this
    left: Array  # (nodes,) how many nodes ahead the left child is
    right: Array  # (nodes,)
    vote: Array  # (nodes,) a leaf's row of `votes`
    votes: Array  # (distinct votes, 10), or (distinct votes, 1) for a regressor
    importance: Array  # (trees, pixels)

    kind = "forest"
    family = TREES

    @cached_property
    def _children(self) -> Array:
        """Node i's children are at 2i and 2i + 1, so one look-up takes a step."""
        return (np.c_[self.left, self.right] + np.arange(len(self.left))[:, None]).ravel()

    def walk(self, pixels: Array) -> Iterator[Array]:
        """The node that each picture is at in each tree, a level at a time: (n, trees)."""
        flat = pixels.ravel()
        starts = np.arange(len(pixels))[:, None] * pixels[0].size
        nodes = np.broadcast_to(self.roots, (len(pixels), len(self.roots)))
        while True:
            yield nodes
            darker = flat.take(starts + self.pixel.take(nodes)) > self.threshold.take(nodes)
            onward = self._children.take(2 * nodes + darker)
            if (onward == nodes).all():
                return
            nodes = onward

    def tree_votes(self, pixels: Array) -> Array:
        *_, leaves = self.walk(pixels)
        return self.votes[self.vote[leaves]]  # (n, trees, outputs)

    def __call__(self, pixels: Array) -> Array:
        return self.tree_votes(pixels).mean(axis=1)

    @property
    def parameters(self) -> int:
        """One learned number a node: a threshold, or a leaf's vote."""
        return len(self.pixel)

    def arrays(self) -> dict[str, Array]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @classmethod
    def restore(cls, settings: dict[str, Any], arrays: Arrays, side: int) -> Self:
        forest = cls(**arrays)
        # Children lie ahead of their parents, so every walk ends, and ends inside the arrays.
        room = np.arange(len(forest.pixel))[::-1]
        sound = all(((child >= 0) & (child <= room)).all() for child in (forest.left, forest.right))
        if not sound or forest.pixel.max() >= side**2 or forest.vote.max() >= len(forest.votes):
            raise InputError("its trees are not sound")
        return forest

    def weight_pictures(self, side: int) -> Array:
        """One map of how much the trees rely on each pixel."""
        return self.importance.mean(axis=0).reshape(1, side, side)

    def checkpoint_arrays(self) -> dict[str, Array]:
        return {}  # a younger forest is this one's first trees

    def at_checkpoint(self, progress: float, arrays: Arrays, side: int) -> Self:
        trees = int(progress)
        end = self.roots[trees] if trees < len(self.roots) else None  # each tree's nodes follow its root
        nodes = {name: getattr(self, name)[:end] for name in ("pixel", "threshold", "left", "right", "vote")}
        return replace(self, roots=self.roots[:trees], importance=self.importance[:trees], **nodes)
