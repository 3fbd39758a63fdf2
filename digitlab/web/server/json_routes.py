"""What every JSON route shares: errors as JSON, the rate limit, and a body of bounded size."""

from collections.abc import Awaitable, Callable
from functools import wraps
from typing import Any

import orjson
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response

from digitlab.errors import InputError, TooLargeError
from digitlab.web.server.services import services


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


async def no_such_route(_request: Request) -> Response:
    """Streamlit would answer with its page."""
    return JSONResponse({"error": "there is nothing to GET here; send a drawing by POST to api/predict"}, 404)


def check_rate(request: Request, kind: str) -> None:
    if not services().rates.allow(request, kind):
        raise TooFastError


async def read_body(request: Request, limit: int) -> bytes:
    too_large = TooLargeError(f"the request is larger than the limit of {limit / 1e6:g} MB")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise too_large
    return bytes(body)
