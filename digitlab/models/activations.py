"""Activation functions, each beside its derivative. `z` is a layer's pre-activation, and `a` its output."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from digitlab.arrays import Array


class Activation(NamedTuple):
    forward: Callable[[Array], Array]  # z -> a
    backward: Callable[[Array, Array, Array], Array]  # z, a, the gradient at a -> the gradient at z


def relu(z: Array) -> Array:
    return np.maximum(z, 0)


def relu_backward(z: Array, a: Array, gradient: Array) -> Array:
    return gradient * (z > 0)  # a neuron that is off passes nothing back


def sigmoid(z: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(0.5 * z)  # equals 1 / (1 + exp(-z)), and cannot overflow


def sigmoid_backward(z: Array, a: Array, gradient: Array) -> Array:
    return gradient * a * (1 - a)  # a quarter at most, so gradients vanish in a deep stack


def tanh_backward(z: Array, a: Array, gradient: Array) -> Array:
    return gradient * (1 - a**2)


def softmax(z: Array) -> Array:
    exponentials = np.exp(z - z.max(axis=-1, keepdims=True))
    return exponentials / exponentials.sum(axis=-1, keepdims=True)


def softmax_backward(z: Array, a: Array, gradient: Array) -> Array:
    """The outputs add up to 1, so raising one lowers all the others."""
    mean_gradient = (gradient * a).sum(axis=-1, keepdims=True)
    return a * (gradient - mean_gradient)


# Only imported networks have the rest.


def leaky_relu(leak: float) -> Activation:
    return Activation(
        lambda z: np.where(z > 0, z, leak * z),
        lambda z, a, gradient: np.where(z > 0, gradient, leak * gradient),
    )


def relu6(z: Array) -> Array:
    return np.clip(z, 0, 6)


def relu6_backward(z: Array, a: Array, gradient: Array) -> Array:
    return gradient * ((z > 0) & (z < 6))


def elu(z: Array) -> Array:
    return np.maximum(z, 0) + np.expm1(np.minimum(z, 0))


def elu_backward(z: Array, a: Array, gradient: Array) -> Array:
    return gradient * np.exp(np.minimum(z, 0))


def silu(z: Array) -> Array:
    return z * sigmoid(z)


def silu_backward(z: Array, a: Array, gradient: Array) -> Array:
    return gradient * (a + sigmoid(z) * (1 - a))


def gelu(z: Array) -> Array:
    return z * _normal_cdf(z)


def gelu_backward(z: Array, a: Array, gradient: Array) -> Array:
    density = np.exp(-(z**2) / 2) / math.sqrt(2 * math.pi)
    return gradient * (_normal_cdf(z) + z * density)


def _normal_cdf(z: Array) -> Array:
    from scipy.special import ndtr  # slow to import, and seldom needed

    return ndtr(z)


ACTIVATIONS = {  # the names are Keras's
    "linear": Activation(lambda z: z, lambda z, a, gradient: gradient),
    "relu": Activation(relu, relu_backward),
    "sigmoid": Activation(sigmoid, sigmoid_backward),
    "tanh": Activation(np.tanh, tanh_backward),
    "softmax": Activation(softmax, softmax_backward),
    "relu6": Activation(relu6, relu6_backward),
    "elu": Activation(elu, elu_backward),
    "silu": Activation(silu, silu_backward),
    "gelu": Activation(gelu, gelu_backward),
}
