"""The cross-entropy loss and its gradient, where back-propagation starts."""

import numpy as np

from digitlab.arrays import Array
from digitlab.models.activations import softmax


def cross_entropy(logits: Array, labels: Array) -> Array:
    """For each picture, minus the logarithm of the probability that the softmax gives to its label."""
    shifted = logits - logits.max(axis=1, keepdims=True)  # so that `exp` cannot overflow
    log_total = np.log(np.exp(shifted).sum(axis=1))
    return log_total - shifted[np.arange(len(labels)), labels]  # (n,)


def cross_entropy_gradient(logits: Array, labels: Array) -> Array:
    """At the logits, this is simply the probabilities minus the one-hot label."""
    gradient = softmax(logits)  # (n, classes)
    gradient[np.arange(len(labels)), labels] -= 1
    return gradient
