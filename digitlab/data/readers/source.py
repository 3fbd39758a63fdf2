"""What every reader is given, and what it gives back."""

import gzip
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path
from typing import NamedTuple

from digitlab.errors import InputError, TooLargeError
from digitlab.ink.sample import Sample

MAX_UNPACKED_BYTES = 1_000_000_000
GZIP_SIGNATURE = b"\x1f\x8b"
BYTE_ORDER_MARK = b"\xef\xbb\xbf"
TRAINING_SPLIT = re.compile(r"(?<![a-z])train", re.IGNORECASE)
TEST_SPLIT = re.compile(r"(?<![a-z])(test|t10k)", re.IGNORECASE)
MOST_LISTED = 5

type Item = Sample | InputError  # an error stands in the place of what could not be read
type Note = Callable[[str], object]  # is told each thing that was decided or left out, as a sentence


class Source(NamedTuple):
    path: Path
    name: str  # as the user knows it: from the folder or zip that they gave
    note: Note
    for_training: bool = False
    prefix: str = ""  # goes before the names of the files inside it
    in_folder: bool = False  # so the user did not ask for this very file

    def say(self, decision: str) -> None:
        self.note(f"{self.name}: {decision}.")

    def error(self, cause: object) -> InputError:
        return InputError(f"{self.name}: {cause}")

    def without_test_split(self, parts: Sequence[str]) -> list[str]:
        """The files or sheets to read. One that has both splits must not lend its test digits to training."""
        training = {part for part in parts if TRAINING_SPLIT.search(part)}
        test = {part for part in parts if TEST_SPLIT.search(part)} - training
        if not (self.for_training and training and test):
            return list(parts)
        self.say(f"left out the test split ({listed(sorted(test))})")
        return [part for part in parts if part not in test]


def listed(names: Sequence[str]) -> str:
    more = len(names) - MOST_LISTED
    return ", ".join(names[:MOST_LISTED]) + (f" and {more:,} more" if more > 0 else "")


def ending(path: Path) -> str:
    return path.name.lower().removesuffix(".gz").rpartition(".")[2]


@contextmanager
def open_unzipped(path: Path) -> Iterator[BufferedIOBase]:
    """Open a file that may be gzipped. Browsers unzip downloads and keep the name, so look inside."""
    with path.open("rb") as file:
        try:
            yield gzip.GzipFile(fileobj=file) if file.peek(2).startswith(GZIP_SIGNATURE) else file
        except EOFError, gzip.BadGzipFile, zlib.error:
            raise InputError("the gzip data is cut off or damaged") from None


def check_unpacked_size(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise TooLargeError(f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**9} GB")


def check_archive(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        check_unpacked_size(sum(entry.file_size for entry in archive.infolist()))
