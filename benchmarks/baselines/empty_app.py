"""The least that a Streamlit page can be: a line of text, and one widget to rerun it."""

import streamlit as st


def first() -> None:
    st.html('<p class="dl-heading">First</p>')


def second() -> None:
    st.html(f'<p class="dl-heading">{st.segmented_control("View", ["One", "Two"])}</p>')


st.navigation([st.Page(first, title="First"), st.Page(second, title="Second")], position="top").run()
