"""Starting the app: its routes, its reader, and the links that the terminal shows."""

import gc
import importlib
import inspect
import os
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import cv2
import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket
from streamlit.web.cli import main as streamlit_command
from threadpoolctl import threadpool_limits

from digitlab.models.catalogue import catalogue
from digitlab.places import ROOT, cannot_write
from digitlab.web.server import (
    access,
    contributions,
    embedding,
    light_pages,
    network_routes,
    pad_routes,
    pen_routes,
    sign_in,
    static,
)
from digitlab.web.server import routes as api
from digitlab.web.server.guard import Guard
from digitlab.web.server.json_routes import no_such_route
from digitlab.web.server.nagle import send_without_delay
from digitlab.web.server.priority import SWITCH_SECONDS
from digitlab.web.server.services import services

OPEN_BROWSER = "DIGITLAB_OPEN_BROWSER"


def routes() -> list[BaseRoute]:
    base = f"{access.base_path()}/api"
    return [
        WebSocketRoute(f"{base}/live", api.live),
        WebSocketRoute(f"{base}/learn", _learn),
        Route(f"{base}/predict", api.predict, methods=["POST"]),
        Route(f"{base}/ink", api.ink, methods=["POST"]),
        Route(f"{base}/example", api.example),
        Route(f"{base}/collecting", contributions.collecting),
        Route(f"{base}/prompt", contributions.prompt, methods=["POST"]),
        Route(f"{base}/drawings", contributions.contribute, methods=["POST"]),
        Route(f"{base}/take-back", contributions.take_back, methods=["POST"]),
        Route(f"{base}/board", pad_routes.board),
        Route(f"{base}/linked-digit", pad_routes.linked_digit),
        Route(f"{base}/sheet", pad_routes.sheet, methods=["POST"]),
        *network_routes.routes(base),
        *pen_routes.routes(access.base_path()),
        *light_pages.routes(access.base_path()),
        Route(f"{base}/sign-in", sign_in.sign_in),
        Route(f"{base}/{{rest:path}}", no_such_route),
        Route(f"{access.base_path()}/signed-in", sign_in.signed_in),
        Route(f"{access.base_path()}/", static.streamlit_page),
        Route(f"{access.base_path()}/{{page}}/", static.without_slash),
        Route(f"{access.base_path()}/{{page}}", static.streamlit_page),  # last, since it takes any name
    ]


def middleware() -> list[Middleware]:
    return [Middleware(Guard, routes()), Middleware(static.StaticFiles, access.base_path())]


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    # Small matrices gain nothing from threads, and the other core has pages to serve.
    threadpool_limits(1)
    cv2.setNumThreads(1)
    sys.setswitchinterval(SWITCH_SECONDS)
    send_without_delay(st.get_option("server.port"))
    threading.Thread(target=_warm_up, daemon=True).start()
    async with services().running():
        static.warm_up()
        _announce()
        yield


def launch(
    port: int | None, open_browser: bool, share: bool, hosts: tuple[str, ...], embed_from: tuple[str, ...]
) -> None:
    origins = [*embedding.embedding_origins(), *map(embedding.checked_origin, embed_from)]
    host_names = [access.checked_host_name(name) for name in {*access.named_hosts(), *hosts}]
    try:
        access.key()
    except OSError as error:
        raise cannot_write(error) from None
    os.environ[access.HOSTS_VARIABLE] = ",".join(host_names)
    os.environ[embedding.ORIGINS_VARIABLE] = ",".join(origins)
    os.environ[OPEN_BROWSER] = "yes" if open_browser else ""
    flags = [
        f"--server.address={'0.0.0.0' if share else '127.0.0.1'}",
        *([f"--server.port={port}"] if port else []),
    ]
    streamlit_command.main(["run", str(ROOT / "app.py"), *flags])


def address(host: str) -> str:
    return f"http://{host}:{st.get_option('server.port')}{access.base_path()}"


async def _learn(socket: WebSocket) -> None:
    from digitlab.web.server.learn_socket import learn  # with the training code, which no first page needs

    await learn(socket)


def _warm_up() -> None:
    """While the browser is still loading Streamlit's scripts, do what the first page would wait for."""
    try:
        importlib.import_module("pandas")  # Streamlit imports it to send any component its data
        importlib.import_module("PIL.Image")
        inspect.stack()  # Streamlit's first element calls this, and the first call is the slow one
        catalogue()
        gc.freeze()  # what is loaded by now stays, and walking it would stall live answers
    finally:
        gc.enable()


def _announce() -> None:
    link = f"{address('localhost')}/api/sign-in?key="
    lines = [f"DigitLab is at {address('localhost')}", f"Sign in as the presenter: {link}{access.key()}"]
    if access.is_shared():
        lines += [f"The class joins at {address(host)}/join" for host in access.network_addresses()[:1]]
    print("", *lines, "", sep="\n  ", flush=True)
    if os.environ.get(OPEN_BROWSER):
        threading.Timer(0.1, webbrowser.open, [link + services().tickets.issue()]).start()
