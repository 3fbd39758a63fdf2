"""The two data sets that come with the lab."""

import hashlib
from functools import cache
from typing import Literal

import numpy as np

from digitlab.arrays import Array
from digitlab.data.dataset import DataSet
from digitlab.data.readers.idx import read_idx
from digitlab.errors import InputError
from digitlab.places import ARTIFACTS

FOLDER = ARTIFACTS / "data"
NAMES = {28: "MNIST", 8: "8×8 digits"}
SMALL_TRAINING_ROWS = 1000
type Split = Literal["train", "test"]


@cache
def shipped(side: int, split: Split) -> DataSet:
    return _mnist(split) if side == 28 else _small_digits(split)


@cache
def common_test_set(side: int) -> DataSet:
    """MNIST's test digits as a model of this side gets them: traced and redrawn for 8×8."""
    test = shipped(28, "test")
    if side == 28:
        return test
    with np.load(FOLDER / "mnist-test-8x8.npz") as stored:
        return DataSet(stored["images"], test.labels)


@cache
def average_digit(side: int) -> Array:
    return shipped(side, "train").images[:5000].mean(axis=0).round().astype(np.uint8)


def _mnist(split: Split) -> DataSet:
    prefix = "train" if split == "train" else "t10k"
    return DataSet(_checked(f"{prefix}-images-idx3-ubyte.gz"), _checked(f"{prefix}-labels-idx1-ubyte.gz"))


def _checked(name: str) -> Array:
    path = FOLDER / "mnist" / name
    if (
        f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {name}"
        not in path.with_name("SHA256SUMS").read_text()
    ):
        raise InputError(f"{name} does not match its checksum: install DigitLab again")
    return read_idx(path)


def _small_digits(split: Split) -> DataSet:
    # A copy of scikit-learn's load_digits(), which takes a second to import.
    with np.load(FOLDER / "digits-8x8.npz") as stored:
        digits = DataSet(stored["images"], stored["labels"])
    order = np.random.RandomState(1).permutation(len(digits))
    return digits[order[:SMALL_TRAINING_ROWS] if split == "train" else order[SMALL_TRAINING_ROWS:]]
