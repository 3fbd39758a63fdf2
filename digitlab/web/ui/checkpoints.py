"""A slider through a model's training."""

from typing import NamedTuple

from digitlab.models import store
from digitlab.models.model import Model
from digitlab.models.names import slug
from digitlab.web.ui import url

COUNTED_UNITS = ("solver iteration", "tree", "training picture")


class Checkpoint(NamedTuple):
    model: Model
    name: str  # empty for the finished model

    @property
    def file_stem(self) -> str:
        return f"{self.model.id}-{slug(self.name)}" if self.name else self.model.id


def checkpoint_name(model: Model, progress: float) -> str:
    unit = store.history(model).unit
    if not progress:
        return "before training"
    if unit in COUNTED_UNITS:
        return f"{progress:,.0f} {unit}{'s' * (progress != 1)}"
    return f"{unit} {progress:,.0f}" if progress >= 100 else f"{unit} {progress:.3g}"


def chosen_checkpoint(model: Model) -> Checkpoint:
    names = dict(enumerate(checkpoint_name(model, progress) for progress in store.checkpoints(model)))
    return _at(model, url.slider("Through training", "moment", names, len(names) - 1, within=("model",)))


def at_share_of_training(model: Model, percent: int) -> Checkpoint:
    """For one slider over several models, each of which has its own checkpoints."""
    return _at(model, round(percent / 100 * (len(store.checkpoints(model)) - 1)))


def _at(model: Model, index: int) -> Checkpoint:
    stages = list(store.checkpoints(model).items())
    progress, stage = stages[index]
    return Checkpoint(stage, checkpoint_name(model, progress) if index < len(stages) - 1 else "")
