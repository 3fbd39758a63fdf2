"""Arrays of pictures with arrays of labels: IDX and NumPy files."""

import re
import tokenize
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from digitlab.arrays import Array
from digitlab.data.grids import side_of
from digitlab.data.readers.idx import labels_beside, read_idx
from digitlab.data.readers.labels import digit_labels
from digitlab.data.readers.pixels import native_grids
from digitlab.data.readers.source import Source, check_archive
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
PICTURES_WORD = re.compile(r"((?<![a-zA-Z])(x|images)|(?<![A-Z])X)(?![a-z])")  # in the name of an .npy
LABELS_WORDS = {"x": ("y",), "X": ("Y", "y"), "images": ("labels",)}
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


def read_numpy(source: Source) -> Iterator[Sample]:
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
    return array_samples(source, images, labels)


def npy_labels_beside(pictures: Path) -> Path | None:
    """As y_test.npy is to x_test.npy."""
    word = PICTURES_WORD.search(pictures.name)
    if not word or pictures.suffix.lower() != ".npy":
        return None
    names = (PICTURES_WORD.sub(each, pictures.name, count=1) for each in LABELS_WORDS[word[0]])
    return next((path for path in map(pictures.with_name, names) if path.is_file()), None)


def _labels_for(source: Source) -> Array | None:
    if not (beside := npy_labels_beside(source.path)):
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
