"""Streamlit's files, the canvas's and ours, compressed and cacheable. Streamlit sends its own as they are."""

import importlib.util
import re
from functools import cache
from pathlib import Path
from urllib.parse import quote

import streamlit
from starlette.datastructures import URL
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from digitlab.web.markup.browser import BROWSER, PAD_STYLES, browser_text, browser_url, module_urls, version
from digitlab.web.server import sign_in
from digitlab.web.server.assets import Asset
from digitlab.web.server.services import services

STREAMLIT = Path(streamlit.__file__).with_name("static")
CANVAS_PREFIX = "_stcore/bidi-components/streamlit-drawable-canvas.streamlit_drawable_canvas/"
PAGE_STYLES = (*PAD_STYLES, "board.css", "streamlit-pad.css", "page.css", "plots.css", "train.css")
PAGES_WITH_A_PAD = (None, "inside")  # the first is Draw, which has no name in its address
OUR_FILE = re.compile(r"browser/(?P<version>[^/]+)/(?P<name>.+)")


class StaticFiles:
    """Middleware, since Streamlit allows no route under its own prefixes."""

    def __init__(self, app: ASGIApp, base: str) -> None:
        self.app, self.base = app, base

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_fetch = scope["type"] == "http" and scope["method"] in ("GET", "HEAD")
        path, immutable = _find(scope["path"].removeprefix(f"{self.base}/")) if is_fetch else (None, False)
        if path is None:
            await self.app(scope, receive, send)
            return
        asset = await services().assets.load(path)
        response = await asset.response(Request(scope), immutable)
        await response(scope, receive, send)


async def streamlit_page(request: Request) -> Response:
    """For any name in the top folder: Streamlit itself says when there is no such page."""
    response = await _page(request.path_params.get("page") in PAGES_WITH_A_PAD).response(
        request, immutable=False
    )
    sign_in.replace_old_cookie(request, response)
    return response


async def without_slash(request: Request) -> Response:
    """/join/ leads to /join. Streamlit's own redirect starts at the root, and so loses a proxy's prefix."""
    page = URL(f"../{quote(request.path_params['page'])}")
    return RedirectResponse(page.replace(query=request.url.query))


def warm_up() -> None:
    """Start on the script that every first visit waits for."""
    for name in re.findall(r'src="\./(static/[^"]+)"', _streamlit_html()):
        services().assets.load(STREAMLIT / name)


def _find(address: str) -> tuple[Path | None, bool]:
    """The file at an address, and whether that address will always give the same content."""
    if address in ("favicon.png", "manifest.json"):
        return STREAMLIT / address, False
    if address.startswith("static/"):
        return _files_in(STREAMLIT).get(address), True
    if address.startswith(CANVAS_PREFIX):  # only its script has a hash in its name
        return _files_in(_canvas_folder()).get(address.removeprefix(CANVAS_PREFIX)), address.endswith(".js")
    if ours := OUR_FILE.fullmatch(address):  # a tab left open across an upgrade asks for an older version
        return _files_in(BROWSER).get(ours["name"]), ours["version"] == version()
    return None, False


@cache
def _files_in(folder: Path) -> dict[str, Path]:
    """Addresses are looked up here and never made into paths, so none can lead out of the folder."""
    return {path.relative_to(folder).as_posix(): path for path in folder.rglob("*.*") if path.is_file()}


@cache
def _canvas_folder() -> Path:
    package = importlib.util.find_spec("streamlit_drawable_canvas")  # importing it needs a running app
    return Path(str(package and package.origin)).with_name("frontend") / "build"


def _streamlit_html() -> str:
    return (STREAMLIT / "index.html").read_text("utf-8")


@cache
def _page(has_pad: bool) -> Asset:
    """Streamlit's one HTML page, with our title and styles, and our scripts ahead of its own."""
    ours = f"<title>DigitLab</title><script>{browser_text('older-browsers.js')}</script>"
    ours += f'<script type="module" src="{browser_url("menu.js")}"></script>'
    html = _streamlit_html().replace("<title>Streamlit</title>", ours)
    if has_pad:
        html = html.replace("</head>", f"{_pad_preloads()}</head>")
    # In the body, to follow the styles that Streamlit adds to the head. Here the browser caches them.
    html = html.replace("<body>", f"<body><style>{browser_text(*PAGE_STYLES)}</style>")
    return Asset.of(html.encode(), ".html")


def _pad_preloads() -> str:
    """Otherwise the browser would hear of these scripts only once the page has run."""
    canvas = [CANVAS_PREFIX + name for name in _files_in(_canvas_folder()) if name.endswith(".js")]
    urls = dict.fromkeys([*canvas, *module_urls("streamlit-pad.js"), *module_urls("streamlit-board.js")])
    return "".join(f'<link rel="modulepreload" fetchpriority="low" href="{url}">' for url in urls)
