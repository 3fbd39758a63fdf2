"""Any file or folder of digits, as a stream of samples."""

import re
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path

import numpy as np

from digitlab.arrays import Array
from digitlab.data.dataset import DataSet
from digitlab.data.grids import digit_labels, in_native_units
from digitlab.data.readers.idx import IMAGES_NAME, MAX_ARRAY_BYTES, labels_beside, open_unzipped, read_idx
from digitlab.data.readers.tables import read_table
from digitlab.errors import InputError, TooLargeError
from digitlab.ink.sample import Sample
from digitlab.ink.strokes import MAX_DRAWING_BYTES, check_strokes, parse_drawing

Item = Sample | InputError
COLLECTION = "collection:"
PICTURES = ("png", "jpg", "jpeg", "webp", "gif", "bmp", "tif", "tiff", "avif", "heic", "heif")
TRAINING_NAMES = ("x_train", "y_train")
ARRAY_NAMES = (
    ("x_test", "y_test"),
    ("x", "y"),
    ("images", "labels"),
    ("data", "target"),
    TRAINING_NAMES,
    ("arr_0", "arr_1"),
)
MAX_ZIPPED_FILES = 200_000
BYTE_ORDER_MARK = b"\xef\xbb\xbf"


def read_source(source: str | Path, for_training: bool = False) -> Iterator[Item]:
    """What cannot be read comes out as an error in its place, so that the rest still is."""
    if str(source).startswith(COLLECTION):
        from digitlab.data.collections import samples_of

        return _contained("", lambda: samples_of(str(source).removeprefix(COLLECTION)))
    path = Path(source).expanduser()
    if for_training and _ending(path) == "npz":  # a file with both splits must not lend its test digits
        return _contained(path.name, lambda: _read_arrays(path, (TRAINING_NAMES, *ARRAY_NAMES)))
    return _contained(
        path.name, lambda: _read_folder(path, for_training) if path.is_dir() else _reader_for(path)(path)
    )


def load_dataset(source: str, side: int) -> DataSet:
    """Every labelled single digit in a source. Any fault is an error: nothing is dropped unseen."""
    images, labels = [], []
    for item in read_source(source, for_training=True):
        if isinstance(item, InputError):
            raise item
        if item.label is not None and len(item.label) == 1 and not item.is_blank:
            images.append(item.input(side))
            labels.append(int(item.label))
    if not images:
        raise InputError(f"{Path(source).name}: found no labelled digits")
    return DataSet(np.array(images), np.array(labels, np.uint8))


def _contained(name: str, read: Callable[[], Iterable[Item]]) -> Iterator[Item]:
    try:
        yield from read()
    except (InputError, OSError) as error:
        cause = str(error.strerror or error) if isinstance(error, OSError) else str(error)
        yield InputError(cause if cause.startswith(name) else f"{name}: {cause}")


def _reader_for(path: Path) -> Callable[[Path], Iterable[Item]]:
    with open_unzipped(path) as file:
        start = file.read(4096)
    if not start.strip():
        raise InputError("the file is empty")
    if _ending(path) in READERS:
        return READERS[_ending(path)]
    if start.startswith(b"\0\0\x08") or "ubyte" in path.name.lower():
        return _read_idx
    if start.removeprefix(BYTE_ORDER_MARK).lstrip().startswith(b"{"):
        return _read_drawings
    if _ending(path) in ("xlsx", "xls", "ods"):
        raise InputError("save the spreadsheet as CSV first")
    return _read_picture if b"\0" in start else read_table


def _ending(path: Path) -> str:
    return path.name.lower().removesuffix(".gz").rpartition(".")[2]


def _read_folder(folder: Path, for_training: bool = False) -> Iterator[Item]:
    """Pictures take their label from the folder they are in, if its name is a number."""

    def natural(path: Path) -> list[str]:
        return [
            part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", path.as_posix().lower())
        ]

    paths = [
        path
        for path in sorted(folder.rglob("*"), key=natural)
        if path.is_file()
        and (IMAGES_NAME.search(path.name) or _ending(path) in READERS)
        and not any(part.startswith((".", "__MACOSX")) for part in path.relative_to(folder).parts)
    ]
    if not paths:
        raise InputError("the folder holds no pictures, drawings or tables")
    for path in paths:
        name = path.absolute().parent.name
        inside = path.parent.relative_to(folder)
        for item in read_source(path, for_training):
            if isinstance(item, InputError):
                yield InputError(f"{inside.as_posix()}/{item}" if inside.parts else str(item))
                continue
            if item.label is None and re.fullmatch(r"[0-9]+", name):
                item.label = name
            item.source = (inside / item.source).as_posix()
            yield item


