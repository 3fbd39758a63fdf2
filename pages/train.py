import streamlit as st

from digitlab.web.server import access
from digitlab.web.server.services import services
from digitlab.web.ui import look, url
from digitlab.web.ui.train import form, manage, progress

look.heading("Train", "Pick a recipe, change anything, and watch it learn. It then answers on every page.")


def beside_jobs(controls: form.Controls) -> None:
    left, right = st.columns([1, 1], gap="large")
    with left:
        controls()
    with right:
        progress.jobs(may_stop=True)


if access.is_presenter():
    if st.session_state["page_is_new"]:
        services().jobs.warm_up()
    url.view(
        {
            "train": ("Train a model", lambda: beside_jobs(form.recipe_form)),
            "import": ("Import", lambda: beside_jobs(form.import_form)),
            "models": ("Manage models", manage.models),
        }
    )
else:
    look.locked("Only the presenter can train, import or manage models.")
    progress.jobs(may_stop=False)
