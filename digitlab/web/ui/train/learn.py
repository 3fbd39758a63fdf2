"""Learn: a small network of the visitor's own. It runs over its own socket, so Streamlit only mounts it."""

import streamlit as st

from digitlab.web.markup.browser import browser_text
from digitlab.web.markup.learn.page import DESIGN, SETTINGS, learn_html
from digitlab.web.server import access
from digitlab.web.ui import url
from digitlab.web.ui.component import module_component

STYLES = ("network/picture.css", "learn/learn.css", "learn/charts.css")


def show() -> None:
    url.keep_within([*DESIGN, *SETTINGS], ())  # the training form has parameters of the same names
    is_presenter = access.is_presenter()
    st.html(f"<style>{browser_text(*STYLES)}</style>")
    name = "learn_presenter" if is_presenter else "learn"
    module_component(name, "learn/learn.js", learn_html(is_presenter))(key="learn")
