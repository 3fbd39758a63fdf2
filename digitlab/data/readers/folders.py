"""The files in a folder or a zip, with the labels that their folders give them."""

import lzma
import os
import re
import tempfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from digitlab.data.readers import idx
from digitlab.data.readers.label_files import labels_file
from digitlab.data.readers.labels import class_labels
from digitlab.data.readers.source import Source, check_archive, ending, listed
from digitlab.errors import InputError, TooLargeError

MAX_ZIPPED_FILES = 200_000
# What systems and office programs leave behind.
LITTER = re.compile(r"(^|/)(\.|~\$|__MACOSX|thumbs\.db$|desktop\.ini$)", re.IGNORECASE)
ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, UnicodeDecodeError, RuntimeError)


def files_in(folder: Source, is_data_file: Callable[[Path], bool]) -> Iterator[tuple[Source, str | None]]:
    """Each file to read, in natural order, and the label that its folder's name stands for."""
    paths = _contents(folder)
    names = sorted(paths, key=_natural_order)
    wanted = {name for name in names if paths[name].is_file() and is_data_file(paths[name])}
    others = [name for name in names if name not in wanted and not idx.LABELS_NAME.search(name)]
    if not wanted:
        only = f", only {listed(others)}" if others else ""
        raise InputError(f"it holds no pictures, drawings or tables{only}")
    if others:
        folder.say(f"passed over what is not a picture, a drawing or a table ({listed(others)})")

    copies = wanted & {f"{name}.gz" for name in wanted}  # torchvision keeps MNIST both ways
    if copies:
        folder.say(f"passed over the gzipped copies of other files ({listed(sorted(copies))})")

    label_files = {labels_file(paths[name]) for name in wanted}
    wanted -= copies | {name for name in wanted if paths[name] in label_files}
    names = folder.without_test_split([name for name in names if name in wanted])
    parents = {name: paths[name].absolute().parent.name for name in names}
    labels = class_labels(parents.values())
    respelt = [f"“{parent}” as {label}" for parent, label in labels.items() if label not in (None, parent)]
    if respelt:
        folder.say(f"took folders' names as labels: {listed(respelt)}")
    for name in names:
        file = folder._replace(path=paths[name], name=folder.prefix + name, in_folder=True)
        yield file, labels[parents[name]]


def _contents(folder: Source) -> dict[str, Path]:
    """All that is under a folder, by its name from there, but for litter and the subfolders themselves."""
    found = {path.relative_to(folder.path).as_posix(): path for path in folder.path.rglob("*")}
    paths = {name: path for name, path in found.items() if not LITTER.search(name)}
    subfolders = {name: path for name, path in paths.items() if path.is_dir()}
    shut = [name for name, path in subfolders.items() if path.is_symlink() or not os.access(path, os.R_OK)]
    if shut:
        folder.say(f"passed over folders that are links, or that you may not read ({listed(sorted(shut))})")
    return {name: path for name, path in paths.items() if name not in subfolders}


@contextmanager
def unzipped(source: Source) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        try:
            with zipfile.ZipFile(source.path) as archive:
                archive.extractall(folder, _entries(archive, source))  # keeps every name inside the folder
        except ZIP_DAMAGE:
            raise InputError("the zip is damaged, locked, or packed in an unusual way") from None
        yield Path(folder)


def _entries(archive: zipfile.ZipFile, source: Source) -> list[zipfile.ZipInfo]:
    check_archive(source.path)
    if len(archive.infolist()) > MAX_ZIPPED_FILES:
        raise TooLargeError(f"a zip may hold at most {MAX_ZIPPED_FILES:,} files")
    for entry in archive.infolist():
        entry.filename = entry.filename.replace("\\", "/")  # as Windows PowerShell writes them
    files = [entry for entry in archive.infolist() if entry.filename and not entry.is_dir()]
    for name, count in Counter(entry.filename for entry in files).most_common(1):
        if count > 1:
            raise InputError(f"the zip holds {count} files named {name}")
    inner = {entry.filename for entry in files if ending(Path(entry.filename)) == "zip"}
    if inner:  # each could unpack to the limit again
        source.say(f"passed over the zips inside it ({listed(sorted(inner))})")
    return [entry for entry in files if entry.filename not in inner]


def _natural_order(name: str) -> list[str]:
    """So that 2.png comes before 10.png."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name.lower())]
