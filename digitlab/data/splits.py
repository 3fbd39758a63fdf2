"""Which pictures are learned from, and which are kept back to check on."""

import numpy as np

from digitlab.arrays import Array
from digitlab.data.dataset import DataSet, picture_hashes
from digitlab.errors import InputError

SHIPPED_NAMES = {28: "mnist", 8: "8x8"}
KEPT_BACK = 5  # one picture in so many, at most
FEWEST_OWN = 10


def validation_count(wanted: int, pictures: int) -> int:
    """How many of a shipped set's first pictures are set aside."""
    return min(wanted, pictures // KEPT_BACK)


def hold_out(own: DataSet, seed: int, learned: Array | None = None) -> tuple[DataSet, DataSet]:
    """The user's own pictures, shuffled: those to learn from, and those held out.

    `learned` holds the hashes of pictures that the model already knows, which would be no test of it.
    """
    if len(own) < FEWEST_OWN:
        raise InputError(f"training needs at least {FEWEST_OWN} labelled digits; found {len(own)}")
    own = own[np.random.default_rng(seed).permutation(len(own))]
    is_held = np.ones(len(own), bool) if learned is None else ~np.isin(picture_hashes(own.images), learned)
    is_held &= is_held.cumsum() <= len(own) // KEPT_BACK
    if not is_held.any():
        raise InputError("the model has already learned from all these digits, so none is left to test it on")
    return own[~is_held], own[is_held]
