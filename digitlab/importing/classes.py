"""A classifier's labels, as digits."""

from collections.abc import Iterable
from typing import Any

from digitlab.data.readers.labels import DIGITS, class_label
from digitlab.errors import InputError

YES_OR_NO = "this model answers yes or no, not which digit it sees"


def digits_of(labels: Iterable[Any]) -> list[int]:
    """Notebooks have them as 7, 7.0, "7", "seven" or "digit_7"."""
    names = [
        (label.decode() if isinstance(label, bytes) else str(label)).removesuffix(".0") for label in labels
    ]
    if {"True", "False"} & set(names):
        raise InputError(YES_OR_NO)
    digits = [int(digit) for digit in map(class_label, names) if digit in DIGITS]
    if len(set(digits)) != len(names):
        raise InputError(f"the model's classes must be the digits 0-9; found {', '.join(names)[:200]}")
    return digits
