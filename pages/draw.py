import streamlit as st

from digitlab.models.catalogue import catalogue
from digitlab.web.ui import stage
from digitlab.web.ui.look import plain
from digitlab.web.ui.pad import board, pad

stage.offer(pen_beside="")
found = catalogue()
left, right = st.columns([5, 7], gap="medium")
with left:
    pad("draw")
with right:
    board(found)
    for problem in found.problems:
        st.warning(plain(problem))
