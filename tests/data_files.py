"""What the tests of the readers share."""

import numpy as np

from digitlab import InputError
from digitlab.data.readers.files import read_source
from digitlab.data.shipped import shipped

PIXEL_NAMES = [f"pixel{n}" for n in range(784)]


def digits(side=28, count=20):
    return shipped(side, "test")[:count]


def read(path, **options):
    notes = []
    items = list(read_source(path, note=notes.append, **options))
    for item in items:
        if isinstance(item, InputError):
            raise item
    return items, " ".join(notes)


def assert_twins(samples, data):
    assert np.array_equal([sample.grid for sample in samples], data.images)
    assert [sample.label for sample in samples] == [str(label) for label in data.labels]


def as_npz(tmp_path, images, data):
    np.savez(tmp_path / "d.npz", x=images, y=data.labels)
    return tmp_path / "d.npz"
