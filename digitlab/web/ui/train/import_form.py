"""The form that starts an import."""

from typing import Any

import streamlit as st

from digitlab.importing import remedies
from digitlab.importing.options import HIDDEN_ACTIVATIONS, SCALINGS, Options
from digitlab.models.catalogue import catalogue
from digitlab.training.jobs.job import ImportJob
from digitlab.web.ui import look
from digitlab.web.ui.train import controls

WORK_IT_OUT = "work it out"
OTHER = "other"
FILES_LABEL = (
    "ONNX, Keras (.keras or .h5), an .npz of W1, b1 … Wn, bn, or a DigitLab export. "
    "Several, or a zip of them, become a group."
)
BLANKS = {"import-name": "", "import-group": None, "import-scaling": None, "import-activation": None}
KEPT: dict[str, Any] = {"persist_state": "session"}  # over a look at another view


def import_form() -> None:
    _clear_if_done()
    top = st.container()
    whole_folder = st.toggle("Choose a whole folder")
    with top:
        files = controls.held_files(FILES_LABEL, "import-files", whole_folder)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = controls.name_input(
            "import-name", help="Of the model, or of the group if there are several", **KEPT
        )
        group = _group_to_join()
        clicked = st.button("Import", type="primary", disabled=not files, width=110)
    messages = st.container()
    with st.expander("Set the scaling of its pixels, or an .npz's activation"):
        settings = _settings()
    if clicked and files:
        with messages, look.errors_shown():
            options = Options(**settings)
            job = ImportJob(controls.store_uploads(files), name, options, group)
            queued = controls.submit(job, (name, options, group), files)
            st.session_state["last-import"] = (
                queued,
                files,
                {key: st.session_state.get(key) for key in BLANKS},
            )
    look.say("A PyTorch or scikit-learn model comes in from its notebook, since DigitLab opens no pickle:")
    st.code(remedies.IN_PYTHON, wrap_lines=True)


def _clear_if_done() -> None:
    """The next files may be another class's. After a failure the form stays, for another try."""
    job, files, used = st.session_state.get("last-import", (None, [], {}))
    if job is None or job.active or not job.saved:
        return
    del st.session_state["last-import"]
    controls.drop_files("import-files", files)
    for key, blank in BLANKS.items():
        if st.session_state.get(key) == used[key]:  # one that has changed since is meant for the next files
            st.session_state[key] = blank


def _group_to_join() -> str | None:
    """For homework that comes in late."""
    groups = sorted({model.card.group for model in catalogue().models.values() if model.card.group})
    if not groups:
        return None
    return st.selectbox(
        "Add to a group", groups, None, key="import-group", placeholder="optional", width=200, **KEPT
    )


def _settings() -> dict[str, Any]:
    labels = SCALINGS | {OTHER: "lowered and divided by numbers of my own"}
    scaling = st.selectbox(
        "Its pixels are",
        labels,
        None,
        labels.__getitem__,
        key="import-scaling",
        placeholder=WORK_IT_OUT,
        **KEPT,
    )
    settings: dict[str, Any] = {"scaling": scaling}
    if scaling == OTHER:
        with st.container(horizontal=True):
            offset = st.number_input(
                "Lowered by", value=0.0, format="%g", key="import-offset", width=140, **KEPT
            )
            divisor = st.number_input(
                "Divided by", value=255.0, format="%g", key="import-divisor", width=140, **KEPT
            )
        settings = {"offset": offset, "divisor": divisor}
    activation = st.selectbox(
        "Activation of an .npz",
        HIDDEN_ACTIVATIONS,
        None,
        key="import-activation",
        placeholder=WORK_IT_OUT,
        **KEPT,
    )
    return settings | {"activation": activation}
