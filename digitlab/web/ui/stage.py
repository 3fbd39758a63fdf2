"""The stage: a page with no menu, which fills a projector. `stage=on` in the link says so."""

import streamlit as st

from digitlab.web.markup.browser import browser_text
from digitlab.web.server import access
from digitlab.web.ui.component import module_component
from digitlab.web.ui.wall.invitation import join_link

STYLES = ("stage/stage.css", "stage/pads.css", "stage/training.css", "stage/finale.css")
PAGES = {
    "./": "Draw",
    "inside": "Network",
    "train?view=train": "Training",
    "train?view=learn": "Learn",
    "class?view=wall": "Wall",
}
LINKS = "".join(f'<a href="{path}">{title}</a>' for path, title in PAGES.items())
HTML = f"""
<div class="dl-stage">
  <div class="dl-stage-bar">
    <nav aria-label="Pages of the stage" title="Page Up and Page Down go through these">{LINKS}</nav>
    <button type="button" data-action="pen" aria-keyshortcuts="P" hidden></button>
    <button type="button" data-action="stage" aria-keyshortcuts="S"></button>
  </div>
  <div class="dl-pen-offer" hidden>
    <img alt="QR code of the pen's link">
    <p class="dl-pen-reachable">Scan this to draw here.</p>
    <p class="dl-pen-local">For a phone, start DigitLab with <b>digitlab serve --share</b>.</p>
    <p><a target="_blank">Open it in a new tab</a> ·
      <button type="button" data-action="pen">Cancel (P)</button></p>
  </div>
  <p class="dl-pen-status" role="status"></p>
</div>"""


def is_on() -> bool:
    return st.query_params.get("stage") == "on"


def offer(pen_beside: str | None = None) -> None:
    """Add the stage's key and button to a page. If its pad can be handed over, give the page's path."""
    st.html(f"<style>{browser_text('stage/bar.css', *(STYLES if is_on() else ()))}</style>")
    # With the view in its data, the component hears when another view of the same page has come.
    data: dict[str, object] = {"isOn": is_on(), "view": st.query_params.get("view")}
    if pen_beside is not None and access.is_presenter():
        data["pen"] = {"address": _pen_address(pen_beside)}
    module_component("stage", "stage/stage.js", HTML)(key="dl-stage", data=data)


def _pen_address(path: str) -> str | None:
    app = (st.context.url or "").rstrip("/").removesuffix(f"/{path}")
    return join_link(f"{app}/pen", "pen")
