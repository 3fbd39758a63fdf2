"""Which other sites may show /pad in a frame."""

import os
import re
from urllib.parse import urlsplit

from digitlab.errors import InputError

ORIGINS_VARIABLE = "DIGITLAB_EMBED_FROM"
HOST = re.compile(r"[a-z0-9-]+(\.[a-z0-9-]+)*")  # all that a content security policy can name exactly


def embedding_origins() -> list[str]:
    listed = os.environ.get(ORIGINS_VARIABLE, "").split(",")
    return [checked_origin(origin.strip()) for origin in listed if origin.strip()]


def checked_origin(text: str) -> str:
    """A scheme, a host and perhaps a port. It goes into a header, where anything more could widen it."""
    error = InputError(
        f"cannot embed from “{text}”: expected a site's address with no path or wildcard, "
        "such as https://slides.example"
    )
    try:
        parts = urlsplit(text)
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        raise error from None
    has_more = "@" in parts.netloc or parts.path not in ("", "/") or parts.query or parts.fragment
    if (
        parts.scheme not in ("http", "https")
        or not HOST.fullmatch(host)
        or has_more
        or not text.isprintable()
    ):
        raise error
    return f"{parts.scheme}://{host}" + (f":{port}" if port is not None else "")
