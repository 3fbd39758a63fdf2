"""A slider through a model's training."""

from digitlab.models import store
from digitlab.models.model import Model
from digitlab.web.ui import url


def moment_name(model: Model, progress: float) -> str:
    unit = store.history(model).unit
    if not progress:
        return "before training"
    if unit in ("epoch", "C"):
        return f"{unit} {progress:.3g}"
    return f"{progress:,.0f} {unit}{'s' * (progress != 1)}"


def at_chosen_moment(model: Model) -> Model:
    stages = store.checkpoints(model)
    names = {n: moment_name(model, progress) for n, progress in enumerate(stages)}
    return list(stages.values())[url.slider("Through training", "moment", names, len(stages) - 1)]


def at_share_of_training(model: Model, percent: int) -> tuple[Model, str]:
    """For one slider over several models, each of which has its own snapshots."""
    stages = list(store.checkpoints(model).items())
    progress, stage = stages[round(percent / 100 * (len(stages) - 1))]
    return stage, moment_name(model, progress) if percent < 100 and len(stages) > 1 else ""
