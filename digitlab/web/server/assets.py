"""Files that never change while the server runs, each read and compressed once."""

import asyncio
import gzip
import hashlib
import mimetypes
from pathlib import Path
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import Response

# Python looks these up in the system's settings, which on Windows may call a script plain text.
MEDIA_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".html": "text/html",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}
COMPRESSED_ALREADY = {".woff2", ".woff", ".png", ".jpg", ".gif"}
GZIP_LEVEL = 6  # 9 saves 0.4% more. Browsers take Brotli only over HTTPS, which a classroom lacks.
FOR_EVER = "public, max-age=31536000, immutable"


class Asset(NamedTuple):
    body: bytes
    is_gzipped: bool
    media_type: str
    etag: str

    @classmethod
    def of(cls, content: bytes, suffix: str) -> Asset:
        is_gzipped = suffix not in COMPRESSED_ALREADY
        body = gzip.compress(content, GZIP_LEVEL, mtime=0) if is_gzipped else content
        media_type = MEDIA_TYPES.get(suffix) or mimetypes.types_map.get(suffix, "application/octet-stream")
        return cls(body, is_gzipped, media_type, f'W/"{hashlib.sha256(body).hexdigest()[:16]}"')

    async def response(self, request: Request, immutable: bool) -> Response:
        """`immutable` is for an address that changes whenever the content does."""
        caching = FOR_EVER if immutable else "no-cache"
        headers = {"cache-control": caching, "etag": self.etag, "vary": "accept-encoding"}
        if self.etag in request.headers.get("if-none-match", ""):
            return Response(status_code=304, headers=headers)
        body = self.body
        if self.is_gzipped and "gzip" in request.headers.get("accept-encoding", ""):
            headers["content-encoding"] = "gzip"
        elif self.is_gzipped:
            body = await asyncio.to_thread(gzip.decompress, body)
        return Response(body, headers=headers, media_type=self.media_type)


class Assets:
    """Only the event loop uses it. It holds at most the folders that are served: about 10 MB."""

    def __init__(self) -> None:
        self._loading: dict[Path, asyncio.Task[Asset]] = {}

    def load(self, path: Path) -> asyncio.Future[Asset]:
        task = self._loading.get(path)
        if task is None or (task.done() and task.exception()):
            task = self._loading[path] = asyncio.create_task(asyncio.to_thread(_read, path))
        return asyncio.shield(task)  # others are waiting for it too


def _read(path: Path) -> Asset:
    return Asset.of(path.read_bytes(), path.suffix)
