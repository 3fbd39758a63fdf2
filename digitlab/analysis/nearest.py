"""The pictures that are most like this one, pixel for pixel."""

import numpy as np

from digitlab.arrays import Array, Grey, Images

BLOCK = 4
FIRST_CANDIDATES = 256
ROWS_AT_ONCE = 1024


def block_means(images: Images) -> Array:
    """Each picture as the means of its 4×4 blocks: (n, blocks)."""
    blocks = images.shape[-1] // BLOCK
    rows = images.reshape(len(images), blocks, BLOCK, -1).sum(axis=2, dtype=np.uint16)
    sums = sum(rows[..., n::BLOCK] for n in range(BLOCK))
    return np.reshape(sums, (len(images), -1)).astype(np.float32) / BLOCK**2


def nearest_rows(images: Images, means: Array, picture: Grey, how_many: int) -> Array:
    """Rows of `images`, nearest first. `means` is their `block_means`.

    Two pictures are at least as far apart as their block means are, which rules out most rows cheaply.
    """
    picture = np.rint(picture).astype(np.uint8)
    lower_bounds = BLOCK**2 * _squared_distances(means, block_means(picture[None]))
    likely = np.argpartition(lower_bounds, FIRST_CANDIDATES)[:FIRST_CANDIDATES]
    far_enough = np.sort(_squared_distances(images[likely], picture))[how_many - 1]
    possible = np.flatnonzero(lower_bounds <= far_enough + 1)  # one more, for rounding
    return possible[np.argsort(_squared_distances(images[possible], picture), kind="stable")[:how_many]]


def _squared_distances(rows: Array, one: Array) -> Array:
    distances = np.empty(len(rows), np.float32)
    for start in range(0, len(rows), ROWS_AT_ONCE):
        chunk = slice(start, start + ROWS_AT_ONCE)
        differences = np.subtract(rows[chunk], one, dtype=np.float32).reshape(-1, one.size)
        distances[chunk] = np.einsum("ij,ij->i", differences, differences)
    return distances
