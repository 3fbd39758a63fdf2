from collections.abc import Callable

import streamlit as st

from digitlab.web.server import access
from digitlab.web.server.services import services
from digitlab.web.ui import look, stage, url
from digitlab.web.ui.train import form, form_link, import_form, learn, manage, progress

stage.offer()
look.heading("Train", "Watch a model learn, and change anything.")


def beside_jobs(controls: Callable[[], None]) -> None:
    left, right = st.columns([1, 1], gap="large")
    with left, st.container(key="dl-off-stage"):
        controls()
    with right:
        progress.jobs(is_presenter=True)


if access.is_presenter():
    if st.session_state["page_is_new"]:
        services().jobs.warm_up()
    url.view(
        {
            "train": ("Train a model", lambda: beside_jobs(form.recipe_form)),
            "learn": ("Learn step by step", learn.show),
            "import": ("Import", lambda: beside_jobs(import_form.import_form)),
            "models": ("Manage models", manage.models),
        }
    )
    if st.query_params.get("view") in ("learn", "import", "models"):
        form_link.keep()
else:
    if st.query_params.get("view") in ("import", "models"):
        st.query_params["view"] = "train"
    url.view(
        {
            "learn": ("Your own network", learn.show),
            "train": ("The presenter's", lambda: progress.jobs(is_presenter=False)),
        }
    )
    look.locked("Only the presenter can add models to the board, or manage them.")
