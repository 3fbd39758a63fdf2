"""The evidence that naive Bayes takes from each pixel of one picture."""

from typing import NamedTuple

import numpy as np

from digitlab.arrays import Array, Grey
from digitlab.models.model import Model
from digitlab.models.naive_bayes import NaiveBayes


class Evidence(NamedTuple):
    inked: Array  # (side, side)
    log_odds: Array  # (10, side, side), and zero for a digit that it never saw
    sums: Array
    log_prior: Array
    totals: Array
    probabilities: Array


def training_shares(model: Model) -> dict[int, float]:
    """Each digit's share of the training pictures, for those that had any."""
    shares = np.exp(model.as_kind(NaiveBayes).log_prior).tolist()
    return {digit: share for digit, share in enumerate(shares) if share}


def evidence(model: Model, picture: Grey) -> Evidence:
    bayes, pixels = model.as_kind(NaiveBayes), model.scale(picture)
    seen = list(training_shares(model))
    likelihoods = bayes.log_likelihoods(pixels).astype(float).reshape(10, *picture.shape)
    log_odds = np.zeros_like(likelihoods)
    # Against the mean over the digits: taking the same from every digit changes no probability.
    log_odds[seen] = likelihoods[seen] - likelihoods[seen].mean(axis=0)
    sums, inked = log_odds.sum(axis=(1, 2)), bayes.inked(pixels).reshape(picture.shape)
    return Evidence(inked, log_odds, sums, bayes.log_prior, sums + bayes.log_prior, bayes(pixels)[0])
