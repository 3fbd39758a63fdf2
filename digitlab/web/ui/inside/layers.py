"""Step 3: how one model comes to its answer, as its family shows that."""

from digitlab.models.model import Model
from digitlab.web.ui import url
from digitlab.web.ui.families import view_of
from digitlab.web.ui.inside.subject import Subject


def show(subject: Subject, models: list[Model]) -> None:
    views = {model: view for model in models if (view := view_of(model.family, "inside"))}
    model = url.model(list(views))
    views[model](subject, model)
