"""From a recipe to a stored model."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from pathlib import Path

from threadpoolctl import threadpool_limits

from digitlab.data.files import load_dataset
from digitlab.models.catalogue import load_model
from digitlab.models.model import Card, Model, Output
from digitlab.models.network import Network
from digitlab.training.cookbook import Entry
from digitlab.training.descent import descend
from digitlab.training.feasible import check_feasible
from digitlab.training.lesson import prepare
from digitlab.training.monitor import Fitted, Monitor, Progress, accuracy
from digitlab.training.publish import publish
from digitlab.training.recipe import KERAS, Recipe
from digitlab.training.with_numpy import NumpyLearner

OUTPUTS: dict[str, Output] = {"linear": "scores", "forest-regressor": "value"}
FRAMEWORKS = dict.fromkeys(KERAS, "keras") | {"softmax-tf": "tensorflow", "mlp-numpy": "numpy"}


def train(
    entry: Entry,
    destination: Path,
    report: Callable[[Progress], None] = lambda _: None,
    order: int | None = None,
) -> Model:
    recipe = entry.recipe
    check_feasible(recipe)
    base = load_model(recipe.base) if recipe.base else None
    if base:
        recipe = replace(recipe, side=base.side)
    own = load_dataset(recipe.data, recipe.side) if recipe.data else None
    lesson = prepare(recipe, own, base.card.divisor if base else None)
    framework = FRAMEWORKS.get(recipe.kind, "scikit-learn")
    card = Card(
        entry.name, recipe.side, lesson.divisor, OUTPUTS.get(recipe.kind, "probabilities"), framework,
        entry.about, order, entry.reference,
    )  # fmt: skip

    trainer = _trainer(recipe, framework, base)
    monitor = Monitor(card, lesson, report)
    # NumPy's threads spin for a while after each use, on the cores that TensorFlow needs.
    with threadpool_limits(1 if framework in ("keras", "tensorflow") else None, "blas"):
        fitted = trainer(recipe, monitor)

    model = Model(destination.name, card, fitted.core)
    costly = isinstance(fitted.core, Network) and fitted.core.is_convolutional
    seen = lesson.train.spread(2000 if costly else 60_000)
    data = {"name": lesson.name, "pictures": len(lesson.train), "sha256": lesson.train.checksum()}
    if own is not None:
        held_out = lesson.held_out
        scores = {
            moment: accuracy(judged.outputs(held_out.images), held_out.labels)
            for moment, judged in (("before", base), ("after", model))
            if judged
        }
        data |= {"held_out": len(held_out), **scores}
    card = replace(
        card,
        # The file's name is enough: an exported model should not carry the user's folders.
        recipe=replace(recipe, data=Path(recipe.data).name).values(),
        data=data,
        libraries={name: version(name) for name in sorted({"numpy", framework})},
        train_seconds=fitted.seconds,
        train_accuracy=accuracy(model.outputs(seen.images), seen.labels),
    )
    return publish(
        replace(model, card=card), fitted.framework_outputs, destination, monitor.history, monitor.snapshots
    )


def _trainer(recipe: Recipe, framework: str, base: Model | None) -> Callable[[Recipe, Monitor], Fitted]:
    # Each framework takes seconds to import, so only the one that is needed is.
    if framework == "numpy":
        return partial(descend, NumpyLearner)
    if framework == "scikit-learn":
        from digitlab.training.with_sklearn import TRAINERS

        return TRAINERS[recipe.kind]
    from digitlab.training.with_tensorflow import KerasLearner, SoftmaxLearner

    if framework == "tensorflow":
        return partial(descend, SoftmaxLearner)
    start = base.core if base and isinstance(base.core, Network) else None
    return partial(descend, partial(KerasLearner, base=start))
