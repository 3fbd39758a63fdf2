"""Mini-batch gradient descent: the loop that the NumPy, TensorFlow and Keras learners share."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Protocol

import numpy as np

from digitlab.arrays import Array, Random
from digitlab.ink.distort import smudge, wobble
from digitlab.models.network import Network
from digitlab.training.monitor import DivergedError, Fitted, Monitor, Progress
from digitlab.training.recipe import Recipe
from digitlab.training.training_data import TrainingData

CURVE_POINTS = 20
CHECKPOINTS_AT = (0, 0.01, 0.05, 0.25, 1)  # weights change most at the start
PICTURES_AT_ONCE = 8192
MEASURING_BUDGET = 5 * 10**9  # multiply-adds for one point on a curve
FEWEST_MEASURED, MOST_MEASURED = 200, 10_000
DIVERGED = 1.5  # times the first loss


class Learner(Protocol):
    def learn(self, pixels: Array, labels: Array) -> None:
        """Take a step for each batch: pixels (steps, batch, side²), labels (steps, batch)."""

    def network(self) -> Network:
        """A copy of the weights as they are now."""

    def outputs(self, pixels: Array) -> Array: ...


type MakeLearner = Callable[[Recipe, int], Learner]


def descend(make_learner: MakeLearner, recipe: Recipe, monitor: Monitor) -> Fitted:
    """Train once for each seed to try, and keep the lowest training loss."""
    runs = []
    for attempt in range(recipe.tries):

        def report(progress: Progress, attempt: int = attempt) -> None:
            monitor.report(progress._replace(done=(attempt + progress.done) / recipe.tries))

        own = Monitor(monitor.card, monitor.training_data, report)
        runs.append((*_run(make_learner, replace(recipe, seed=recipe.seed + attempt), own), own))
    _, learner, best = min(runs, key=lambda run: run[0])
    monitor.history, monitor.checkpoints = best.history, best.checkpoints
    monitor.notes += best.notes
    if recipe.tries > 1:
        monitor.history.tries = [run[2].history.points for run in runs]
    return Fitted(learner.network(), learner.outputs, monitor.seconds)


def _run(make_learner: MakeLearner, recipe: Recipe, monitor: Monitor) -> tuple[float, Learner]:
    data = monitor.training_data
    recipe = replace(recipe, batch=min(recipe.batch, len(data.rows)))
    steps_an_epoch = len(data.rows) / recipe.batch
    steps = max(1, round(recipe.epochs * steps_an_epoch))
    if steps < recipe.min_steps:
        steps = recipe.min_steps
        epochs = steps / steps_an_epoch
        monitor.notes.append(
            f"With so few pictures it ran for {epochs:,.0f} epochs, to take {steps:,} steps."
        )
    elif recipe.epochs < 1:
        monitor.notes.append(f"In less than an epoch it saw only {steps * recipe.batch:,} pictures.")
    learner = make_learner(recipe, steps)
    random = np.random.default_rng(recipe.seed)
    batches = _shuffled_batches(data.rows, recipe.batch, random)

    # Measuring must cost little beside learning, so a costly network is measured on fewer pictures.
    affordable = (
        MEASURING_BUDGET // learner.network().multiply_adds(recipe.side) if recipe.kind != "cnn" else 0
    )
    most = int(np.clip(max(affordable, steps * recipe.batch // 1000), FEWEST_MEASURED, MOST_MEASURED))
    kept = {math.ceil(steps * share) for share in CHECKPOINTS_AT}
    stops = kept | {math.ceil(steps * n / CURVE_POINTS) for n in range(CURVE_POINTS)}
    step, losses = 0, []
    for stop in sorted(stops):
        while step < stop:
            count = min(stop - step, max(1, PICTURES_AT_ONCE // recipe.batch))
            rows = np.stack([next(batches) for _ in range(count)])  # (count, batch)
            learner.learn(_pixels(data, rows, recipe.wobble, random), data.train.labels[rows])
            step += count
            monitor.report(Progress(step / steps, monitor.history, None))
        loss = monitor.measure(
            learner.network(), step / steps_an_epoch, step / steps,
            keep=step in kept, step=step, seconds=monitor.seconds, most=most,
        )  # fmt: skip
        losses.append(loss)
    if losses[-1] > DIVERGED * max(losses[0], math.log(10)):  # worse than it began, and than guessing
        raise DivergedError
    return losses[-1], learner


def _shuffled_batches(rows: Array, batch: int, random: Random) -> Iterator[Array]:
    waiting = rows[:0]
    while True:
        if len(waiting) < batch:
            waiting = np.concatenate((waiting, random.permutation(rows)))
        yield waiting[:batch]
        waiting = waiting[batch:]


def _pixels(data: TrainingData, rows: Array, strength: float, random: Random) -> Array:
    images = data.train.images[rows.ravel()]
    if strength:
        # Some pictures stay crisp, since the model will be asked about crisp ones. Those made by
        # the pad's pen all do: they vary enough, and so teach how ink from the pad looks.
        bent = (random.random(len(images)) < 0.8) & (rows.ravel() < data.originals)
        images = images.astype(np.float32)
        if bent.any():
            images[bent] = smudge(wobble(images[bent], random, strength), random, strength)
    return data.scaling(images).reshape(*rows.shape, -1)
