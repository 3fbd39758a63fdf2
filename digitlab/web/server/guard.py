"""Checks on every request, Streamlit's own included: host, origin, uploads and framing."""

from collections.abc import Sequence
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse
from starlette.routing import BaseRoute, Match
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from digitlab.web.server import access
from digitlab.web.server.embedding import embedding_origins

SAFE_METHODS = ("GET", "HEAD", "OPTIONS")


class Guard:
    def __init__(self, app: ASGIApp, our_routes: Sequence[BaseRoute]) -> None:
        self.app, self.our_routes = app, our_routes
        self.pad_path = f"{access.base_path()}/pad"
        self.embedding_origins = embedding_origins()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *self._safety_headers(scope["path"])]
            await send(message)

        objection = None if scope["type"] == "lifespan" else self._objection(HTTPConnection(scope))
        if objection is None:
            if scope["type"] == "websocket":
                # Given an origin that it does not know, Streamlit asks the internet for our address.
                scope["headers"] = [header for header in scope["headers"] if header[0] != b"origin"]
            await self.app(scope, receive, send_safely)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})  # before accepting, this is a 403
        else:
            await JSONResponse({"error": objection}, 403)(scope, receive, send)

    def _safety_headers(self, path: str) -> list[tuple[bytes, bytes]]:
        ancestors = " ".join(["'self'", *(self.embedding_origins if path == self.pad_path else ())])
        return [
            (b"content-security-policy", f"frame-ancestors {ancestors}".encode()),
            (b"referrer-policy", b"same-origin"),
        ]

    def _objection(self, connection: HTTPConnection) -> str | None:
        host, origin = connection.headers.get("host", ""), connection.headers.get("origin")
        name, (reached_address, _) = _name_in(f"//{host}"), connection.scope["server"]
        if name != reached_address and not access.is_our_host(name):  # another site's name, pointed here
            return "this host name is not DigitLab's; if it is yours, start it with --host-name NAME"
        same_origin = origin is None or origin.lower().partition("://")[2] == host.lower()
        if not same_origin and _name_in(origin or "") not in access.named_hosts():
            return "requests from other sites are refused"
        if self._may_be_upload(connection.scope) and not access.holds_key(connection.cookies):
            return "only the presenter may upload models and data; to read a digit, POST to api/predict"
        return None

    def _may_be_upload(self, scope: Scope) -> bool:
        """Anything sent to a route that is not ours, whatever Streamlit may come to call its own."""
        if scope["type"] != "http" or scope["method"] in SAFE_METHODS:
            return False
        return not any(route.matches(scope)[0] is Match.FULL for route in self.our_routes)


def _name_in(url: str) -> str | None:
    try:
        return urlsplit(url).hostname
    except ValueError:
        return None
