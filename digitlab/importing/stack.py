"""Builds one of our networks from another framework's layers, taken one at a time."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from digitlab.arrays import Array
from digitlab.importing.conversion import NotPlainError
from digitlab.models.network import ACTIVATIONS, Layer, Network, dense


class Stack:
    def __init__(self, side: int) -> None:
        self.layers: list[Layer] = []
        self.shape: tuple[int, ...] = (side, side, 1)  # of the last output: height, width, channels; or units
        self._padding = 0

    def pad(self, zeros: int) -> None:
        """On every side, for the convolution that comes next."""
        self._padding += zeros

    def add(self, layer: Layer) -> None:
        """A dense, convolution or pooling layer."""
        if self._padding:
            if layer.kind != "convolution" or layer.padded:
                raise NotPlainError
            layer, self._padding = replace(layer, padding=self._padding), 0
        try:
            with np.errstate(all="ignore"):  # the weights of a diverging network overflow
                self.shape = layer.pre_activation(np.zeros((1, *self.shape), np.float32)).shape[1:]
        except ValueError as error:  # such as a dense layer that is applied to each row of the picture
            raise NotPlainError from error
        if self._ends_in_linear("scale") and (merged := _after_scaling(self.layers[-1], layer)):
            self.layers[-1] = merged
        else:
            self.layers.append(layer)

    def scale(self, factor: ArrayLike, offset: ArrayLike) -> None:
        """x × factor + offset. Where it can, this goes into a neighbour's weights: batch-norm folding."""
        factor, offset = (self._compact(each) for each in np.broadcast_arrays(factor, offset))
        factor, offset = np.broadcast_arrays(factor, offset)
        by_channel = factor.ndim == 1 and self._ends_in_linear("dense", "convolution")
        if by_channel or self._ends_in_linear("scale"):
            last = self.layers[-1]
            self.layers[-1] = replace(last, weights=last.weights * factor, bias=last.bias * factor + offset)
        else:
            self.layers.append(Layer("scale", factor.copy(), offset.copy()))

    def activate(self, activation: str, leak: float = 0) -> None:
        if activation in ("linear", "log_softmax"):  # logits and log-probabilities have the same softmax
            return
        if activation not in ACTIVATIONS:
            raise NotPlainError
        if activation == "softmax":
            self._end_in_dense()
        elif not self.layers or self.layers[-1].activation != "linear":
            self.layers.append(Layer("scale", np.ones(1, np.float32), np.zeros(1, np.float32)))
        self.layers[-1] = replace(self.layers[-1], activation=activation, leak=float(leak))

    def network(self) -> Network:
        if not self.layers or self.layers[-1].kind != "dense":
            self._end_in_dense()
        return Network(tuple(self.layers))

    def _end_in_dense(self) -> None:
        """Every page takes a network's logits from a dense layer, so global pooling gets an identity."""
        if self._ends_in_linear("dense"):
            return
        units = self.shape[-1]
        if np.prod(self.shape) != units:
            raise NotPlainError
        self.add(dense(np.eye(units), np.zeros(units), "linear"))

    def _ends_in_linear(self, *kinds: str) -> bool:
        return bool(self.layers) and self.layers[-1].kind in kinds and self.layers[-1].activation == "linear"

    def _compact(self, values: Array) -> Array:
        """One number for each channel if that says it all, or else one for each unit."""
        try:
            flat = values.size == np.prod(self.shape)
            full = values.reshape(self.shape) if flat else np.broadcast_to(values, self.shape)
        except ValueError as error:
            raise NotPlainError from error
        channels = full.reshape(-1, self.shape[-1])
        return (channels[0] if (channels == channels[0]).all() else full).astype(np.float32)


def _after_scaling(scaling: Layer, layer: Layer) -> Layer | None:
    """One layer that does the work of both, unless padding would miss the offset."""
    factor, offset = scaling.weights, scaling.bias
    by_channel = layer.kind == "convolution" and factor.ndim == 1
    if layer.kind != "dense" and (not by_channel or (offset.any() and (layer.padded or layer.padding))):
        return None
    rows = layer.weights.reshape(-1, len(layer.bias))  # (inputs, units), with the channel changing fastest
    weights = rows * np.resize(factor, len(rows))[:, None]
    bias = layer.bias + np.resize(offset, len(rows)) @ rows
    return replace(layer, weights=weights.reshape(layer.weights.shape), bias=bias)
