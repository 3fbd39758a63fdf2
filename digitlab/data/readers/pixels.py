"""A file's pixel values, brought to the data set's own form. What they mean is decided once for the file."""

from collections.abc import Iterator, Sequence

import numpy as np

from digitlab.arrays import Array, Grey, Images
from digitlab.data.grids import side_of
from digitlab.data.readers.levels import choose_conversion
from digitlab.data.readers.orientation import is_transposed
from digitlab.data.readers.source import Note
from digitlab.errors import InputError

ROWS_AT_ONCE = 2000  # converted as they are asked for, so that the file is never held twice
ROWS_EXAMINED = 1000


def native_grids(blocks: Sequence[Array], say: Note) -> Iterator[Grey]:
    """Each picture upright, with paper 0 and full ink 255, or 16 for 8×8. `say` hears what that took."""
    stacks = [_as_pictures(block) for block in blocks]
    count = sum(map(len, stacks))
    if not count:
        raise InputError("there are no pictures in it")
    step = -(-count // ROWS_EXAMINED)
    examined = np.concatenate([stack[::step] for stack in stacks]).astype(np.float32)
    convert = choose_conversion(stacks, examined, say)
    transposed = is_transposed(convert(examined), say)

    def grids() -> Iterator[Grey]:
        for stack in stacks:
            for start in range(0, len(stack), ROWS_AT_ONCE):
                images = convert(stack[start : start + ROWS_AT_ONCE])
                yield from np.ascontiguousarray(images.mT) if transposed else images

    return grids()


def _as_pictures(block: Array) -> Images:
    side = side_of(block.shape[1:])
    if side is None or block.dtype.kind not in "biuf":
        raise InputError(f"expected numbers for pictures of 28×28 or 8×8, found shape {block.shape}")
    return (block.view(np.uint8) if block.dtype == bool else block).reshape(-1, side, side)
