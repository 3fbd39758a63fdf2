"""Bernoulli naive Bayes: each pixel is inked or not, and is taken as separate evidence."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from digitlab.arrays import Array
from digitlab.errors import InputError
from digitlab.models.estimator import Arrays, Estimator, Family
from digitlab.models.network import softmax


@dataclass(frozen=True, eq=False)
class NaiveBayes(Estimator):
    ink_probability: Array  # (10, pixels): P(inked | digit)
    log_prior: Array  # (10,): log P(digit)
    threshold: float  # a pixel above this is inked

    kind = "naive-bayes"
    family = Family("naive-bayes", "Naive Bayes")

    def __call__(self, pixels: Array) -> Array:
        return softmax(self.logits(pixels))  # Bayes' rule: divide by the total over all digits

    def logits(self, pixels: Array) -> Array:
        """log P(digit) + log P(these pixels | digit). Independence makes the second a sum over pixels."""
        inked = self.inked(pixels).astype(np.float32)
        if_inked, if_blank = self._logs
        return self.log_prior + if_blank.sum(axis=1) + inked @ (if_inked - if_blank).T

    def inked(self, pixels: Array) -> Array:
        return pixels.reshape(len(pixels), -1) > self.threshold

    def log_likelihoods(self, pixels: Array) -> Array:
        """The terms of that sum: (n, 10, pixels)."""
        return np.where(self.inked(pixels)[:, None], *self._logs)

    @cached_property
    def _logs(self) -> tuple[Array, Array]:
        return np.log(self.ink_probability), np.log1p(-self.ink_probability)

    @property
    def parameters(self) -> int:
        return self.ink_probability.size + self.log_prior.size

    def weight_pictures(self, side: int) -> Array:
        return self.ink_probability.reshape(10, side, side)

    def settings(self) -> dict[str, Any]:
        return {"threshold": self.threshold}

    def arrays(self) -> dict[str, Array]:
        return {"ink_probability": self.ink_probability, "log_prior": self.log_prior}

    @classmethod
    def restore(cls, settings: dict[str, Any], arrays: Arrays, side: int) -> Self:
        probability = arrays["ink_probability"]
        if probability.shape != (10, side**2) or not ((probability > 0) & (probability < 1)).all():
            raise InputError("its probabilities are not sound")
        return cls(probability, arrays["log_prior"], float(settings["threshold"]))
