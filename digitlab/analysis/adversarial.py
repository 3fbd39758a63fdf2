"""Adversarial examples: pictures changed a little, in the direction that misleads a model most.

Training moves the weights along their gradient. Here the weights stay, and the pixels move. The method is
projected gradient descent: steps by the gradient's sign, with no pixel ever more than epsilon from its start.
Epsilon is a share of full ink.
"""

import numpy as np

from digitlab.arrays import FULL_INK, Array, Images, Random
from digitlab.models.activations import softmax
from digitlab.models.model import Model
from digitlab.models.network import Network

# Step sizes, in shares of epsilon. They shrink, so that the picture settles and does not hop to and fro.
TARGETED_STEPS = np.linspace(1 / 2, 0, 40, endpoint=False, dtype=np.float32)
UNTARGETED_STEPS = np.linspace(1 / 2, 0, 8, endpoint=False, dtype=np.float32)  # any wrong answer is easier
MOMENTUM = 0.5  # the share of the earlier steps' direction that is kept
EPSILONS = (0, 0.025, 0.05, 0.1, 0.15, 0.2, 0.3)  # of the robustness curve
FEWEST_PICTURES, MOST_PICTURES = 20, 200  # that the curve is measured on
CURVE_BUDGET = 5 * 10**9  # multiply-adds for one forward pass over them all
DIGITS = np.arange(10, dtype=np.float32)


def has_gradients(model: Model) -> bool:
    return isinstance(model.estimator, Network)


def towards(model: Model, images: Images, targets: Array, epsilon: float) -> Images:
    """The pictures, changed so that the model reads them as `targets`."""
    changed = images.astype(np.float32)
    velocity = np.zeros_like(changed)
    for size in TARGETED_STEPS:
        gradient = log_odds_gradient(model, changed, targets)
        typical = np.abs(gradient).mean(axis=(1, 2), keepdims=True)
        velocity = MOMENTUM * velocity + gradient / np.where(typical > 0, typical, 1)
        changed = _moved(changed, size * np.sign(velocity), images, epsilon)
    return changed


def away_from(model: Model, images: Images, labels: Array, epsilon: float) -> Images:
    """The pictures, changed so that the model reads them as any digits but `labels`."""
    changed = images.astype(np.float32)
    for size in UNTARGETED_STEPS:
        direction = -np.sign(log_odds_gradient(model, changed, labels, digits_only=True))
        changed = _moved(changed, size * direction, images, epsilon)
    return changed


def with_noise(images: Images, epsilon: float, random: Random) -> Images:
    """Each pixel may move as far as in an attack, but chance decides how."""
    return _moved(images, random.uniform(-1, 1, images.shape).astype(np.float32), images, epsilon)


def log_odds_gradient(model: Model, images: Images, digits: Array, digits_only: bool = False) -> Array:
    """For each pixel, how more ink there raises the model's odds on the digit.

    It points the same way as minus the cross-entropy's gradient, but does not round to zero when the model is
    sure. With `digits_only`, "not a digit" is no rival.
    """
    network = model.as_kind(Network)
    gradients = []
    for start in range(0, len(images), network.batch_size):
        batch = slice(start, start + network.batch_size)
        traces = network.forward(model.scale(images[batch]))
        logit_gradient = _at_logits(traces[-1].z, digits[batch], digits_only)
        gradients.append(network.pixel_gradient(traces, network.backward(traces, logit_gradient)))
    return model.card.scaling.backward(images, np.concatenate(gradients))


def affordable_pictures(attacked: Model) -> int:
    """How many to measure the curve on. Each costs dozens of passes, forward and backward."""
    cost = attacked.as_kind(Network).multiply_adds(attacked.side)
    return int(np.clip(CURVE_BUDGET // cost, FEWEST_PICTURES, MOST_PICTURES))


def accuracy_under_attack(model: Model, attacked: Model, images: Images, labels: Array) -> Array:
    """At each of `EPSILONS`, on pictures made to fool `attacked`: the model itself, or a stand-in."""
    correct = np.ones(len(labels), bool)
    accuracies = []
    for epsilon in EPSILONS:
        rows = np.flatnonzero(correct)  # a picture that fooled it at a smaller epsilon counts at this one
        if len(rows):
            changed = away_from(attacked, images[rows], labels[rows], epsilon) if epsilon else images[rows]
            correct[rows] = model.predict(changed) == labels[rows]
        accuracies.append(correct.mean())
    return np.array(accuracies)


def _at_logits(logits: Array, digits: Array, digits_only: bool) -> Array:
    if logits.shape[1] == 1:  # it answers with one number, and the nearer that is to a digit the better
        closeness = -((logits - DIGITS) ** 2)
        return 2 * _at_logits(closeness, digits, digits_only) @ DIGITS[:, None]
    chosen = np.arange(logits.shape[1]) == digits[:, None]  # (n, classes)
    is_rival = ~chosen
    if digits_only:
        is_rival[:, len(DIGITS) :] = False
    return chosen - softmax(np.where(is_rival, logits, -np.inf))


def _moved(changed: Images, step: Array, original: Images, epsilon: float) -> Images:
    """After a step in shares of epsilon: still within epsilon of the original, and still a picture."""
    full_ink = FULL_INK[original.shape[-1]]
    reach = np.float32(epsilon * full_ink)
    return (changed + step * reach).clip(original - reach, original + reach).clip(0, full_ink)
