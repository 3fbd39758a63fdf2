"""A group of imported models, such as a class's homework, ranked on the class's own drawings."""

from typing import Any

import streamlit as st

from digitlab.analysis.evaluation import Evaluation
from digitlab.data.views import TEST_SETS, collection_names, data_view
from digitlab.models.catalogue import catalogue, is_shipped
from digitlab.web.server.analyses import evaluate
from digitlab.web.ui import look, scoring, url

ALL_OWN = " "  # no name can be this
FORMATS = dict.fromkeys(("Accuracy", "Test accuracy"), ".2%") | dict.fromkeys(("Correct", "Out of"), ",")


def is_offered() -> bool:
    """Most labs have no models of their own, and so nothing to mark. A link still opens the view."""
    return st.query_params.get("view") == "marks" or not all(map(is_shipped, catalogue().models.values()))


def show() -> None:
    own = [model for model in look.all_models() if not is_shipped(model)]
    if not own:
        look.say("Import a folder or a zip of models on the Train page, and they are ranked here.")
        return
    groups = {
        model.card.group: model.card.group for model in reversed(own) if model.card.group
    }  # newest first
    groups[ALL_OWN] = "All added models"
    collections = collection_names()
    with st.container(horizontal=True):
        group = url.choice("Group", "group", groups, existing=groups)
        newest = max(collections, key=lambda key: int(key.rpartition("-")[2]), default=None)
        view = data_view(url.data_set(list(TEST_SETS.values()), default=newest))
    if not collections:
        look.say("Once the class has sent drawings on the Class page, the marks are for those.")
    evaluations = [evaluate(model, view) for model in own if group in (ALL_OWN, model.card.group)]
    st.html(scoring.title(view))
    scoring.explain(evaluations)
    look.table(_ranked(evaluations), FORMATS, download="marks")


def _ranked(evaluations: list[Evaluation]) -> list[dict[str, Any]]:
    """Equal marks share a rank. A model that learned from every one of the digits has no mark."""
    marks = [each.accuracy for each in evaluations if each.unseen.any()]
    rows: list[dict[str, Any]] = []
    for each in evaluations:
        has_mark = each.unseen.any()
        rows.append(
            {
                "Model": each.model,
                "Rank": 1 + sum(mark > each.accuracy for mark in marks) if has_mark else None,
                "Accuracy": each.accuracy if has_mark else None,
                "Correct": int((each.correct & each.unseen).sum()),
                "Out of": int(each.unseen.sum()),
                "Test accuracy": each.model.card.test_accuracy,
            }
        )
    return sorted(rows, key=lambda row: (row["Rank"] or len(rows) + 1, row["Model"].name.casefold()))
