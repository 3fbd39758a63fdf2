"""One decision tree: a forest of one, whose checkpoints are shallower trees."""

from typing import Self

from digitlab.arrays import Array
from digitlab.models.estimator import Arrays
from digitlab.models.forest import Forest


class Tree(Forest):
    kind = "tree"

    def checkpoint_arrays(self) -> dict[str, Array]:
        return self.arrays()

    def at_checkpoint(self, progress: float, arrays: Arrays, side: int) -> Self:
        return self.restore({}, arrays, side)
