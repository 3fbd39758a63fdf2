"""Finds the scaling that a model was trained with, by trying the usual ones on training digits.

Accuracy rules out most. It cannot separate the rest, since a ReLU network hardly notices a factor, and nor
can the plain loss, which favours whichever scaling happens to suit the model's confidence. So the loss is
taken after temperature scaling, which sees only how well the scores rank the digits.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from digitlab.arrays import Array
from digitlab.data.dataset import DataSet
from digitlab.data.shipped import shipped
from digitlab.errors import InputError
from digitlab.importing.classes import YES_OR_NO
from digitlab.importing.conversion import Conversion
from digitlab.importing.options import SCALINGS
from digitlab.importing.scalings import usual_scaling
from digitlab.models.model import Card, Model
from digitlab.models.scaling import Scaling

ROUNDS = (100, 400, 1200, 3000)  # training digits; after each round the clear losers drop out
STANDARD_ERRORS = 3  # that make a difference clear
SHARPENINGS = 2 ** np.arange(-1, 6, 1 / 3)  # inverse temperatures, for logits with a deviation of 1
PLAIN_LOSS_SHARE = 0.07  # enough to tell a factor of 16 from none
LABEL_SMOOTHING = 0.002  # or a model that is always right would gain by being wildly sure
TIE_SHARE, TIE_MARGIN = 0.02, 0.002  # a loss this near the least ties with it, and the commoner scaling wins
SMALLEST_PROBABILITY, NEAR_UNDERFLOW = 1e-38, 1e-20
UNDERFLOW_COST = 0.03  # makes up for the label smoothing that a probability of exactly 0 escapes
WORKING = 0.4  # of the way from guessing to being always right
SURE_SHARE, UNSURE_SHARE = 0.9, 0.75  # of one digit's pictures that get the same answer


class Choice(NamedTuple):
    conversion: Conversion
    scaling: Scaling
    description: str  # completes "Its pixels are …"

    @property
    def model(self) -> Model:
        found = self.conversion
        return Model("", Card("", found.side, self.scaling, found.output, ""), found.estimator)


@dataclass(eq=False)
class _Trial:
    """One choice's results on each of the digits tried so far."""

    choice: Choice
    logits: Array | None = None

    def extend(self, data: DataSet) -> None:
        found = self.choice.conversion
        new = _logits(self.choice, data[0 if self.logits is None else len(self.logits) :])
        self.logits = logits = new if self.logits is None else np.concatenate((self.logits, new))
        if found.output == "value":
            error = logits[:, 0].clip(0, 9) - data.labels
            self.correct, self.loss = 1.0 * (np.abs(error) < 0.5), np.square(error)
            return
        columns = np.searchsorted(sorted(found.digits), data.labels)
        self.correct = 1.0 * (logits.argmax(axis=1) == columns)
        standard = logits / (np.median(logits.std(axis=1)) or 1)
        self.loss = min((_cross_entropy(standard * each, columns) for each in SHARPENINGS), key=np.sum)
        if found.output == "probabilities":
            self.loss += PLAIN_LOSS_SHARE * (_cross_entropy(logits, columns) - self.loss)
            self.loss += UNDERFLOW_COST * _underflowed(logits).mean(axis=1)


def usual_choices(conversion: Conversion) -> list[Choice]:
    """The commonest first. At 28×28 some are the same as others."""
    named: dict[Scaling, str] = {}
    for name, description in SCALINGS.items():
        named.setdefault(usual_scaling(name, conversion.side), description)
    return [Choice(conversion, scaling, description) for scaling, description in named.items()]


def best_choice(choices: list[Choice]) -> tuple[Choice, float]:
    """And how far it is from guessing, 0, towards always being right, 1."""
    found = choices[0].conversion
    train = shipped(found.side, "train")
    rows = np.random.default_rng(0).permutation(np.flatnonzero(np.isin(train.labels, found.digits)))
    trials = [_Trial(choice) for choice in choices]
    for count in ROUNDS:
        data = train[rows[:count]]
        for trial in trials:
            trial.extend(data)
        most_correct = max(trials, key=lambda trial: trial.correct.sum())
        trials = [each for each in trials if not _is_clearly_positive(most_correct.correct - each.correct)]
        least = min(trials, key=lambda trial: trial.loss.sum()).loss
        tie = TIE_SHARE * least.mean() + TIE_MARGIN
        trials = [each for each in trials if not _is_clearly_positive(each.loss - least - tie)]
        if count >= len(rows) or (len(trials) == 1 and count > ROUNDS[0]):
            break
    best = next(each for each in trials if each.loss.mean() <= least.mean() + tie)
    if found.output == "value":  # R², since a fair estimate of the digit is seldom exactly right
        return best.choice, float(1 - best.loss.mean() / data.labels.var())
    chance = 1 / max(len(found.digits), 2)
    return best.choice, float((best.correct.mean() - chance) / (1 - chance))


def check_tells_digits_apart(choice: Choice) -> None:
    """Classes 0 and 1 may mean no and yes. Then the other digits were taught too, and get one answer each."""
    if sorted(choice.conversion.digits) != [0, 1]:
        return
    data = shipped(choice.conversion.side, "train").subsample(ROUNDS[-1])
    answers = choice.model.predict(data.images)
    ones = np.array([answers[data.labels == digit].mean() for digit in range(10)])
    is_ever_unsure = (np.maximum(ones, 1 - ones) < UNSURE_SHARE).any()
    if min(1 - ones[0], ones[1]) < SURE_SHARE or not is_ever_unsure:
        raise InputError(YES_OR_NO)


def _logits(choice: Choice, data: DataSet) -> Array:
    """For the digits that the model was taught. A forest's probabilities have no logits, but their log."""
    model, found = choice.model, choice.conversion
    with np.errstate(all="ignore"):  # a wrong scaling may overflow
        logits = np.nan_to_num(model.in_batches(model.estimator.logits, data.images)).astype(float)
    if found.output == "value":
        return logits
    logits = logits[:, sorted(found.digits)]
    if (
        found.output == "probabilities"
        and logits.min() >= 0
        and np.allclose(logits.sum(axis=1), 1, atol=0.01)
    ):
        return np.log(np.maximum(logits, SMALLEST_PROBABILITY))
    return logits


def _underflowed(logits: Array) -> Array:
    """Where a softmax was too sure for its number type. A forest has zeros too, but nothing close to them."""
    is_zero = logits == np.log(SMALLEST_PROBABILITY)
    return is_zero & (logits[~is_zero] < np.log(NEAR_UNDERFLOW)).any()


def _cross_entropy(logits: Array, columns: Array) -> Array:
    shifted = logits - logits.max(axis=1, keepdims=True)
    surprise = np.log(np.exp(shifted).sum(axis=1, keepdims=True)) - shifted
    return surprise[np.arange(len(logits)), columns] + LABEL_SMOOTHING * surprise.mean(axis=1)


def _is_clearly_positive(differences: Array) -> bool:
    """A paired test: both were measured on the same digits."""
    return bool(differences.mean() > STANDARD_ERRORS * differences.std() / np.sqrt(len(differences)))
