"""Named arrays in one file, with no pickle."""

import io
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from digitlab.arrays import Array
from digitlab.errors import InputError, TooLargeError

MAX_UNPACKED_BYTES = 1_000_000_000


def pack(arrays: Mapping[str, Any], compress: bool = False) -> bytes:
    buffer = io.BytesIO()
    (np.savez_compressed if compress else np.savez)(buffer, **arrays)
    return buffer.getvalue()


def unpack(path: Path) -> dict[str, Array]:
    try:
        with path.open("rb") as file:
            if sum(entry.file_size for entry in zipfile.ZipFile(file).infolist()) > MAX_UNPACKED_BYTES:
                raise TooLargeError(f"{path.name} unpacks to more than the limit of 1 GB")
            file.seek(0)
            arrays = dict(np.load(file, allow_pickle=False))
    except TooLargeError:
        raise
    except (
        OSError,
        EOFError,
        ValueError,
        MemoryError,
        RuntimeError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise InputError(f"{path.name} is missing, damaged or not made of plain arrays") from error
    if not all(isinstance(array, np.ndarray) for array in arrays.values()):
        raise InputError(f"{path.name} holds something other than arrays")
    return arrays
