"""/join and /pad: plain pages without Streamlit, which an old phone opens in a moment."""

import contextlib
import gzip
from urllib.parse import quote

import streamlit as st
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from digitlab.errors import InputError
from digitlab.models.catalogue import catalogue
from digitlab.web.markup.board import board_html, rows_html
from digitlab.web.markup.browser import PAD_STYLES, browser_text, module_urls
from digitlab.web.markup.pad import pad_html
from digitlab.web.server.json_routes import check_rate
from digitlab.web.server.services import services

LINKS = {"pad": "Try the models", "join": "Draw for the class", "./": "Full lab"}


def routes(base: str) -> list[Route]:
    return [
        Route(f"{base}/join", join),
        Route(f"{base}/pad", pad),
    ]


def join(request: Request) -> Response:
    prompt = None
    with contextlib.suppress(InputError):  # the page will ask for itself, and show the error
        check_rate(request, "drawing")
        prompt = services().classroom.prompt()
    body = _header("join") + f"<main>{pad_html('class', prompt=prompt)}</main>"
    return light_page(request, LINKS["join"], body, "join-page.js")


def pad(request: Request) -> Response:
    board = board_html(rows_html(catalogue()))
    body = _header("pad") + f'<main class="dl-columns">{pad_html("draw")}{board}</main>'
    return light_page(request, LINKS["pad"], body, "pad-page.js", "board.css")


def light_page(request: Request, title: str, body: str, module: str, *style_sheets: str) -> Response:
    """A page with its styles inside it, so that only its modules cost further requests."""
    html = _document(title, body, module, browser_text(*PAD_STYLES, "light-page.css", *style_sheets))
    headers = {"cache-control": "no-store", "vary": "accept-encoding"}
    if "gzip" not in request.headers.get("accept-encoding", ""):
        return HTMLResponse(html, headers=headers)
    return HTMLResponse(gzip.compress(html.encode()), headers=headers | {"content-encoding": "gzip"})


def links_from(here: str) -> str:
    links = "".join(f'<a href="{path}">{title}</a>' for path, title in LINKS.items() if path != here)
    return f"<nav>{links}</nav>"


def _header(here: str) -> str:
    return f"<header><h1>{browser_text('icon.svg')}DigitLab</h1>{links_from(here)}</header>"


def _document(title: str, body: str, module: str, styles: str) -> str:
    # Safari has `modulepreload` only from 17, but any browser fetches script elements side by side.
    scripts = "".join(f'<script type="module" src="{url}"></script>' for url in module_urls(module))
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} · DigitLab</title>
<link rel="icon" href="data:image/svg+xml,{quote(browser_text("icon.svg"))}">
{scripts}
<style>{_theme("light")} @media (prefers-color-scheme: dark) {{ {_theme("dark")} }}
{styles}</style>
{body}
</html>"""


def _theme(name: str) -> str:
    """The colours that .streamlit/config.toml gives the other pages."""
    background, text, link = (
        st.get_option(f"theme.{name}.{part}Color") for part in ("background", "text", "primary")
    )
    variables = f"--dl-background: {background}; --dl-link: {link};"
    return f":root {{ color-scheme: {name}; background: {background}; color: {text}; {variables} }}"
