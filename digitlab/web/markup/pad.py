"""The pad's HTML, for Streamlit's pages and the light ones. browser/pad.js brings it to life."""

import json
from html import escape
from typing import Any, Literal

from digitlab.arrays import FULL_INK
from digitlab.ink.limits import MAX_PICTURE_BYTES

type Mode = Literal["draw", "inside", "class", "plain"]
PEN_WIDTH = 12

PROMPT = '<p class="dl-ask" aria-live="polite">Draw a <strong>…</strong></p>'
EDIT_BUTTONS = """
<button type="button" data-action="undo" title="Undo (Z)" aria-keyshortcuts="Z">Undo</button>
<button type="button" data-action="clear" title="Clear (C)" aria-keyshortcuts="C">Clear</button>"""
SOURCE_BUTTONS = """
<button type="button" data-action="example" title="Try an example (E)" aria-label="Try an example"
  aria-keyshortcuts="E">Example</button>
<button type="button" data-action="photo" title="Upload a picture, or take a photo">Photo</button>
<input type="file" accept="image/*,.heic,.heif" aria-label="Picture of a digit" hidden>"""
SEND_BUTTON = '<button type="button" data-action="send" class="dl-primary" title="Send (Enter)">Send</button>'
DOWNLOADS = """
<div class="dl-downloads" hidden>
  <button type="button" data-action="download" value="txt">Download as text</button>
  <button type="button" data-action="download" value="csv">Download as CSV</button>
</div>"""
PAUSED = '<strong class="dl-paused" hidden>Collecting is paused for now.</strong>'
TAKE_BACK = '<button type="button" data-action="takeBack" hidden>Take my last drawing back</button>'
PRIVACY = '<p class="dl-privacy">Only the drawing and its digit are stored: no name and no address.</p>'


def pad_html(mode: Mode, **settings: Any) -> str:
    """`settings` are added to those that every pad's script is given."""
    settings |= {"maxPictureBytes": MAX_PICTURE_BYTES}
    match mode:
        case "draw":
            canvas = _canvas("or a number, like 3.14")
            parts = [
                canvas,
                _tools(SOURCE_BUTTONS),
                _answer(),
                DOWNLOADS,
                _labels(),
                _status(PAUSED, TAKE_BACK),
            ]
        case "inside":
            parts = [_canvas(), _tools(SOURCE_BUTTONS), _status()]
        case "class":
            parts = [PROMPT, _canvas(), _tools(SEND_BUTTON), _status(PAUSED, TAKE_BACK), PRIVACY]
        case "plain":
            parts = [_canvas(), _tools(""), _status()]
    attributes = f'class="dl-pad" data-mode="{mode}" data-settings="{escape(json.dumps(settings))}"'
    return f"<div {attributes}>{''.join(parts)}</div>"


def _canvas(hint: str = "") -> str:
    return f"""
<div class="dl-canvas" data-testid="pad" data-shows="nothing">
  <svg role="application" tabindex="0" aria-label="Drawing pad" aria-describedby="dl-keys"
    stroke-width="{PEN_WIDTH}"><g><image></image><path></path></g><path></path></svg>
  <i class="dl-cursor"></i>
  <p class="dl-keys" id="dl-keys">Arrows move the pen. Space lowers or lifts it.</p>
  <p class="dl-invite">Draw a digit here<small>{hint}</small></p>
  <div class="dl-boxes"></div>
</div>"""


def _tools(buttons: str) -> str:
    return f'<div class="dl-tools">{EDIT_BUTTONS}{buttons}</div>'


def _answer() -> str:
    inputs = "".join(
        f'<figure><canvas width="{side}" height="{side}" data-full-ink="{FULL_INK[side]}" role="img" '
        f'aria-label="The {side} by {side} input"></canvas><figcaption>{side}×{side}</figcaption></figure>'
        for side in (28, 8)
    )
    verdict = (
        '<div class="dl-verdict" aria-live="polite"><strong data-testid="answer"></strong><span></span></div>'
    )
    return f'<div class="dl-answer">{verdict}{inputs}</div>'


def _labels() -> str:
    buttons = "".join(
        f'<button type="button" data-action="label" value="{digit}" '
        f'aria-label="That was a {digit}">{digit}</button>'
        for digit in range(10)
    )
    about = "Adds this drawing to the collection. Nothing is stored otherwise."
    return f'<div class="dl-labels" title="{about}"><span>That was a</span>{buttons}</div>'


def _status(before: str = "", after: str = "") -> str:
    message = f'<span role="status">{before} <span class="dl-message"></span></span>'
    return f'<p class="dl-status">{message} {after}</p>'
