"""Scripts that write out gradient descent: in plain TensorFlow, and in plain NumPy."""

from digitlab.training.recipe import Recipe
from digitlab.tutorial.parts import ONE_HOT, Body, batch_line, steps_line

BATCHES = """rng = np.random.default_rng({seed})
order = np.array([], int)
for step in range(steps):
    if len(order) < BATCH:  # a new epoch, in a new order
        order = np.concatenate([order, rng.permutation(len(x_train))])
    rows, order = order[:BATCH], order[BATCH:]
"""
TENSORFLOW_MODEL = """W = tf.Variable(tf.zeros(({pixels}, 10)))
b = tf.Variable(tf.zeros(10))"""
TENSORFLOW_STEP = """    with tf.GradientTape() as tape:
        logits = x_train[rows] @ W + b
        loss = tf.reduce_mean(tf.nn.softmax_cross_entropy_with_logits(targets[rows], logits))
    W_gradient, b_gradient = tape.gradient(loss, [W, b])
    W.assign_sub(RATE * W_gradient)
    b.assign_sub(RATE * b_gradient)"""
NUMPY_MODEL = '''sizes = {sizes}
rng = np.random.default_rng({seed})
W = [rng.normal(0, inputs**-0.5, (inputs, units)) for inputs, units in zip(sizes, sizes[1:])]
b = [np.zeros(units) for units in sizes[1:]]


def forward(x):
    """The input, each hidden layer's sigmoid activations, and the softmax."""
    activations = [x]
    for weights, bias in zip(W[:-1], b[:-1]):
        z = activations[-1] @ weights + bias
        activations.append(1 / (1 + np.exp(-z)))
    logits = activations[-1] @ W[-1] + b[-1]
    exponentials = np.exp(logits - logits.max(axis=1, keepdims=True))
    return [*activations, exponentials / exponentials.sum(axis=1, keepdims=True)]'''
NUMPY_STEP = """    activations = forward(x_train[rows])
    gradient = (activations[-1] - targets[rows]) / BATCH  # of the cross-entropy, at the logits
    for n in reversed(range(len(W))):  # back-propagation
        a = activations[n]
        W_gradient, b_gradient = a.T @ gradient, gradient.sum(axis=0)
        if n > 0:
            gradient = (gradient @ W[n].T) * a * (1 - a)  # back through the sigmoid
        W[n] -= RATE * W_gradient
        b[n] -= RATE * b_gradient"""


def tensorflow_body(recipe: Recipe, _full_ink: float) -> Body:
    cells = _cells(recipe, TENSORFLOW_MODEL.format(pixels=recipe.side**2), TENSORFLOW_STEP)
    accuracy = "(np.argmax(x_test @ W + b, axis=1) == y_test).mean()"
    return Body(
        ["import numpy as np", "import tensorflow as tf"], cells, accuracy, '{"W": W.numpy(), "b": b.numpy()}'
    )


def numpy_body(recipe: Recipe, _full_ink: float) -> Body:
    sizes = [recipe.side**2, *recipe.hidden_units, 10]
    cells = _cells(recipe, NUMPY_MODEL.format(sizes=sizes, seed=recipe.seed), NUMPY_STEP)
    arrays = ", ".join(f'"W{n + 1}": W[{n}], "b{n + 1}": b[{n}]' for n in range(len(sizes) - 1))
    return Body(
        ["import numpy as np"],
        cells,
        "(forward(x_test)[-1].argmax(axis=1) == y_test).mean()",
        f"{{{arrays}}}",
    )


def _cells(recipe: Recipe, model: str, step: str) -> list[str]:
    sizes = f"RATE = {recipe.learning_rate}\n{batch_line(recipe)}\n{steps_line(recipe)}"
    return [ONE_HOT, model, f"{sizes}\n\n{BATCHES.format(seed=recipe.seed)}{step}"]
