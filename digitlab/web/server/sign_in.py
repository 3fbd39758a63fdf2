"""Trading the presenter's key for a cookie that only this app is sent."""

import streamlit as st
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response

from digitlab.web.server import access
from digitlab.web.server.services import services

COOKIE_SECONDS = 365 * 24 * 3600


async def sign_in(request: Request) -> Response:
    """The link that the terminal shows. It leaves at once, so that the key is not in the address bar."""
    if refusal := _refusal(request):
        return refusal
    if _may_be_proxied(request):
        return _redirect(f"../signed-in?key={services().tickets.issue()}")  # a proxy may log it, once used
    return _with_cookie(request, _redirect("../"), access.base_path() or "/")


async def signed_in(request: Request) -> Response:
    """Only the browser knows a proxy's sub-path. A cookie with no path gets this address's folder."""
    return _refusal(request) or _with_cookie(request, _redirect("./"), path=None)


def replace_old_cookie(request: Request, response: Response) -> None:
    """For a page in the app's top folder. The presenter stays signed in."""
    if access.is_key(request.cookies.get(access.old_cookie_name(), "")):
        _with_cookie(request, response, path=None)
        response.headers["cache-control"] = "no-store"


def _refusal(request: Request) -> Response | None:
    if not services().rates.allow(request, "sign-in"):
        return PlainTextResponse("Too many attempts. Wait a moment.", 429)
    if services().tickets.admits(request.query_params.get("key", "")) or access.holds_key(request.cookies):
        return None
    return PlainTextResponse(
        "This link is not valid. The terminal that runs DigitLab shows the right one.", 403
    )


def _may_be_proxied(request: Request) -> bool:
    is_forwarded = any("forwarded" in name for name in request.headers)
    return is_forwarded or bool(access.named_hosts()) or request.url.port != st.get_option("server.port")


def _redirect(address: str) -> Response:
    return RedirectResponse(address, 303, {"cache-control": "no-store"})


def _with_cookie(request: Request, response: Response, path: str | None) -> Response:
    secure = request.url.scheme == "https"
    name, key = access.cookie_name(), access.key()
    response.set_cookie(name, key, COOKIE_SECONDS, path=path, httponly=True, samesite="lax", secure=secure)
    if access.old_cookie_name() in request.cookies:
        response.delete_cookie(access.old_cookie_name(), path="/", secure=secure)
    return response
