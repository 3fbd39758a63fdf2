"""How good are these answers?"""

import math
from typing import NamedTuple

import numpy as np

from digitlab.arrays import Array

Z_95 = 1.959964


class PerDigit(NamedTuple):
    precision: Array
    recall: Array
    f1: Array


def confusion(labels: Array, predicted: Array) -> Array:
    """Counts, with a row for each true digit and a column for each answer."""
    return np.bincount(labels.astype(int) * 10 + predicted, minlength=100).reshape(10, 10)


def shares(counts: Array, axis: int) -> Array:
    return counts / np.maximum(counts.sum(axis=axis, keepdims=True), 1)


def per_digit(counts: Array) -> PerDigit:
    """NaN where there is nothing to measure: a digit that never occurs, or is never the answer."""
    predicted, true, correct = counts.sum(axis=0), counts.sum(axis=1), counts.diagonal()
    occurs = np.where(true > 0, 1, np.nan)
    precision = occurs * correct / np.where(predicted > 0, predicted, np.nan)
    return PerDigit(precision, correct / (occurs * true), 2 * correct / (occurs * (predicted + true)))


def most_confused(counts: Array, how_many: int) -> list[tuple[int, int, int]]:
    """The commonest mistakes, as (true digit, answer, count)."""
    cells = [
        (true, predicted, int(n))
        for (true, predicted), n in np.ndenumerate(counts)
        if true != predicted and n
    ]
    return sorted(cells, key=lambda cell: -cell[2])[:how_many]


def most_telling_cell(counts: Array) -> tuple[int, int]:
    """The commonest mistake or, if there is none, the commonest digit."""
    mistakes = counts - np.diag(counts.diagonal())
    return divmod(int((mistakes if mistakes.any() else counts).argmax()), 10)


def wilson_interval(correct: int, total: int) -> tuple[float, float]:
    """A 95% interval for an accuracy, which stays sensible near 100%."""
    middle = (correct + Z_95**2 / 2) / (total + Z_95**2)
    half = Z_95 * math.sqrt(correct * (total - correct) / total + Z_95**2 / 4) / (total + Z_95**2)
    return max(0, middle - half), min(1, middle + half)


def mcnemar(only_a: int, only_b: int) -> float:
    """The exact p-value: how often a fair coin would split the disagreements so unevenly."""
    n = only_a + only_b
    log_ways = (
        math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
        for k in range(min(only_a, only_b) + 1)
    )
    return min(1, 2 * sum(math.exp(ways - n * math.log(2)) for ways in log_ways))


def reliability(probabilities: Array, labels: Array) -> list[dict[str, float]]:
    """For answers given with about the same confidence, the share that were right."""
    confidence, correct = probabilities.max(axis=1), probabilities.argmax(axis=1) == labels
    bins = np.minimum(confidence * 10, 9).astype(int)
    return [
        {
            "confidence": float(confidence[bins == n].mean()),
            "accuracy": float(correct[bins == n].mean()),
            "pictures": int((bins == n).sum()),
        }
        for n in np.unique(bins)
    ]


def calibration_error(bins: list[dict[str, float]]) -> float:
    gaps = [abs(each["confidence"] - each["accuracy"]) for each in bins]
    return float(np.average(gaps, weights=[each["pictures"] for each in bins]))
