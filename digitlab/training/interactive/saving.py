"""A run's network as a model like any other."""

from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

import msgspec

from digitlab.arrays import Array
from digitlab.data.shipped import NAMES
from digitlab.models.history import History, Point
from digitlab.models.model import Model
from digitlab.models.publish import publish
from digitlab.training.interactive.run import Run


def snapshot(run: Run) -> Callable[[Path, str], Model]:
    """A function that stores the network as it is now, in a folder and under a name. The run may go on."""
    run.measure()
    network, side = run.network.copy(), run.design.side
    checkpoints = [run.untrained, network] if run.steps else [network]
    history = History("step", points=_points(run), snapshots=sorted({0, run.steps}))
    about = f"Trained in Learn for {run.steps:,} steps, {run.steps_by_hand:,} of them by hand."
    card = msgspec.structs.replace(run.model.card, about=about, libraries={"numpy": version("numpy")})
    if run.steps > run.steps_by_hand:
        card = msgspec.structs.replace(card, data={"name": NAMES[side], "pictures": len(run.training_data)})

    def outputs(rows: Array) -> Array:
        return network(rows.reshape(-1, side, side))

    def store(destination: Path, name: str) -> Model:
        model = Model(destination.name, msgspec.structs.replace(card, name=name), network)
        return publish(model, outputs, destination, history, checkpoints)

    return store


def _points(run: Run) -> list[Point]:
    return [
        Point(
            split=split, progress=step, step=step, seconds=None,
            loss=score.loss, accuracy=score.accuracy, examples=score.pictures,
        )
        for step, training, test in run.curve.points
        for split, score in (("training", training), ("test", test))
    ]  # fmt: skip
