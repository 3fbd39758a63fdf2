"""The routes by which a class adds to its collection. docs/api.md describes them."""

from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

from digitlab.data import collections
from digitlab.errors import InputError
from digitlab.ink.sample import Sample
from digitlab.ink.strokes import MAX_DRAWING_BYTES, check_strokes, parse_drawing
from digitlab.web.server import prompts
from digitlab.web.server.json_routes import check_rate, json_route, read_body
from digitlab.web.server.reader import READER


@json_route
async def prompt(request: Request) -> Any:
    check_rate(request, "drawing")
    return await run_in_threadpool(prompts.next_prompt)


@json_route
async def contribute(request: Request) -> Any:
    check_rate(request, "drawing")
    message = parse_drawing(await read_body(request, MAX_DRAWING_BYTES))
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
    check_rate(request, "drawing")
    receipt = parse_drawing(await read_body(request, 1000)).get("receipt")
    if not isinstance(receipt, str) or not await run_in_threadpool(collections.take_back, receipt):
        raise InputError("that drawing is not in the collection")
    return {"removed": True}
