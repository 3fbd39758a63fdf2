import streamlit as st

from digitlab.web.server import access
from digitlab.web.ui import look, stage, url
from digitlab.web.ui.pad import pad
from digitlab.web.ui.wall import page as wall

presenter = access.is_presenter()
views = {"draw": "Draw for the class", "wall": "The wall"}
with st.container(horizontal=True, vertical_alignment="center", key="dl-off-stage"):
    title = st.container(width="content")
    view = url.buttons("View", "view", views, "wall" if presenter else "draw", show_label=False)

if view == "wall" or stage.is_on():
    stage.offer()
if view == "draw" and not stage.is_on():
    pad("class")
else:
    with title:
        look.heading("Class", "The room is the test set. Does each model do as well here as it claims?")
    wall.show(presenter)
