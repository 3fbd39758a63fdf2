"""Scripts for Keras."""

from textwrap import indent

from digitlab.training.recipe import Recipe
from digitlab.tutorial.parts import Body, batch_line, may_need_more_steps, steps_line

OPTIMISERS = {
    "sgd": "SGD({})",
    "momentum": "SGD({}, momentum=0.9)",
    "rmsprop": "RMSprop({})",
    "adam": "Adam({})",
}
ONE_HOT = """# One-hot labels: a 3 becomes [0 0 0 1 0 0 0 0 0 0].
targets = keras.utils.to_categorical(y_train, 10)"""


def body(recipe: Recipe, _full_ink: float) -> Body:
    by_steps = recipe.epochs % 1 > 0 or may_need_more_steps(recipe)
    imports = ["import keras", *["import tensorflow as tf"] * by_steps, "from keras import layers"]
    sizes = [batch_line(recipe), *[steps_line(recipe)] * (by_steps or recipe.schedule != "constant")]
    build = "model = keras.Sequential([\n" + "".join(f"    {layer},\n" for layer in _layers(recipe)) + "])"
    training = [build, _compile(recipe), _fit(recipe, by_steps)]
    if recipe.tries == 1:
        training[0] = f"keras.utils.set_random_seed({recipe.seed})\n{build}"
    else:
        one_run = indent("\n".join(["keras.utils.set_random_seed(seed)", *training, "return model"]), "    ")
        training = [
            f"def train(seed):\n{one_run}",
            "# Much depends on the starting weights, so try several and keep the lowest training loss.\n"
            f"models = [train(seed) for seed in range({recipe.seed}, {recipe.seed + recipe.tries})]\n"
            "model = min(models, key=lambda model: model.evaluate(x_train, targets, verbose=0)[0])",
        ]
    accuracy = "(model.predict(x_test, verbose=0).argmax(axis=1) == y_test).mean()"
    return Body(imports, [ONE_HOT, "\n".join(sizes), *training], accuracy)


def _layers(recipe: Recipe) -> list[str]:
    def activated(layer: str) -> list[str]:
        if not recipe.batch_norm:
            return [f'layers.{layer}, activation="{recipe.activation}")']
        normalise = "layers.BatchNormalization(momentum=0.9)"
        return [f"layers.{layer}, use_bias=False)", normalise, f'layers.Activation("{recipe.activation}")']

    dropout = [f"layers.Dropout({recipe.dropout})"] if recipe.dropout else []
    side = recipe.side
    stack = [f"keras.Input(({side * side},))"]
    if recipe.convolutions:
        stack.append(f"layers.Reshape(({side}, {side}, 1))")
        for step in recipe.convolutions:
            if step is None:
                stack.append("layers.MaxPooling2D()")
                continue
            strides = f", strides={step.stride}" if step.stride > 1 else ""
            stack += activated(f'Conv2D({step.filters}, {step.size}{strides}, padding="same"')
        stack += ["layers.Flatten()", *dropout]
    for units in recipe.hidden_units:
        stack += [*activated(f"Dense({units}"), *dropout]
    return [*stack, "layers.Dense(10)"]


def _compile(recipe: Recipe) -> str:
    lines, rate = [], str(float(recipe.learning_rate))  # Keras refuses a whole number
    if recipe.schedule == "one-cycle":
        lines = [
            "# The learning rate rises for a tenth of the steps, then falls to zero.",
            "rate = keras.optimizers.schedules.CosineDecay(",
            f"    {recipe.learning_rate / 10:g}, 0.9 * steps, warmup_target={rate}, warmup_steps=0.1 * steps",
            ")",
        ]
        rate = "rate"
    optimiser = OPTIMISERS[recipe.optimiser].format(
        rate + (f", weight_decay={recipe.weight_decay}" if recipe.weight_decay else "")
    )
    smoothing = f", label_smoothing={recipe.smoothing}" if recipe.smoothing else ""
    lines += [
        "# The last layer gives logits, and the loss applies the softmax.",
        f"loss = keras.losses.CategoricalCrossentropy(from_logits=True{smoothing})",
        f'model.compile(keras.optimizers.{optimiser}, loss, metrics=["accuracy"])',
    ]
    return "\n".join(lines)


def _fit(recipe: Recipe, by_steps: bool) -> str:
    verbose = 2 if recipe.tries == 1 else 0
    if not by_steps:
        return f"model.fit(x_train, targets, BATCH, epochs={recipe.epochs:.0f}, verbose={verbose})"
    return (
        "pictures = tf.data.Dataset.from_tensor_slices((x_train, targets)).shuffle(len(x_train))\n"
        f"model.fit(pictures.repeat().batch(BATCH), steps_per_epoch=steps, shuffle=False, verbose={verbose})"
    )
