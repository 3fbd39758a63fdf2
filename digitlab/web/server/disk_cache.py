"""Arrays kept between runs. Those about the shipped models ship too."""

import contextlib
import hashlib
import re

from digitlab.arrays import Array
from digitlab.errors import InputError
from digitlab.models.npz import pack, unpack
from digitlab.places import ARTIFACTS, home, write_whole

SHIPPED_CACHE = ARTIFACTS / "cache"
SAFE_NAME = re.compile(r"[a-z0-9_-]{1,100}")


def read(key: tuple[object, ...]) -> dict[str, Array] | None:
    for folder in (SHIPPED_CACHE, home() / "cache"):
        with contextlib.suppress(InputError):  # missing or damaged
            return unpack(folder / _file_name(key))
    return None


def write(key: tuple[object, ...], arrays: dict[str, Array]) -> None:
    with contextlib.suppress(OSError):  # a full disk only makes the next visit slow
        write_whole(home() / "cache" / _file_name(key), pack(arrays, compress=True))


def erase(pattern: str) -> None:
    """The pattern is a glob for keys, with hyphens between their parts."""
    for path in (home() / "cache").glob(f"{pattern}.npz"):
        with contextlib.suppress(OSError):
            path.unlink()


def _file_name(key: tuple[object, ...]) -> str:
    name = "-".join(map(str, key))
    if not SAFE_NAME.fullmatch(name):
        name = hashlib.sha256(repr(key).encode()).hexdigest()[:32]
    return f"{name}.npz"
