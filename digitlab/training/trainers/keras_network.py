"""Networks in Keras, from one dense layer to a CNN."""

from functools import partial
from typing import Any

import numpy as np

from digitlab.arrays import Array
from digitlab.importing.from_keras import network_from_keras
from digitlab.importing.quiet_tensorflow import keras, tf
from digitlab.models.catalogue import load_model
from digitlab.models.network import Layer, Network
from digitlab.training.descent import descend
from digitlab.training.monitor import Fitted, Monitor
from digitlab.training.recipe import Recipe

tf.get_logger().setLevel("ERROR")  # each job traces its own step, which TensorFlow warns of by the fifth


def train(recipe: Recipe, monitor: Monitor) -> Fitted:
    base = load_model(recipe.base).as_kind(Network) if recipe.base else None
    return descend(partial(KerasLearner, base=base), recipe, monitor)


class KerasLearner:
    def __init__(self, recipe: Recipe, steps: int, base: Network | None = None) -> None:
        keras.utils.set_random_seed(recipe.seed)
        tf.config.experimental.enable_op_determinism()
        layers = _layers_like(base) if base else _layers_for(recipe)
        picture = keras.layers.Reshape((recipe.side, recipe.side, 1))
        self.model = keras.Sequential([keras.Input((recipe.side**2,)), picture, *layers])
        if base:
            self.model.set_weights(list(base.arrays().values()))
        self.optimiser = _optimiser(recipe, steps)
        self.optimiser.build(self.model.trainable_variables)
        self.smoothing = recipe.smoothing
        self._step = tf.function(self._one_step, autograph=False)

    def _one_step(self, pixels: tf.Tensor, labels: tf.Tensor) -> None:
        classes = self.model.output_shape[-1]
        wanted = tf.one_hot(labels, classes) * (1 - self.smoothing) + self.smoothing / classes
        with tf.GradientTape() as tape:
            logits = pixels
            for layer in _pooling_first(self.model.layers):
                logits = layer(logits, training=True)
            loss = tf.reduce_mean(tf.nn.softmax_cross_entropy_with_logits(wanted, logits))
        variables = self.model.trainable_variables
        self.optimiser.apply(tape.gradient(loss, variables), variables)

    def learn(self, pixels: Array, labels: Array) -> None:
        for batch in zip(pixels, labels, strict=True):
            self._step(*batch)

    def network(self) -> Network:
        return network_from_keras(self.model, add_softmax=True)

    def outputs(self, pixels: Array) -> Array:
        return tf.nn.softmax(self.model(pixels)).numpy()


def _pooling_first(layers: list[keras.Layer]) -> list[keras.Layer]:
    """The same network, a third faster to train: each max-pool goes before the normalisation above it.

    A positive scale and a rising activation leave the largest value the largest.
    """
    ordered: list[keras.Layer] = []
    for layer in layers:
        is_normalised = len(ordered) > 1 and isinstance(ordered[-2], keras.layers.BatchNormalization)
        if is_normalised and isinstance(layer, keras.layers.MaxPooling2D):
            ordered.insert(-2, layer)
        else:
            ordered.append(layer)
    return ordered


def _layers_for(recipe: Recipe) -> list[keras.Layer]:
    """The recipe's layers, ending in logits: the loss applies the softmax."""

    def finish() -> list[keras.Layer]:
        activation = keras.layers.Activation(recipe.activation)
        if not recipe.batch_norm:
            return [activation]
        return [keras.layers.BatchNormalization(momentum=0.9, gamma_constraint="non_neg"), activation]

    def drop() -> list[keras.Layer]:
        return [keras.layers.Dropout(recipe.dropout)] if recipe.dropout else []

    bias = not recipe.batch_norm  # batch normalisation brings its own
    layers = []
    for step in recipe.convolutions:
        if step is None:
            layers.append(keras.layers.MaxPooling2D())
        else:
            layers += [keras.layers.Conv2D(*step, padding="same", use_bias=bias), *finish()]
    layers += [keras.layers.Flatten(), *(drop() if recipe.convolutions else [])]
    for units in recipe.hidden_units:
        layers += [keras.layers.Dense(units, use_bias=bias), *finish(), *drop()]
    return [*layers, keras.layers.Dense(11 if recipe.non_digits else 10)]


def _layers_like(network: Network) -> list[keras.Layer]:
    return [made for layer in network.layers for made in _layer_like(layer)]


def _layer_like(layer: Layer) -> list[keras.Layer]:
    padding = "same" if layer.padded else "valid"
    if layer.kind == "dense":
        made = [keras.layers.Flatten(), keras.layers.Dense(len(layer.bias))]
    elif layer.kind == "convolution":
        made = [keras.layers.ZeroPadding2D(layer.padding)] if layer.padding else []
        made.append(keras.layers.Conv2D(len(layer.bias), len(layer.weights), layer.stride, padding))
    else:
        pool = keras.layers.MaxPooling2D if layer.kind == "max-pool" else keras.layers.AveragePooling2D
        made = [pool(layer.window, layer.stride, padding)]
    if layer.leak:
        return [*made, keras.layers.LeakyReLU(layer.leak)]
    return made if layer.activation == "softmax" else [*made, keras.layers.Activation(layer.activation)]


def _optimiser(recipe: Recipe, steps: int) -> keras.Optimizer:
    rate: Any = float(recipe.learning_rate)
    if recipe.schedule == "one-cycle":
        rising = int(np.ceil(steps * 0.1))
        rate = keras.optimizers.schedules.CosineDecay(
            rate / 10, max(1, steps - rising), warmup_target=rate, warmup_steps=rising
        )
    shared = {"learning_rate": rate, "weight_decay": recipe.weight_decay or None}
    if recipe.optimiser in ("sgd", "momentum"):
        return keras.optimizers.SGD(momentum=0.9 if recipe.optimiser == "momentum" else 0.0, **shared)
    return {"rmsprop": keras.optimizers.RMSprop, "adam": keras.optimizers.Adam}[recipe.optimiser](**shared)
