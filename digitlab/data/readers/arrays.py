"""Arrays of pictures with arrays of labels: IDX and NumPy files."""

import tokenize
import zipfile
import zlib
from collections.abc import Iterator

import numpy as np

from digitlab.arrays import Array
from digitlab.data.grids import side_of
from digitlab.data.readers.columns import fits
from digitlab.data.readers.idx import labels_beside, read_idx
from digitlab.data.readers.label_files import labels_file
from digitlab.data.readers.labels import digit_labels
from digitlab.data.readers.pixels import native_grids
from digitlab.data.readers.source import Item, Source, check_archive
from digitlab.data.readers.tables import Table, table_samples
from digitlab.errors import InputError
from digitlab.ink.sample import Sample

TRAINING_NAMES = (("x_train", "y_train"), ("train_images", "train_labels"))
ARRAY_NAMES = (
    ("x_test", "y_test"),
    ("test_images", "test_labels"),
    ("x", "y"),
    ("images", "labels"),
    ("data", "target"),
    *TRAINING_NAMES,
    ("arr_0", "arr_1"),
)
DAMAGE = (ValueError, EOFError, MemoryError, SyntaxError, tokenize.TokenError, zipfile.BadZipFile, zlib.error)


def read_idx_images(source: Source) -> Iterator[Sample]:
    images = read_idx(source.path)
    if images.ndim == 1:
        raise InputError("this holds labels; give the images file that goes with it")
    beside = labels_beside(source.path)
    if beside is None and source.for_training:
        raise InputError("training needs the labels-idx1-ubyte file that goes with it, beside it")
    if beside is None:
        return array_samples(source, images, None)
    try:
        labels = read_idx(beside)
    except InputError as error:
        raise InputError(f"its labels, {beside.name}: {error}") from None
    return array_samples(source, images, labels)


def read_numpy(source: Source) -> Iterator[Item]:
    try:
        # Never memory-mapped: a file that came in a zip is deleted while its samples are still in use.
        stored = np.load(source.path, allow_pickle=False)
        if isinstance(stored, np.ndarray):
            images, labels = stored[None] if side_of(stored.shape) else stored, _labels_for(source)
        else:
            with stored:
                images, labels = _named_arrays(source, stored)
    except InputError:
        raise
    except DAMAGE:
        raise InputError("not a NumPy file of plain numbers") from None
    if side_of(images.shape[1:]) or not images.size or images.dtype.kind not in "biuf":
        return array_samples(source, images, labels)
    if labels is None and images.ndim == 2 and fits(images.shape[1]):  # a table, with a column of labels
        table = Table(None, "row")
        table.add(list(range(1, len(images) + 1)), images)
        return table_samples(source, table)
    if side_of(images.shape[:-1]):
        source.say("the pictures lie along its last axis, and were read so")
        images = np.moveaxis(images, -1, 0)
        labels = labels.T if labels is not None and labels.shape[:1] == (10,) else labels  # if one-hot
    return array_samples(source, images, labels)


def _labels_for(source: Source) -> Array | None:
    if not (beside := labels_file(source.path)):
        return None
    source.say(f"took its labels from {beside.name}")
    try:
        with beside.open("rb") as file:
            return np.lib.format.read_array(file, allow_pickle=False)
    except DAMAGE:
        raise InputError(f"its labels, {beside.name}, are not a NumPy file of plain numbers") from None


def array_samples(source: Source, images: Array, labels: Array | None) -> Iterator[Sample]:
    grids = native_grids([images], source.say)
    texts = [None] * len(images) if labels is None else digit_labels(labels, len(images))
    for number, (grid, label) in enumerate(zip(grids, texts, strict=True), 1):
        yield Sample(grid=grid, label=label, source=f"{source.name}:{number}")


def _named_arrays(source: Source, stored: np.lib.npyio.NpzFile) -> tuple[Array, Array | None]:
    check_archive(source.path)
    keys = {key.lower(): key for key in stored}
    # A file with both splits must not lend its test digits to training.
    for pair in (*TRAINING_NAMES, *ARRAY_NAMES) if source.for_training else ARRAY_NAMES:
        if pair[0] in keys:
            used = [keys.pop(name) for name in pair if name in keys]
            if keys:
                source.say(f"read {' and '.join(used)}, and not {', '.join(keys.values())}")
            images, *labels = (np.asarray(stored[key]) for key in used)
            return images, labels[0] if labels else None
    found = ", ".join(keys) or "none"
    raise InputError(f"expected arrays named x_test and y_test, or x and y; found {found}")
