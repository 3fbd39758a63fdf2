"""The backward pass, against finite differences and against TensorFlow."""

import numpy as np
import pytest

from digitlab.models.activations import ACTIVATIONS
from digitlab.models.layers import OPERATIONS, Layer
from digitlab.models.loss import cross_entropy, cross_entropy_gradient
from digitlab.models.network import Network
from digitlab.models.scaling import Scaling

RANDOM = np.random.default_rng(0)
PIXELS = RANDOM.random((3, 8, 8))
LABELS = np.array([3, 0, 9])


def layer(kind, *shape, **settings):
    """In double precision, which finite differences need."""
    if not shape:
        return Layer(kind, **settings)
    return Layer(kind, RANDOM.normal(0, 0.5, shape), RANDOM.normal(0, 0.5, shape[-1]), **settings)


def ending_in_softmax(*layers):
    outputs = Network(layers)(PIXELS)[0].size if layers else PIXELS[0].size
    return Network((*layers, layer("dense", outputs, 10, activation="softmax")))


def convolution(size=3, channels=1, **settings):
    return layer("convolution", size, size, channels, 2, **settings)


STACKS = {
    "softmax regression": [],
    **{name: [layer("dense", 64, 6, activation=name)] for name in ACTIVATIONS},
    "leaky relu": [layer("dense", 64, 6, activation="relu", leak=0.2)],
    "three hidden": [layer("dense", *shape, activation="tanh") for shape in ((64, 6), (6, 5), (5, 4))],
    "convolutions": [convolution(activation="relu"), convolution(2, channels=2, activation="tanh")],
    "same padding, stride 2": [convolution(stride=2, padded=True)],
    "stride that leaves a row": [convolution(stride=2), convolution(1, channels=2, stride=2)],
    "pytorch padding": [convolution(5, stride=3, padding=2)],
    "scale by channel": [convolution(activation="relu"), layer("scale", 2, activation="sigmoid")],
    "one scale for all": [convolution(), layer("scale", 1)],
    "scale by pixel": [convolution(), layer("scale", 6, 6, 1)],
    "global mean": [convolution(activation="relu"), layer("mean-pool", window=6)],
}
for pool in ("max-pool", "mean-pool"):
    STACKS |= {
        pool: [convolution(), layer(pool, window=2, stride=2)],
        f"{pool}, overlapping": [convolution(), layer(pool, window=3, stride=2, activation="tanh")],
        f"{pool}, same padding": [convolution(2), layer(pool, window=3, stride=2, padded=True)],
        f"{pool}, pytorch padding": [layer(pool, window=3, stride=1, padding=1)],
    }
NETWORKS = {name: ending_in_softmax(*layers) for name, layers in STACKS.items()}


def our_gradients(network, pixels):
    """At the pixels, and then at each layer's weights and bias."""
    traces = network.forward(pixels)
    z_gradients = network.backward(traces, cross_entropy_gradient(traces[-1].z, LABELS))
    learned = [each for pair in network.weight_gradients(traces, z_gradients) for each in pair]
    return [network.pixel_gradient(traces, z_gradients), *learned]


def finite_differences(loss, array, nudge=1e-6):
    gradient = np.zeros_like(array)
    for place in np.ndindex(array.shape):
        value = array[place]
        array[place] = value + nudge
        above = loss()
        array[place] = value - nudge
        gradient[place] = (above - loss()) / (2 * nudge)
        array[place] = value
    return gradient


def test_every_kind_of_layer_is_covered():
    assert {layer.kind for network in NETWORKS.values() for layer in network.layers} == set(OPERATIONS)


@pytest.mark.parametrize("name", NETWORKS)
def test_gradients_agree_with_finite_differences(name):
    network, pixels = NETWORKS[name], PIXELS.copy()
    arrays = [pixels, *(each for layer in network.layers for each in (layer.weights, layer.bias))]
    for ours, array in zip(our_gradients(network, pixels), arrays, strict=True):
        expected = finite_differences(lambda: cross_entropy(network.logits(pixels), LABELS).sum(), array)
        np.testing.assert_allclose(ours, expected, atol=1e-6, strict=True)


@pytest.mark.parametrize("unit_length", [None, "picture", "rows", "columns"])
def test_gradients_pass_through_the_scaling(unit_length):
    scaling, images = Scaling(-16, 3, unit_length), PIXELS * 16
    gradient = RANDOM.normal(size=images.shape)
    expected = finite_differences(lambda: (scaling(images) * gradient).sum(), images, nudge=0.02)
    np.testing.assert_allclose(scaling.backward(images, gradient), expected, atol=1e-4)


def tensorflow_gradients(network, pixels):
    from digitlab.importing.quiet_tensorflow import keras, tf

    def forward(layer, x, weights, bias):
        margins = [[0, 0], [layer.padding] * 2, [layer.padding] * 2, [0, 0]]
        padding = margins if layer.padding else "SAME" if layer.padded else "VALID"
        if layer.kind == "dense":
            return tf.reshape(x, (len(x), -1)) @ weights + bias
        if layer.kind == "convolution":
            return tf.nn.conv2d(x, weights, layer.stride, padding) + bias
        if layer.kind == "max-pool":
            return tf.nn.max_pool2d(x, layer.window, layer.stride, padding)
        if layer.kind == "mean-pool":  # it takes no margins, and these are the same as Keras's
            return tf.nn.avg_pool2d(x, layer.window, layer.stride, "SAME" if layer.padding else padding)
        return x * weights + bias

    arrays = [pixels, *(each for layer in network.layers for each in (layer.weights, layer.bias))]
    variables = [tf.Variable(array, dtype=tf.float32) for array in arrays]
    with tf.GradientTape() as tape:
        x = variables[0][..., None]
        for layer, weights, bias in zip(network.layers, variables[1::2], variables[2::2], strict=True):
            z = forward(layer, x, weights, bias)
            x = tf.nn.leaky_relu(z, layer.leak) if layer.leak else keras.activations.get(layer.activation)(z)
        loss = tf.reduce_sum(tf.nn.sparse_softmax_cross_entropy_with_logits(LABELS, z))
    return tape.gradient(loss, variables, unconnected_gradients="zero")


def test_gradients_agree_with_tensorflow():
    """Blank paper makes ties in max-pooling, which finite differences cannot judge."""
    pixels = (PIXELS * (np.arange(8) < 4)).astype(np.float32)
    for name, network in NETWORKS.items():
        for ours, theirs in zip(
            our_gradients(network, pixels), tensorflow_gradients(network, pixels), strict=True
        ):
            np.testing.assert_allclose(ours, theirs, atol=1e-4, rtol=1e-4, err_msg=name)
