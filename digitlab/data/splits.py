"""Which pictures are learned from, and which are kept back to check on."""

import numpy as np

from digitlab.data.dataset import DataSet
from digitlab.errors import InputError

SHIPPED_NAMES = {28: "mnist", 8: "8x8"}
KEPT_BACK = 5  # one picture in so many, at most
FEWEST_OWN = 10


def validation_count(wanted: int, pictures: int) -> int:
    """How many of a shipped set's first pictures are set aside."""
    return min(wanted, pictures // KEPT_BACK)


def hold_out(own: DataSet, seed: int) -> tuple[DataSet, DataSet]:
    """The user's own pictures, shuffled: those to learn from, and those held out."""
    if len(own) < FEWEST_OWN:
        raise InputError(f"training needs at least {FEWEST_OWN} labelled digits; found {len(own)}")
    own = own[np.random.default_rng(seed).permutation(len(own))]
    count = len(own) // KEPT_BACK
    return own[count:], own[:count]
