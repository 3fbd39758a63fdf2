"""Every labelled set that a page can show, under one interface, with a link to each digit."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from cachetools import LRUCache, cached

from digitlab.arrays import NOT_A_DIGIT, Array, Grey, Images
from digitlab.data import collections
from digitlab.data.dataset import DataSet, picture_hashes
from digitlab.data.grids import from_hex, to_hex
from digitlab.data.handwriting.generate import generated
from digitlab.data.shipped import common_test_set, shipped
from digitlab.errors import InputError
from digitlab.ink.sample import Sample

PIXELS = "pixels"
TEST_SETS = {28: "mnist-test", 8: "8x8-test"}
TRAINING_SETS = {28: "mnist-train", 8: "8x8-train"}
BUILT_IN: dict[str, tuple[str, Callable[[], DataSet]]] = {
    "mnist-test": ("MNIST test set", lambda: shipped(28, "test")),
    "mnist-train": ("MNIST training set", lambda: shipped(28, "train")),
    "8x8-test": ("8×8 test set", lambda: shipped(8, "test")),
    "8x8-train": ("8×8 training set", lambda: shipped(8, "train")),
    "generated": ("Generated handwriting", lambda: generated(2000, 200, 28, seed=0)),
}


@dataclass(frozen=True, eq=False)
class DataView:
    key: str
    name: str
    side: int  # of the pictures that are shown
    labels: Array
    ids: Array  # what a link calls each row
    images: Callable[[int], Images]  # all rows, as a model of this side gets them
    collection: collections.Collection | None = None

    def __len__(self) -> int:
        return len(self.labels)

    def picture(self, row: int) -> Grey:
        return self.images(self.side)[row]

    def rows_labelled(self, label: int) -> Array:
        """All rows, if the label is negative."""
        return np.flatnonzero((self.labels == label) | (label < 0))

    @cached_property
    def class_means(self) -> dict[int, Grey]:
        images = self.images(self.side)
        return {label: images[self.labels == label].mean(axis=0) for label in np.unique(self.labels).tolist()}

    def distinct(self, side: int) -> tuple[Array, Array, Array]:
        """The distinct pictures' sorted hashes, the first row of each, and each row's place among them."""
        if side not in self._distinct:
            hashes = picture_hashes(self.images(side))
            self._distinct[side] = np.unique(hashes, return_index=True, return_inverse=True)
        return self._distinct[side]

    @cached_property
    def _distinct(self) -> dict[int, tuple[Array, Array, Array]]:
        return {}

    def link(self, row: int) -> str:
        return f"{self.key}.{self.ids[row]}"


def label_name(label: int, other: str = "not a digit") -> str:
    return other if label == NOT_A_DIGIT else str(label)


def collection_names() -> dict[str, str]:
    """The collections that have had drawings, by their view's key. None, if their file is damaged."""
    try:
        return {collection_key(each): each.name for each in _stored_collections() if each.revision}
    except InputError:
        return {}


def collections_problem() -> str | None:
    """Why `collection_names` is empty, for a page to mention while it carries on."""
    try:
        _stored_collections()
    except InputError as error:
        return str(error)
    return None


def _stored_collections() -> list[collections.Collection]:
    return collections.collections() if collections.database().exists() else []


def collection_key(collection: collections.Collection) -> str:
    return f"collection-{collection.id}"


def data_view(key: str, may_be_empty: bool = False) -> DataView:
    if key in BUILT_IN:
        return _built_in(key)
    for collection in collections.collections():
        if key == collection_key(collection):
            found = _collected(collections.database(), collection)
            if not len(found) and not may_be_empty:
                raise InputError("This collection has no drawings yet.")
            return found
    raise InputError("That data set does not exist.")


def link_to(picture: Grey) -> str:
    """For a picture that is in no data set, such as a mean or a distortion: the link carries it."""
    return f"{PIXELS}.{to_hex(picture)}"


def follow(link: str) -> Sample:
    """The digit that `DataView.link` or `link_to` named."""
    key, _, number = link.rpartition(".")
    if key == PIXELS:
        return Sample(grid=from_hex(number))
    found = data_view(key)
    rows = np.flatnonzero(found.ids == (int(number) if number.isdecimal() and len(number) < 12 else -1))
    if len(rows) and key in BUILT_IN:
        return Sample(grid=found.picture(rows[0]), label=label_name(found.labels[rows[0]]))
    for _, sample in collections.drawings(found.ids[rows].tolist()):
        return sample
    raise InputError("That digit does not exist.")


@cache
def _built_in(key: str) -> DataView:
    name, load = BUILT_IN[key]
    data = load()
    own_side = data.images.shape[1]

    @cache
    def images(side: int) -> Images:
        if key == TEST_SETS[28]:
            return common_test_set(side).images
        return (
            data.images
            if side == own_side
            else np.array([Sample(grid=grid).input(side) for grid in data.images])
        )

    return DataView(key, name, own_side, data.labels, np.arange(len(data)), images)


def collection_view(collection: collections.Collection, labels: dict[int, int]) -> DataView:
    """Of these drawings, by id, or of those among them that still exist."""
    ids, images = collections.model_inputs(list(labels))
    found = np.array([labels[drawing] for drawing in ids.tolist()], np.uint8)
    return DataView(
        collection_key(collection), collection.name, 28, found, ids, images.__getitem__, collection
    )


@cached(LRUCache(2), condition=threading.Condition())  # those who ask at once wait for the first
def _collected(_database: Path, collection: collections.Collection) -> DataView:
    return collection_view(collection, dict(collections.listing(collection.id)))
