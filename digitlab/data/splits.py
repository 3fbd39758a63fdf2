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
    hashes = picture_hashes(own.images)
    distinct = np.array(list(dict.fromkeys(hashes.tolist())), np.uint64)  # copies of a picture stay together
    if len(distinct) < 2:
        raise InputError("these digits are all the same picture")
    unseen = distinct if learned is None else distinct[~np.isin(distinct, learned)]
    if not len(unseen):
        raise InputError("the model has already learned from all these digits, so none is left to test it on")
    is_held = np.isin(hashes, unseen[: max(1, len(distinct) // KEPT_BACK)])
    return own[~is_held], own[is_held]
