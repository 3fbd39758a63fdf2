"""Step 3: how a model comes to its answer. A network is shown live, and any other by its family's view."""

import streamlit as st

from digitlab.models.model import Model
from digitlab.models.network import LINEAR, NETWORKS
from digitlab.web.ui import url
from digitlab.web.ui.families import view_of
from digitlab.web.ui.inside.subject import Subject


def is_live(model: Model) -> bool:
    return model.family in (NETWORKS, LINEAR)


def choose(models: list[Model]) -> list[Model]:
    """One model, and perhaps a second network to stand beside the first."""
    with st.container(key="dl-models", horizontal=True, gap="xsmall"):
        model = url.model([model for model in models if is_live(model) or view_of(model.family, "inside")])
        if not is_live(model):
            return [model]
        other = url.optional_model([model for model in models if is_live(model)], "Beside it", "beside")
    return [model, other] if other else [model]


def show(subject: Subject, models: list[Model]) -> None:
    (model,) = models
    if view := view_of(model.family, "inside"):
        view(subject, model)
