"""Labels as people write them, as the text that a right reading would have."""

import re
from collections.abc import Iterable

import numpy as np

from digitlab.arrays import Array
from digitlab.errors import InputError

DIGITS = tuple("0123456789")
WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
NUMBER = r"-?([0-9]+(\.[0-9]+)?|\.[0-9]+)"
NUMBERS = re.compile(rf"{NUMBER}([ \n]{NUMBER})*")
PADDED_DIGIT = re.compile(r"0+[0-9]")
# Not "Sample008" or "writer_3": such a number need not be the digit.
CLASS_PREFIXES = ("digit", "digits", "number", "numbers", "num", "class", "label")
SPELLINGS = {
    spelling: digit
    for digit, word in zip(DIGITS, WORDS, strict=True)
    for spelling in (digit, f"{digit}s", word, f"{word}s", f"{word}es")
}


def text_label(label: object) -> str | None:
    """Text is kept, so "2.0" has a decimal point; the number 2.0 is the digit 2. "cat" is no label."""
    if isinstance(label, float) and label.is_integer():
        label = int(label)
    text = str(label).strip().replace(",", ".").replace("−", "-")
    return text if NUMBERS.fullmatch(text) else SPELLINGS.get(text.lower())


def class_label(name: str) -> str | None:
    """What a folder or a class stands for: "7", "seven", "digit_7" and "7 - seven" are all 7."""
    if label := text_label(name):
        return label
    words = [word for word in re.findall(r"[0-9]+|[^\W\d_]+", name.lower()) if word not in CLASS_PREFIXES]
    digits = {SPELLINGS.get(word) for word in words}
    return digits.pop() if len(digits) == 1 and not re.search(r"\d\D+\d", name) else None


def class_labels(names: Iterable[str]) -> dict[str, str | None]:
    """The label of each folder. "00" to "09" are digits, unless other numbers stand beside them."""
    labels = {name: class_label(name) for name in dict.fromkeys(names)}
    if all(PADDED_DIGIT.fullmatch(label) for label in labels.values() if label):
        return {name: label and label[-1] for name, label in labels.items()}
    return labels


def is_digit(values: Array) -> Array:
    return np.isin(values, range(10))


def digit_labels(labels: Array, count: int) -> list[str]:
    """An array's labels, which may be numbers, text or one-hot."""
    if labels.shape == (count, 10):
        labels = labels.argmax(axis=1)
    if labels.size != count:
        raise InputError(f"{count:,} pictures but {labels.size:,} labels")
    if labels.dtype.kind in "US" and np.isin(labels.astype(str), DIGITS).all():
        labels = labels.astype(int)
    if labels.dtype.kind not in "iuf" or not is_digit(labels).all():
        raise InputError("every label must be a digit from 0 to 9")
    return [DIGITS[label] for label in labels.astype(int).ravel().tolist()]
