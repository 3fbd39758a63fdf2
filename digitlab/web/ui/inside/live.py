"""The live picture of one network, or of two on the same ink. The pad drives it without a rerun."""

import streamlit as st

from digitlab.models import store
from digitlab.models.model import Model
from digitlab.web.markup.browser import browser_text
from digitlab.web.markup.network_panel import ROOT, panel_html
from digitlab.web.ui import url
from digitlab.web.ui.checkpoints import checkpoint_name
from digitlab.web.ui.component import module_component

STYLES = ("network/picture.css", "network/panel.css", "network/card.css", "network/page.css")


def show(models: list[Model]) -> None:
    url.keep_within(("moment", "layer", "unit"), ("model",))
    st.html(f"<style>{browser_text(*STYLES)}</style>")
    panels = [panel_html(model, _moments(model)) for model in models]
    module_component("network", "network/page.js", ROOT)(key="network", data=panels)


def _moments(model: Model) -> list[str]:
    earlier = store.history(model).snapshots[:-1]
    return [*(checkpoint_name(model, progress) for progress in earlier), "finished"]
