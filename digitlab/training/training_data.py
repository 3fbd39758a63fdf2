"""The pictures that a recipe learns from, and the ones it is checked against."""

from dataclasses import dataclass

import numpy as np

from digitlab.arrays import FULL_INK, Array
from digitlab.data.dataset import DataSet
from digitlab.data.handwriting.generate import generated
from digitlab.data.handwriting.poor_copies import poor_copies
from digitlab.data.shipped import NAMES, shipped
from digitlab.data.splits import hold_out, validation_count
from digitlab.ink.normalise import normalise
from digitlab.ink.trace import trace_grid
from digitlab.models.scaling import Scaling
from digitlab.training.recipe import Recipe

MOST_REPEATS = 20
DIGITS_PER_POOR_COPY = 2


@dataclass(frozen=True)
class TrainingData:
    name: str
    train: DataSet
    rows: Array  # one epoch's rows of `train`; scarce pictures appear more than once
    originals: int  # the rows after these were generated or redrawn
    held_out: DataSet
    held_out_name: str
    scaling: Scaling

    def flat(self, data: DataSet) -> Array:
        """A row of scaled pixels for each picture: (n, side × side)."""
        return self.scaling(data.images).reshape(len(data), -1)


def prepare(
    recipe: Recipe, own: DataSet | None, scaling: Scaling | None = None, learned: Array | None = None
) -> TrainingData:
    """`scaling` and `learned` are those of the model to fine-tune."""
    name, train = NAMES[recipe.side], shipped(recipe.side, "train")
    held_out, held_out_name = shipped(recipe.side, "test"), "test"
    if own is not None:
        train, held_out = hold_out(own, recipe.seed, learned)
        name, held_out_name = "own data", "held-out"
    elif recipe.validation:
        count = validation_count(recipe.validation, len(train))
        held_out, train = train[:count], train[count:]
        held_out_name = "validation"
    if recipe.examples:
        train = train[: recipe.examples]

    originals, rows = len(train), np.arange(len(train))
    if recipe.generated or recipe.non_digits:
        extra = generated(recipe.generated, recipe.non_digits, recipe.side, recipe.seed)
        if recipe.generated:
            mnist = shipped(28, "train")[recipe.validation :][: recipe.generated]
            extra += redrawn(mnist, recipe.side)
            if recipe.side == 28:  # 8×8 pixels keep too little of a pen or a blur to learn from
                extra += poor_copies(
                    mnist, recipe.generated // DIGITS_PER_POOR_COPY, bool(recipe.non_digits), recipe.seed
                )
        # Real handwriting is scarce, so it comes round more often than the generated kind.
        repeats = min(max(1, 4 * recipe.generated // len(train)), MOST_REPEATS)
        rows = np.r_[np.tile(rows, repeats), len(train) + np.arange(len(extra))]
        name, train = f"{name} and generated", train + extra
    scaling = scaling or Scaling(FULL_INK[recipe.side] if recipe.scale_pixels else 1)
    return TrainingData(name, train, rows, originals, held_out, held_out_name, scaling)


def redrawn(data: DataSet, side: int) -> DataSet:
    """Each picture traced, then normalised as a drawing would be."""
    return DataSet(np.stack([normalise(trace_grid(image), side) for image in data.images]), data.labels)
