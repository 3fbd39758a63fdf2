"""The routes by which a class adds to its collection. Each is safe to repeat when a reply is lost."""

import re
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

from digitlab.errors import InputError
from digitlab.ink.sample import Sample
from digitlab.ink.strokes import MAX_DRAWING_BYTES, check_strokes, parse_drawing
from digitlab.models.catalogue import latest_catalogue
from digitlab.reading.readings import Reading
from digitlab.web.server.json_routes import check_rate, json_route, read_body
from digitlab.web.server.services import services

KEY = re.compile(r"[A-Za-z0-9_-]{16,64}")  # long, since whoever knows it may change the drawing
MAX_TAKE_BACK_BYTES = 1000
SLOW_MODELS_SECONDS = 1  # how long a send waits to hear whether it fooled them


@json_route
async def collecting(request: Request) -> Any:
    """Whether collecting is paused. Unlike `prompt` it changes nothing, so phones may poll it."""
    check_rate(request, "reading")
    return await run_in_threadpool(services().classroom.state)


@json_route
async def prompt(request: Request) -> Any:
    check_rate(request, "drawing")
    return await run_in_threadpool(services().classroom.prompt)


@json_route
async def contribute(request: Request) -> Any:
    """One reply holds the outcome and the next prompt, so that a phone never gets one without the other."""
    check_rate(request, "drawing")
    message = parse_drawing(await read_body(request, MAX_DRAWING_BYTES))
    strokes, label = check_strokes(message.get("strokes")), _label(message)
    key = _key(message) if "key" in message else None
    if not strokes:
        raise InputError("draw something first")
    sample = Sample(strokes, traced=message.get("traced") is True)
    reading = await services().reader.read_within(SLOW_MODELS_SECONDS, sample)
    held = reading["text"] is None or len(reading["text"]) > 1
    prompted = message.get("prompted") is not False
    outcome = await run_in_threadpool(services().classroom.add, sample, label, held, key, prompted)
    fooled = [] if held else _fooled(reading, label)
    return outcome | {"text": reading["text"], "fooled": fooled, "asked": len(reading["models"])}


@json_route
async def take_back(request: Request) -> Any:
    check_rate(request, "drawing")
    key = _key(parse_drawing(await read_body(request, MAX_TAKE_BACK_BYTES)))
    return {"removed": await run_in_threadpool(services().classroom.take_back, key)}


def _label(message: dict[str, Any]) -> int:
    label = str(message.get("label"))
    if label not in list("0123456789"):
        raise InputError("label: expected a digit from 0 to 9")
    return int(label)


def _key(message: dict[str, Any]) -> str:
    key = message.get("key")
    if not isinstance(key, str) or not KEY.fullmatch(key):
        raise InputError("key: expected 16 to 64 letters, digits, hyphens or underscores")
    return key


def _fooled(reading: Reading, label: int) -> list[str]:
    """The names of the models on the board that read another digit."""
    wrong = {model_id for model_id, answer in reading["models"].items() if answer["digit"] != label}
    return [model.name for model in latest_catalogue().on_board if model.id in wrong]
