"""From a recipe to a stored model."""

from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

import msgspec
import numpy as np
from threadpoolctl import threadpool_limits

from digitlab.arrays import Array
from digitlab.data import collections
from digitlab.data.dataset import are_new, picture_hashes
from digitlab.data.readers.files import COLLECTION, load_dataset
from digitlab.data.shipped import shipped
from digitlab.errors import InputError
from digitlab.models import store
from digitlab.models.catalogue import load_model
from digitlab.models.model import Card, DataCard, Model, accuracy
from digitlab.models.publish import publish
from digitlab.training.algorithms import TENSORFLOW_FRAMEWORKS, Algorithm
from digitlab.training.feasible import check_feasible
from digitlab.training.monitor import Fitted, Monitor, Progress
from digitlab.training.presets import Preset
from digitlab.training.recipe import Recipe
from digitlab.training.training_data import prepare

MOST_SCORED, MOST_SCORED_IF_SLOW = 60_000, 2000  # of the training pictures
LARGE_BATCH = 512


def train(
    preset: Preset,
    destination: Path,
    report: Callable[[Progress], None] = lambda _: None,
    order: int | None = None,
) -> Model:
    recipe = preset.recipe
    check_feasible(recipe)
    base = load_model(recipe.base) if recipe.base else None
    if base:
        recipe = replace(recipe, side=base.side)
    data_name = _name_to_store(recipe.data)
    notes: list[str] = []
    own = load_dataset(recipe.data, recipe.side, note=notes.append) if recipe.data else None
    if own is not None:
        check_feasible(recipe, len(own))
        if missing := sorted(set(range(10)) - set(own.labels.tolist())):
            notes.append(f"The data has no pictures of {', '.join(map(str, missing))}.")
    learned = store.results(base).learned if base else np.empty(0, np.uint64)
    training_data = prepare(recipe, own, base.card.scaling if base else None, learned)
    if own is not None:
        learned = np.union1d(learned, picture_hashes(training_data.train.images[: training_data.originals]))
    notes += _test_overlap(recipe.side, learned)
    framework, output = recipe.algorithm.framework, recipe.algorithm.output
    card = Card(
        preset.name, recipe.side, training_data.scaling, output, framework,
        about=preset.about, order=order, reference=preset.reference,
    )  # fmt: skip

    trainer = _trainer(recipe.algorithm)
    monitor = Monitor(card, training_data, report)
    # NumPy's threads spin for a while after each use, on the cores that TensorFlow needs.
    with threadpool_limits(1 if framework in TENSORFLOW_FRAMEWORKS else None, "blas"):
        fitted = trainer(recipe, monitor)

    model = Model(destination.name, card, fitted.estimator)
    is_slow = fitted.estimator.batch_size < LARGE_BATCH
    seen = training_data.train.subsample(MOST_SCORED_IF_SLOW if is_slow else MOST_SCORED)
    data: DataCard = {
        "name": training_data.name,
        "pictures": len(training_data.train),
        "sha256": training_data.train.checksum(),
    }
    if own is not None:
        held_out = training_data.held_out
        data["held_out"] = len(held_out)
        if base:
            data["before"] = accuracy(base.outputs(held_out.images), held_out.labels)
        data["after"] = accuracy(model.outputs(held_out.images), held_out.labels)
    notes += monitor.notes
    if notes:
        data["notes"] = notes
    card = msgspec.structs.replace(
        card,
        recipe=replace(recipe, data=data_name).values(),
        data=data,
        libraries={name: version(name) for name in sorted({"numpy", framework})},
        train_seconds=fitted.seconds,
        train_accuracy=accuracy(model.outputs(seen.images), seen.labels),
    )
    return publish(
        replace(model, card=card),
        fitted.framework_outputs,
        destination,
        monitor.history,
        monitor.checkpoints,
        learned,
    )


def _test_overlap(side: int, learned: Array) -> list[str]:
    is_new = are_new(shipped(side, "test").images, learned)
    if not is_new.any():
        raise InputError("it would have learned every digit of the test set, leaving none to score it on")
    if is_new.all():
        return []
    return [
        f"It learned from {np.count_nonzero(~is_new):,} of the test set's digits, and is scored on the rest."
    ]


def _name_to_store(data: str) -> str:
    """A collection's own spelling, or a file's name, since an export should not carry the user's folders."""
    if data.startswith(COLLECTION):
        return COLLECTION + collections.named(data.removeprefix(COLLECTION)).name
    return Path(data).name


def _trainer(algorithm: Algorithm) -> Callable[[Recipe, Monitor], Fitted]:
    module, function = algorithm.trainer.split(":")
    return getattr(import_module(f"digitlab.training.trainers.{module}"), function)
