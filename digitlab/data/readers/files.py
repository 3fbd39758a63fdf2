"""Any file or folder of digits, as a stream of samples."""

import re
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from digitlab.data.dataset import DataSet
from digitlab.data.readers import idx
from digitlab.data.readers.arrays import read_idx_images, read_numpy
from digitlab.data.readers.delimited import read_delimited
from digitlab.data.readers.drawings import read_drawings
from digitlab.data.readers.folders import files_in, unzipped
from digitlab.data.readers.labels import DIGITS
from digitlab.data.readers.parquet import read_parquet
from digitlab.data.readers.pictures import read_pictures
from digitlab.data.readers.source import BYTE_ORDER_MARK, Item, Note, Source, ending, listed, open_unzipped
from digitlab.data.readers.unsupported import refuse_unsupported
from digitlab.data.readers.workbooks import read_workbook
from digitlab.errors import InputError
from digitlab.ink.sample import Sample

type Reader = Callable[[Source], Iterable[Item]]
COLLECTION = "collection:"
PICTURES = ("png", "jpg", "jpeg", "jfif", "webp", "gif", "bmp", "tif", "tiff", "avif", "heic", "heif")
SNIFFED_BYTES = 4096
MOST_DECISIONS = 20  # they go on the model's card, and a folder may hold thousands of files


def read_source(
    source: str | Path, *, note: Note = lambda _: None, for_training: bool = False, by_path: bool = False
) -> Iterator[Item]:
    """What cannot be read comes out as an error in its place, so that the rest still is."""
    if str(source).startswith(COLLECTION):
        return _read_collection(str(source).removeprefix(COLLECTION))
    if source == "":  # such as a shell's unset variable, which Path would take for this whole folder
        return iter([InputError("a file's name is empty")])
    path = Path(source).expanduser()
    if by_path:
        return _read(Source(path, path.as_posix(), note, for_training, f"{path.as_posix()}/"))
    return _read(Source(path, path.name or str(path), note, for_training))


def read_sources(sources: Sequence[str], note: Note) -> Iterator[Item]:
    """One after another. Files go by their paths where their names alone might not tell them apart."""
    paths = set(map(Path, sources))
    names_repeat = len({path.name for path in paths}) < len(paths)
    folders = [path for path in paths if path.is_dir() or ending(path) == "zip"]
    for source in sources:
        yield from read_source(source, note=note, by_path=names_repeat or len(folders) > 1)


def load_dataset(source: str, side: int, *, note: Note = lambda _: None) -> DataSet:
    """Every labelled single digit in a source. Any fault is an error, and `note` hears of the rest."""
    images, labels = [], []
    left_out = defaultdict(list)
    decisions: list[str] = []
    for item in read_source(source, note=decisions.append, for_training=True):
        if isinstance(item, InputError):
            raise item
        if reason := _unfit_for_training(item):
            left_out[reason].append(item.source)
        else:
            images.append(item.input(side))
            labels.append(item.label)
    omissions = [f"{len(names):,} {reason} ({listed(names)})" for reason, names in left_out.items()]
    name = source.removeprefix(COLLECTION) if source.startswith(COLLECTION) else Path(source).name
    if not images:
        raise InputError(f"{name}: found no labelled digits" + "".join(f"; {each}" for each in omissions))
    note(f"{name}: found {len(images):,} labelled digits.")
    for omission in omissions:
        note(f"{name}: left out {omission}.")
    for decision in decisions[:MOST_DECISIONS]:
        note(decision)
    if len(decisions) > MOST_DECISIONS:
        note(f"`digitlab evaluate` lists {len(decisions) - MOST_DECISIONS:,} more decisions.")
    return DataSet(np.array(images), np.array(labels).astype(np.uint8))


def _unfit_for_training(sample: Sample) -> str | None:
    if sample.label is None:
        return "with no digit for a label"
    if sample.label not in DIGITS:
        return "labelled with more than one digit"
    return "with no ink" if sample.is_blank else None


def _read_collection(name: str) -> Iterator[Item]:
    from digitlab.data.collections import samples_of

    try:
        yield from samples_of(name)
    except InputError as error:
        yield error


def _read(source: Source) -> Iterator[Item]:
    try:
        yield from _reader_for(source.path)(source)
    except InputError as error:
        yield source.error(error)
    except OSError as error:
        yield source.error(error.strerror or error)


def _reader_for(path: Path) -> Reader:
    if path.is_dir():
        return _read_folder
    if path.is_fifo():
        return _read_pipe
    with open_unzipped(path) as file:
        start = file.read(SNIFFED_BYTES).removeprefix(BYTE_ORDER_MARK)
        if not start.strip() and not file.read(1):
            raise InputError("the file is empty")
    refuse_unsupported(start, ending(path))
    if ending(path) in READERS:
        return READERS[ending(path)]
    if "ubyte" in path.name.lower():
        return read_idx_images
    return next((reader for pattern, reader in SIGNATURES if re.match(pattern, start)), read_delimited)


def _read_folder(folder: Source) -> Iterator[Item]:
    item = None
    for file, label in files_in(folder, _is_data_file):
        for item in _read(file):
            if isinstance(item, Sample) and item.label is None:
                item.label = label
            yield item
    if item is None:
        raise InputError("it holds no digits")


def _read_zip(archive: Source) -> Iterator[Item]:
    """A browser uploads a folder best as a zip."""
    with unzipped(archive) as folder:
        yield from _read_folder(archive._replace(path=folder))


def _read_pipe(pipe: Source) -> Iterator[Item]:
    """A pipe can be read only once, so the bytes that tell its kind would be lost to its reader."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, pipe.path.name)
        with pipe.path.open("rb") as stream, copy.open("wb") as file:
            shutil.copyfileobj(stream, file)
        yield from _read(pipe._replace(path=copy))


def _is_data_file(path: Path) -> bool:
    return ending(path) in READERS or bool(idx.IMAGES_NAME.search(path.name))


READERS: dict[str, Reader] = {
    **dict.fromkeys(PICTURES, read_pictures),
    **dict.fromkeys(("jsonl", "ndjson", "json"), read_drawings),
    **dict.fromkeys(("csv", "tsv"), read_delimited),
    **dict.fromkeys(("xlsx", "xlsm", "xls", "ods"), read_workbook),
    **dict.fromkeys(("npz", "npy"), read_numpy),
    "parquet": read_parquet,
    "zip": _read_zip,
}
ENDINGS = tuple(READERS)
ZIP_START = rb"(?s)PK\x03\x04.{26}"  # the name of its first file comes next
# For a file whose name does not say what it is. The first that matches counts.
SIGNATURES: tuple[tuple[bytes, Reader], ...] = (
    (idx.UNSIGNED_BYTES, read_idx_images),
    (rb"PAR1", read_parquet),
    (rb"\x93NUMPY", read_numpy),
    (ZIP_START + rb"\w+\.npy", read_numpy),
    (ZIP_START + rb"(\[Content_Types\]\.xml|_rels/|docProps/|xl/|mimetype)", read_workbook),
    (rb"PK\x03\x04", _read_zip),
    (rb"\s*[{\[]", read_drawings),
    (rb"[^\0]*\0", read_pictures),
)
