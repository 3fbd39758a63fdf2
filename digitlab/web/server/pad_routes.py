"""What the pad and the board fetch besides readings."""

from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

from digitlab.data.grids import to_hex
from digitlab.data.views import follow
from digitlab.errors import InputError
from digitlab.ink.strokes import parse_drawing
from digitlab.models.catalogue import latest_catalogue
from digitlab.spreadsheet import csv_text
from digitlab.web.markup.board import rows_html
from digitlab.web.markup.pictures import ink_url
from digitlab.web.server.json_routes import check_rate, json_route, read_body

MAX_SHEET_BYTES = 100_000


@json_route
async def board(request: Request) -> Any:
    check_rate(request, "reading")
    return {"rows": rows_html(latest_catalogue())}


@json_route
async def linked_digit(request: Request) -> Any:
    """The digit that a page's `digit` parameter names, in the form that browser/drawing.js describes."""
    check_rate(request, "reading")
    sample = await run_in_threadpool(follow, request.query_params.get("link", ""))
    if sample.grid is None:
        return {
            "strokes": [stroke.tolist() for stroke in sample.drawn or []],
            "traced": sample.traced,
            "borrowed": True,
        }
    side = len(sample.grid)
    return {
        "pixels": to_hex(sample.grid),
        "photo": ink_url(sample.grid),
        "width": side,
        "height": side,
        "borrowed": True,
    }


@json_route
async def sheet(request: Request) -> Any:
    """A reading's `text` as a file: plain, or as CSV with a cell for each number."""
    check_rate(request, "reading")
    message = parse_drawing(await read_body(request, MAX_SHEET_BYTES))
    match message.get("text"), message.get("extension"):
        case str(text), "txt":
            return {"type": "text/plain", "content": text + "\n"}
        case str(text), "csv":
            return {"type": "text/csv", "content": csv_text(row.split() for row in text.splitlines())}
    raise InputError('expected a "text", and an "extension" of txt or csv')
