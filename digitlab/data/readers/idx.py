"""IDX, the format that MNIST is published in."""

import math
import re
import struct
from pathlib import Path

import numpy as np

from digitlab.arrays import Array
from digitlab.data.readers.source import check_unpacked_size, open_unzipped
from digitlab.errors import InputError

UNSIGNED_BYTES = b"\0\0\x08"
IMAGES_NAME = re.compile(r"images[-._]idx3[-._]ubyte(\.gz)?$", re.IGNORECASE)
LABELS_NAME = re.compile(r"labels[-._]idx1[-._]ubyte(\.gz)?$", re.IGNORECASE)


def read_idx(path: Path) -> Array:
    with open_unzipped(path) as file:
        magic = file.read(4)
        if len(magic) < 4 or magic[:3] != UNSIGNED_BYTES or not 1 <= magic[3] <= 3:
            raise InputError(f"not an IDX file of bytes (it starts with {magic.hex(' ') or 'nothing'})")
        header = file.read(4 * magic[3])
        if len(header) < 4 * magic[3]:
            raise InputError("cut off inside its header")
        shape = struct.unpack(f">{magic[3]}I", header)
        expected = math.prod(shape)
        check_unpacked_size(max(expected, *shape))
        content = file.read(expected + 1)
    if len(content) != expected:
        fault = "cut off" if len(content) < expected else "too long"
        raise InputError(f"{fault}; its header promises {expected:,} bytes of data")
    return np.frombuffer(content, np.uint8).reshape(shape)


def labels_beside(images: Path) -> Path | None:
    """The labels file that goes with an images file, under either spelling, zipped or not."""
    found = IMAGES_NAME.search(images.name)
    if not found:
        return None
    wanted = re.compile(re.escape(images.name[: found.start()]) + LABELS_NAME.pattern, re.IGNORECASE)
    neighbours = sorted(images.parent.iterdir())
    return next((path for path in neighbours if wanted.fullmatch(path.name) and path.is_file()), None)