def _read_zip(path: Path) -> Iterator[Item]:
    """A browser uploads a folder best as a zip."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            with zipfile.ZipFile(path) as archive:
                entries = [
                    entry for entry in archive.infolist() if not entry.filename.lower().endswith(".zip")
                ]
                if (
                    len(entries) > MAX_ZIPPED_FILES
                    or sum(entry.file_size for entry in entries) > MAX_ARRAY_BYTES
                ):
                    raise TooLargeError(f"a zip may hold at most {MAX_ZIPPED_FILES:,} files and 1 GB")
                archive.extractall(folder, entries)  # which keeps every name inside the folder
        except (zipfile.BadZipFile, zlib.error, RuntimeError):
            raise InputError("the zip is damaged or locked") from None
        yield from _read_folder(Path(folder))


def _read_picture(path: Path) -> Iterator[Item]:
    from digitlab.ink.pictures import MAX_PICTURE_BYTES, read_picture  # Pillow is slow to import

    with path.open("rb") as file:
        content = file.read(min(path.stat().st_size, MAX_PICTURE_BYTES + 1))
    yield Sample(read_picture(content).strokes, source=path.name, traced=True)


def _read_drawings(path: Path) -> Iterator[Item]:
    with open_unzipped(path) as file:
        lines = enumerate(iter(lambda: file.readline(MAX_DRAWING_BYTES + 1), b""), 1)
        filled = (
            (n, line.removeprefix(BYTE_ORDER_MARK))
            for n, line in lines
            if line.removeprefix(BYTE_ORDER_MARK).strip()
        )
        first = next(filled)
        if first[1].strip() in (b"{", b'{"strokes": ['):  # one drawing, set out over many lines
            first = first[0], first[1] + file.read(MAX_DRAWING_BYTES)
        for number, line in chain([first], filled):
            try:
                drawing = parse_drawing(line)
                strokes = check_strokes(drawing.get("strokes"))
                yield Sample(strokes, label=_label(drawing.get("label")), source=f"{path.name}:{number}")
            except InputError as error:
                yield InputError(f"{path.name}: line {number}: {error}")
                rest = line
                while rest and not rest.endswith(b"\n"):  # pass over the rest of a line that is too long
                    rest = file.readline(MAX_DRAWING_BYTES)


def _label(label: object) -> str | None:
    """A label that is not a number, such as "cat", says nothing about digits."""
    found = re.fullmatch(r"([0-9]+)(\.0)?", str(label).strip())
    return found[1] if found else None


def _read_idx(path: Path) -> Iterator[Item]:
    images = read_idx(path)
    if images.ndim == 1:
        raise InputError("this holds labels; give the images file that goes with it")
    beside = labels_beside(path)
    return _rows(path, images, read_idx(beside) if beside else None)


def _read_arrays(path: Path, names: Iterable[tuple[str, str]] = ARRAY_NAMES) -> Iterator[Item]:
    try:
        if not zipfile.is_zipfile(path):
            array = np.load(path, mmap_mode="r", allow_pickle=False)
            return _rows(path, np.asarray(array[None] if array.size in (64, 784) else array), None)
        with np.load(path, allow_pickle=False) as stored:
            if sum(entry.file_size for entry in stored.zip.infolist()) > MAX_ARRAY_BYTES:
                raise TooLargeError("it unpacks to more than the limit of 1 GB")
            keys = {key.lower(): key for key in stored}
            for images, labels in names:
                if images in keys:
                    return _rows(path, stored[keys[images]], stored[keys[labels]] if labels in keys else None)
    except InputError:
        raise
    except (ValueError, EOFError, MemoryError, zipfile.BadZipFile, zlib.error):
        raise InputError("not a NumPy file of plain numbers") from None
    raise InputError(
        f"expected arrays named x_test and y_test, or x and y; found {', '.join(keys) or 'none'}"
    )


def _rows(path: Path, images: Array, labels: Array | None) -> Iterator[Item]:
    grids = in_native_units(images)
    answers = [None] * len(grids) if labels is None else digit_labels(labels, len(grids))
    pairs = enumerate(zip(grids, answers, strict=True), 1)
    return (Sample(grid=grid, label=label, source=f"{path.name}:{n}") for n, (grid, label) in pairs)


READERS: dict[str, Callable[[Path], Iterable[Item]]] = {
    **dict.fromkeys(PICTURES, _read_picture),
    **dict.fromkeys(("jsonl", "ndjson", "json"), _read_drawings),
    **dict.fromkeys(("csv", "tsv"), read_table),
    **dict.fromkeys(("npz", "npy"), _read_arrays),
    "zip": _read_zip,
}
