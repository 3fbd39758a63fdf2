"""Hide, rename, export and delete models."""

import streamlit as st

from digitlab.importing.importer import export_model
from digitlab.models import catalogue, manage
from digitlab.models.model import Model
from digitlab.models.names import MAX_NAME
from digitlab.web.ui import look, url


def models() -> None:
    everything = look.all_models()
    hidden = catalogue.catalogue().hidden
    left, right = st.columns(2, gap="large")
    with left:
        model = url.model(everything, default=everything[-1])
        look.say(model.card.about)
        key = f"shown-{model.id}"
        st.toggle(
            "Show it on the board",
            model.id not in hidden,
            key,
            on_change=lambda: manage.set_hidden([model.id], not st.session_state[key]),
        )
        with (
            st.form(f"rename-{model.id}", border=False),
            st.container(horizontal=True, vertical_alignment="bottom"),
        ):
            name = st.text_input("Name", model.name, MAX_NAME, width=230)
            if st.form_submit_button("Rename"):
                with look.errors_shown():
                    manage.rename(model.id, name)
                    st.rerun()
        with st.container(horizontal=True):
            look.download_button("Export", lambda: export_model(model), f"{model.id}.digitlab")
            if not catalogue.is_shipped(model) and st.button("Delete…"):
                _confirm_delete(model)
    with right:
        rows = [
            {
                "Model": each,
                "Test accuracy": each.card.test_accuracy,
                "On the board": "no" if each.id in hidden else "yes",
            }
            for each in everything
        ]
        look.table(rows, {"Test accuracy": ".2%"})


@st.dialog("Delete this model?")
def _confirm_delete(model: Model) -> None:
    look.say(f"“{model.name}” will be gone for good.")
    if st.button("Delete it", type="primary"):
        manage.delete(model.id)
        st.rerun()
