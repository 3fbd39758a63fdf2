"""The HTTP and WebSocket interface. docs/api.md describes it."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import wraps
from typing import Any

import numpy as np
import orjson
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.websockets import WebSocket, WebSocketDisconnect

from digitlab.data import collections
from digitlab.data.handwriting import generate
from digitlab.errors import InputError, TooLargeError
from digitlab.ink.sample import Sample
from digitlab.ink.strokes import MAX_DRAWING_BYTES, check_strokes, parse_drawing
from digitlab.web.server import access, prompts
from digitlab.web.server.guard import TokenBucket, within_rate
from digitlab.web.server.reader import READER, sample_from

SOCKET_RATE = (1000, 4000)  # messages a second and burst; a pen makes 60 to 240
MOST_SOCKETS = 2000
MOST_WAITING_PICTURES = 64
COOKIE_SECONDS = 365 * 24 * 3600

_decoder = ThreadPoolExecutor(1, "pictures")  # one large picture in memory at a time
_picture_places = asyncio.Semaphore(MOST_WAITING_PICTURES)
_socket_places = asyncio.Semaphore(MOST_SOCKETS)


class TooFastError(InputError):
    def __init__(self) -> None:
        super().__init__("too many requests; wait a moment")


def json_route(handler: Callable[[Request], Awaitable[Any]]) -> Callable[[Request], Awaitable[Response]]:
    @wraps(handler)
    async def respond(request: Request) -> Response:
        try:
            status, body = 200, await handler(request)
        except (InputError, ClientDisconnect) as error:
            statuses: dict[type, int] = {TooLargeError: 413, TooFastError: 429}
            status, body = statuses.get(type(error), 400), {"error": str(error)}
        content = orjson.dumps(body, option=orjson.OPT_SERIALIZE_NUMPY)
        return Response(content, status, {"cache-control": "no-store"}, "application/json")

    return respond


@json_route
async def predict(request: Request) -> Any:
    from digitlab.ink.pictures import MAX_PICTURE_BYTES

    _check_rate(request, "reading")
    for_board = "board" in request.query_params
    says_json = "json" in request.headers.get("content-type", "")
    body = await _body(request, MAX_DRAWING_BYTES if says_json else MAX_PICTURE_BYTES)
    if says_json or body[:100].lstrip().startswith((b"{", b"[")):
        return await READER.read(sample_from(parse_drawing(body)), for_board)
    sample, _ = await _decode(request, body, with_preview=False)
    return await READER.read(sample, for_board)


@json_route
async def ink(request: Request) -> Any:
    """For the pad: a picture's strokes, and a preview that shows what was taken for ink."""
    from digitlab.ink.pictures import MAX_PICTURE_BYTES

    _, preview = await _decode(request, await _body(request, MAX_PICTURE_BYTES), with_preview=True)
    return preview


async def live(socket: WebSocket) -> None:
    """Messages are answered one at a time, so nobody can take more than a turn."""
    if _socket_places.locked():
        await socket.close()
        return
    bucket = TokenBucket(*SOCKET_RATE)
    async with _socket_places:
        with contextlib.suppress(WebSocketDisconnect):
            await socket.accept()
            while (event := await socket.receive())["type"] == "websocket.receive":
                reply = await _answer(event.get("text") or event.get("bytes") or "", bucket)
                await socket.send_text(orjson.dumps(reply).decode())


async def _answer(text: str | bytes, bucket: TokenBucket) -> dict[str, Any]:
    seq = None
    try:
        message = parse_drawing(text)
        seq = message.get("seq") if isinstance(message.get("seq"), int | float | str) else None
        if not bucket.take():
            raise TooFastError
        return {"seq": seq} | await READER.read(sample_from(message), message.get("board") is True)
    except InputError as error:
        return {"seq": seq, "error": str(error)}


@json_route
async def example(request: Request) -> Any:
    _check_rate(request, "reading")
    random = np.random.default_rng()
    return generate.example(int(random.integers(10)), random)


@json_route
async def prompt(request: Request) -> Any:
    _check_rate(request, "drawing")
    return await run_in_threadpool(prompts.next_prompt)


@json_route
async def contribute(request: Request) -> Any:
    _check_rate(request, "drawing")
    message = parse_drawing(await _body(request, MAX_DRAWING_BYTES))
    strokes, label = check_strokes(message.get("strokes")), str(message.get("label"))
    if label not in list("0123456789"):
        raise InputError("label: expected a digit from 0 to 9")
    if not strokes:
        raise InputError("draw something first")
    text = (await READER.read(Sample(strokes)))["text"]
    held = text is None or len(text) > 1
    receipt = await run_in_threadpool(collections.add, strokes, int(label), held)
    prompts.answered(int(label))
    return {"receipt": receipt, "held": held, "text": text}


@json_route
async def take_back(request: Request) -> Any:
    _check_rate(request, "drawing")
    receipt = parse_drawing(await _body(request, 1000)).get("receipt")
    if not isinstance(receipt, str) or not await run_in_threadpool(collections.take_back, receipt):
        raise InputError("that drawing is not in the collection")
    return {"removed": True}


async def sign_in(request: Request) -> Response:
    """Trade the key in the link for a cookie, and leave at once so that it is not in the address bar."""
    if not within_rate(request, "sign-in"):
        return PlainTextResponse("Too many attempts. Wait a moment.", 429)
    if not access.admits(request.query_params.get("key", "")) and not access.holds_key(request.cookies):
        return PlainTextResponse(
            "This link is not valid. The terminal that runs DigitLab shows the right one.", 403
        )
    response = RedirectResponse("../", 303, {"cache-control": "no-store"})
    secure = request.url.scheme == "https"
    response.set_cookie(
        access.cookie_name(), access.key(), COOKIE_SECONDS, httponly=True, samesite="lax", secure=secure
    )
    return response


def _check_rate(request: Request, kind: str) -> None:
    if not within_rate(request, kind):
        raise TooFastError


async def _body(request: Request, limit: int) -> bytes:
    too_large = TooLargeError(f"the request is larger than the limit of {limit / 1e6:g} MB")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise too_large
    return bytes(body)


async def _decode(request: Request, body: bytes, with_preview: bool) -> tuple[Sample, dict[str, Any]]:
    from digitlab.ink.pictures import read_picture
    from digitlab.web.markup.pictures import found_ink

    def work() -> tuple[Sample, dict[str, Any]]:
        found = read_picture(body)
        return Sample(found.strokes), found_ink(
            found.pixels, found.ink, found.strokes, found.scale
        ) if with_preview else {}

    _check_rate(request, "picture")
    if _picture_places.locked():
        raise TooFastError
    async with _picture_places:
        return await asyncio.get_running_loop().run_in_executor(_decoder, work)
