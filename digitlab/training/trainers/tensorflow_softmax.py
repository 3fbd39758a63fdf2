"""Softmax regression in plain TensorFlow."""

from digitlab.arrays import Array
from digitlab.importing.quiet_tensorflow import tf
from digitlab.models.network import Network, dense
from digitlab.training.descent import descend
from digitlab.training.monitor import Fitted, Monitor
from digitlab.training.recipe import Recipe

BATCHES = (tf.TensorSpec((None, None, None), tf.float32), tf.TensorSpec((None, None), tf.uint8))


def train(recipe: Recipe, monitor: Monitor) -> Fitted:
    return descend(SoftmaxLearner, recipe, monitor)


class SoftmaxLearner:
    """softmax(xW + b) from zeros, with nothing but TensorFlow's gradients."""

    def __init__(self, recipe: Recipe, _steps: int) -> None:
        self.weights = tf.Variable(tf.zeros((recipe.side**2, 10)))
        self.bias = tf.Variable(tf.zeros(10))
        self.rate = recipe.learning_rate
        self.learn = tf.function(self._learn, input_signature=BATCHES)

    def _learn(self, pixels: tf.Tensor, labels: tf.Tensor) -> None:
        for step in tf.range(len(pixels)):
            with tf.GradientTape() as tape:
                logits = pixels[step] @ self.weights + self.bias
                loss = tf.reduce_mean(
                    tf.nn.softmax_cross_entropy_with_logits(tf.one_hot(labels[step], 10), logits)
                )
            weight_gradient, bias_gradient = tape.gradient(loss, (self.weights, self.bias))
            self.weights.assign_sub(self.rate * weight_gradient)
            self.bias.assign_sub(self.rate * bias_gradient)

    def network(self) -> Network:
        return Network((dense(self.weights.numpy(), self.bias.numpy(), "softmax"),))

    def outputs(self, pixels: Array) -> Array:
        return tf.nn.softmax(pixels @ self.weights + self.bias).numpy()
