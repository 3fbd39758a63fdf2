"""The HTTP and WebSocket interface. docs/api.md describes it."""

import asyncio
import codecs
from typing import Any

import numpy as np
from starlette.requests import Request
from starlette.websockets import WebSocket

from digitlab.data.handwriting import generate
from digitlab.errors import InputError, TooLargeError
from digitlab.ink.limits import MAX_PICTURE_BYTES
from digitlab.ink.sample import Sample
from digitlab.ink.strokes import MAX_DRAWING_BYTES, MAX_STROKES, parse_drawing
from digitlab.models.catalogue import catalogue, latest_catalogue
from digitlab.reading.readings import Reading
from digitlab.web.server.json_routes import TooFastError, check_rate, json_route, read_body
from digitlab.web.server.reader import sample_from
from digitlab.web.server.services import services
from digitlab.web.server.sockets import Message, Reply, answer_messages


@json_route
async def predict(request: Request) -> Any:
    check_rate(request, "reading")
    for_board = "board" in request.query_params
    if not for_board:  # a program may ask straight after adding a model
        await asyncio.to_thread(catalogue)
    content_type = request.headers.get("content-type", "")
    says_json = "json" in content_type
    body = await read_body(request, MAX_DRAWING_BYTES if says_json else MAX_PICTURE_BYTES)
    body = body.removeprefix(codecs.BOM_UTF8)
    if content_type.startswith("multipart/") and body.lstrip().startswith(b"--"):
        raise InputError("this is a form; send the file itself as the body, as curl --data-binary does")
    if says_json or body[:100].lstrip().startswith((b"{", b"[")):
        return await _read(sample_from(parse_drawing(body)), for_board)
    sample, extras = await _decode(request, body, with_preview=False)
    return await _read(sample, for_board) | extras


@json_route
async def ink(request: Request) -> Any:
    """For the pad: a picture's strokes, and a preview that shows what was taken for ink."""
    _, preview = await _decode(request, await read_body(request, MAX_PICTURE_BYTES), with_preview=True)
    if len(preview["strokes"]) > MAX_STROKES:
        raise TooLargeError("that picture has too many marks for the pad; crop it to the writing")
    return preview


async def live(socket: WebSocket) -> None:
    await answer_messages(socket, _live_reading, _late_reading)


async def _live_reading(message: Message) -> Reply:
    """Only a pad says whether the pen is down, and only a pad knows what to do with "pending"."""
    for_board, is_pad = message.get("board") is True, "pen_down" in message
    return await _read(sample_from(message), for_board, wait_for_slow=not is_pad)


async def _late_reading(message: Message, reply: Reply) -> Message | None:
    """Once the pen is up, the slow models answer too."""
    if message.get("pen_down") is not False or not isinstance(reply, dict) or "pending" not in reply:
        return None
    try:
        reading = await _read(sample_from(message), message.get("board") is True)
    except InputError:  # a model failed; the others' answers stand
        return None
    return reading | {"late": True}


async def _read(sample: Sample, for_board: bool, wait_for_slow: bool = True) -> Reading:
    """A board also hears whether its rows are out of date."""
    reading = await services().reader.read(sample, for_board, wait_for_slow)
    return reading | {"rowsVersion": latest_catalogue().board_version} if for_board else reading


@json_route
async def example(request: Request) -> Any:
    check_rate(request, "reading")
    random = np.random.default_rng()
    return generate.example(int(random.integers(10)), random)


async def _decode(request: Request, body: bytes, with_preview: bool) -> tuple[Sample, dict[str, Any]]:
    """The picture's strokes, and its preview or else the notes for its reading."""
    from digitlab.ink.decoding import Picture
    from digitlab.ink.pictures import read_picture
    from digitlab.web.markup.pictures import found_ink

    def work() -> tuple[Sample, dict[str, Any]]:
        found = read_picture(body)
        sample = Sample(found.strokes, traced=True)
        if with_preview:
            return sample, found_ink(found.pixels, found.ink, found.strokes, found.scale)
        notes = Picture(body).notes
        return sample, {"notes": notes} if notes else {}

    check_rate(request, "picture")
    if services().picture_slots.locked():
        raise TooFastError
    async with services().picture_slots:
        return await asyncio.get_running_loop().run_in_executor(services().picture_decoder, work)
