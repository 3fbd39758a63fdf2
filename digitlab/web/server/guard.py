"""Checks on every request, Streamlit's own included: host, origin and uploads."""

from urllib.parse import urlsplit

from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from digitlab.web.server import access

SAFETY_HEADERS = [
    (b"content-security-policy", b"frame-ancestors 'self'"),
    (b"referrer-policy", b"same-origin"),
]


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *SAFETY_HEADERS]
            await send(message)

        objection = None if scope["type"] == "lifespan" else _objection(HTTPConnection(scope))
        if objection is None:
            if scope["type"] == "websocket":
                # Given an origin that it does not know, Streamlit asks the internet for our address.
                scope["headers"] = [header for header in scope["headers"] if header[0] != b"origin"]
            await self.app(scope, receive, send_safely)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})  # before accepting, this is a 403
        else:
            await JSONResponse({"error": objection}, 403)(scope, receive, send)


def _objection(connection: HTTPConnection) -> str | None:
    host, origin = connection.headers.get("host", ""), connection.headers.get("origin")
    if not access.is_our_host(_name_in(f"//{host}")):  # another site's name, pointed at this machine
        return "this host name is not DigitLab's; if it is yours, start it with --host-name NAME"
    same_origin = origin is None or origin.lower().partition("://")[2] == host.lower()
    if not same_origin and _name_in(origin or "") not in access.named_hosts():
        return "requests from other sites are refused"
    if "/_stcore/upload_file" in connection.scope["path"] and not access.holds_key(connection.cookies):
        return "only the presenter may upload models and data"
    return None


def _name_in(url: str) -> str | None:
    try:
        return urlsplit(url).hostname
    except ValueError:
        return None
