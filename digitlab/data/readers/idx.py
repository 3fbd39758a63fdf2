"""IDX, the format that MNIST is published in."""

import gzip
import math
import re
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path

import numpy as np

from digitlab.arrays import Array
from digitlab.errors import InputError, TooLargeError

MAX_ARRAY_BYTES = 1_000_000_000
UNSIGNED_BYTES = b"\0\0\x08"
IMAGES_NAME = re.compile(r"images[-._]idx3[-._]ubyte(\.gz)?$", re.IGNORECASE)
LABELS_ENDING = r"labels[-._]idx1[-._]ubyte(\.gz)?"


@contextmanager
def open_unzipped(path: Path) -> Iterator[BufferedIOBase]:
    """Open a file that may be gzipped. Browsers unzip downloads and keep the name, so look inside."""
    with path.open("rb") as file:
        try:
            yield gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file
        except (EOFError, gzip.BadGzipFile, zlib.error):
            raise InputError(f"{path.name}: the gzip data is cut off or damaged") from None


def read_idx(path: Path) -> Array:
    with open_unzipped(path) as file:
        magic = file.read(4)
        if len(magic) < 4 or magic[:3] != UNSIGNED_BYTES or not 1 <= magic[3] <= 3:
            raise InputError(
                f"{path.name}: not an IDX file of bytes (it starts with {magic.hex(' ') or 'nothing'})"
            )
        header = file.read(4 * magic[3])
        if len(header) < 4 * magic[3]:
            raise InputError(f"{path.name}: cut off inside its header")
        shape = struct.unpack(f">{magic[3]}I", header)
        expected = math.prod(shape)
        if max(expected, *shape) > MAX_ARRAY_BYTES:
            raise TooLargeError(f"{path.name}: its header promises more than the limit of 1 GB")
        content = file.read(expected + 1)
    if len(content) != expected:
        fault = "cut off" if len(content) < expected else "too long"
        raise InputError(f"{path.name}: {fault}; its header promises {expected:,} bytes of data")
    return np.frombuffer(content, np.uint8).reshape(shape)


def labels_beside(images: Path) -> Path | None:
    """The labels file that goes with an images file, under either spelling, zipped or not."""
    found = IMAGES_NAME.search(images.name)
    if not found:
        return None
    wanted = re.compile(re.escape(images.name[: found.start()]) + LABELS_ENDING, re.IGNORECASE)
    neighbours = sorted(images.parent.iterdir())
    return next((p for p in neighbours if wanted.fullmatch(p.name) and p.is_file()), None)
