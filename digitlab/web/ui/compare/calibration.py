"""Whether a model's probabilities come true as often as they claim."""

import streamlit as st

from digitlab.analysis.metrics import calibration_error, reliability
from digitlab.data.views import TEST_SETS, data_view
from digitlab.web.server.analyses import evaluate
from digitlab.web.ui import look, scoring, url

FIRST_SHOWN = 4


def show() -> None:
    from digitlab.web.ui.charts.compare import reliability as chart

    models = [model for model in look.all_models() if model.card.output == "probabilities"]
    with st.container(horizontal=True):
        view = data_view(url.data_set(list(TEST_SETS.values())))
        chosen = url.several_models(models, look.on_board(models)[:FIRST_SHOWN])
    evaluations = [evaluate(model, view) for model in chosen]
    bins = {
        each.model: reliability(each.scores[each.unseen], view.labels[each.unseen]) for each in evaluations
    }
    left, right = st.columns([3, 2], gap="medium")
    with left:
        chart(chosen, [{"model": model.name} | each for model in chosen for each in bins[model]])
    with right:
        look.say(
            "A model that says 80% should be right 80% of the time. "
            "Below the dashed line it is too sure of itself; above, too modest. "
            "Small dots stand for few pictures."
        )
        scoring.explain(evaluations)
        gaps = [
            {"Model": model, "Mean gap": calibration_error(each) if each else None}
            for model, each in bins.items()
        ]
        look.table(gaps, {"Mean gap": ".1%"}, download="calibration")
