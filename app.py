"""DigitLab. Start it with `digitlab`, or with `streamlit run app.py`."""

import streamlit as st

from digitlab.web.server import startup
from digitlab.web.server.services import services
from digitlab.web.ui import look, url

# In the order of the story: try it, see how it works, see how it learns, judge it. page.css marks the groups.
PAGES = ("Draw", "Inside", "Weights", "Data", "Train", "Curves", "Compare", "Confusion", "Class")


def main() -> None:
    pages = [st.Page(f"pages/{title.lower()}.py", title=title, default=title == PAGES[0]) for title in PAGES]
    url.arrive()
    with services().priority.turn():
        look.show_page(st.navigation(pages, position="top"))


app = st.App(main, routes=startup.routes(), middleware=startup.middleware(), lifespan=startup.lifespan)
