"""Pictures with their labels."""

import hashlib
from dataclasses import dataclass

import numpy as np

from digitlab.arrays import Array, Images


@dataclass(frozen=True, eq=False)
class DataSet:
    images: Images  # (n, 28, 28) in 0-255, or (n, 8, 8) in 0-16
    labels: Array  # (n,)

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, rows: slice | Array) -> DataSet:
        return DataSet(self.images[rows], self.labels[rows])

    def __add__(self, other: DataSet) -> DataSet:
        return DataSet(
            np.concatenate((self.images, other.images)), np.concatenate((self.labels, other.labels))
        )

    def subsample(self, count: int) -> DataSet:
        """At most `count` rows from all over the set, and the same ones every time."""
        if count >= len(self):
            return self
        return self[np.random.default_rng(0).choice(len(self), count, replace=False)]

    def checksum(self) -> str:
        digest = hashlib.sha256(np.ascontiguousarray(self.images).data)
        digest.update(self.labels.astype(np.uint8).tobytes())
        return digest.hexdigest()


def picture_hashes(images: Images) -> Array:
    """A 64-bit number for each picture, by which a model can be asked whether it learned from it."""
    pixels = np.rint(images).astype(np.uint8) if images.dtype != np.uint8 else images
    digests = b"".join(hashlib.blake2b(picture.tobytes(), digest_size=8).digest() for picture in pixels)
    return np.frombuffer(digests, "<u8")


def are_new(images: Images, learned: Array) -> Array:
    """For each picture, whether it is not among these `picture_hashes`."""
    return ~np.isin(picture_hashes(images), learned)
