"""The pen's routes: the presenter's, which need the key, and the holder's, which need only the token."""

from functools import partial
from typing import Annotated, Any

import msgspec
from starlette.requests import HTTPConnection, Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket

from digitlab.errors import InputError
from digitlab.ink.strokes import check_strokes, parse_drawing
from digitlab.web.markup.pad import pad_html
from digitlab.web.markup.pictures import qr_url
from digitlab.web.server import access
from digitlab.web.server.json_routes import json_route, read_body
from digitlab.web.server.light_pages import light_page, links_from
from digitlab.web.server.pen import Offer
from digitlab.web.server.services import services
from digitlab.web.server.sockets import Message, answer_messages

MOST_BYTES = 1000


class Move(msgspec.Struct):
    """From the device that holds the pen. Without `strokes` it only asks for news."""

    token: str
    device: Annotated[str, msgspec.Meta(min_length=16, max_length=64)]
    wipes: int = -1
    strokes: list[Any] | None = None
    frame: tuple[float, float, float, float] | None = None
    is_pen_down: bool = False


def routes(base: str) -> list[BaseRoute]:
    return [
        Route(f"{base}/pen", page),
        WebSocketRoute(f"{base}/api/pen/hold", hold),
        WebSocketRoute(f"{base}/api/pen/watch", watch),
        Route(f"{base}/api/pen/offer", offer, methods=["POST"]),
        Route(f"{base}/api/pen/wipe", wipe, methods=["POST"]),
        Route(f"{base}/api/pen/take-back", take_back, methods=["POST"]),
    ]


def page(request: Request) -> Response:
    status = '<h1 role="status">Asking for the pen…</h1>'
    body = f'<main class="dl-pen-page">{status}{pad_html("plain")}{links_from("pen")}</main>'
    return light_page(request, "The pen", body, "stage/pen-page.js", "stage/pen-page.css")


async def hold(socket: WebSocket) -> None:
    held: set[Offer] = set()
    try:
        await answer_messages(socket, partial(_move, held))
    finally:
        for offered in held:  # a device that goes in mid-stroke never says that it lifted the pen
            offered.lift()


async def _move(held: set[Offer], message: Message) -> Message:
    try:
        move = msgspec.convert(message, Move)
    except msgspec.ValidationError as error:
        raise InputError(f"this is not a move of the pen: {error}") from None
    try:
        offered = services().pen.find(move.token)
        offered.claim(move.device)
    except InputError as error:
        return {"ended": str(error)}
    held.add(offered)
    if move.strokes is not None:
        strokes = [stroke.tolist() for stroke in check_strokes(move.strokes)]
        ink = {"strokes": strokes, "frame": move.frame, "isPenDown": move.is_pen_down and bool(strokes)}
        offered.draw(ink, move.wipes)
    kept = offered.finished_ink if move.wipes != offered.wipes else None  # a wipe is news, or the tab is new
    return {"wipes": offered.wipes, "kept": kept, "isWatched": offered.is_watched}


async def watch(socket: WebSocket) -> None:
    """Each question is answered when there is newer ink than it has `seen`, so a slow stage skips ahead."""

    async def answer(message: Message) -> Message:
        _check_presenter(socket)
        await services().pen.find(message.get("token")).changed_since(message.get("seen"))
        offered = services().pen.find(message.get("token"))
        return {"version": offered.version, "isHeld": offered.holder is not None, "ink": offered.ink}

    await answer_messages(socket, answer)


@json_route
async def offer(request: Request) -> Any:
    """The token goes after the #, which browsers keep out of requests and so out of logs."""
    address = (await _from_presenter(request)).get("address")
    token = services().pen.offer().token
    link = f"{address}#{token}"
    return {"token": token, "link": link, "code": qr_url(link)}


@json_route
async def wipe(request: Request) -> Any:
    asked = await _from_presenter(request)
    services().pen.find(asked.get("token")).wipe(is_undo=asked.get("is_undo") is True)
    return {}


@json_route
async def take_back(request: Request) -> Any:
    await _from_presenter(request)
    services().pen.take_back()
    return {}


async def _from_presenter(request: Request) -> Message:
    _check_presenter(request)
    return parse_drawing(await read_body(request, MOST_BYTES))


def _check_presenter(connection: HTTPConnection) -> None:
    if not access.holds_key(connection.cookies):
        raise InputError("only the presenter can hand over the pen")
