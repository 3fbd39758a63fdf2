"""Picture files, a sample for each page. Pillow is slow to import, so each function does that itself."""

from collections.abc import Iterator

import numpy as np

from digitlab.arrays import FULL_INK
from digitlab.data.readers.source import Item, Source
from digitlab.errors import InputError
from digitlab.ink.limits import MAX_PICTURE_BYTES
from digitlab.ink.sample import Sample


def read_pictures(source: Source) -> Iterator[Item]:
    from digitlab.ink.decoding import Picture
    from digitlab.ink.pictures import find_writing

    with source.path.open("rb") as file:
        picture = Picture(file.read(min(source.path.stat().st_size, MAX_PICTURE_BYTES + 1)))
    for note in picture.notes:
        source.say(note)
    pages = picture.pages()
    for number, page in enumerate(pages, 1):
        name = f"{source.name}:{number}" if len(pages) > 1 else source.name
        try:
            picture.turn_to(page)
            strokes = find_writing(picture).strokes
        except InputError as error:
            yield source.error(f"page {number}: {error}" if len(pages) > 1 else error)
        else:
            yield Sample(strokes, source=name, traced=True)


def embedded_picture(content: bytes) -> Sample:
    """A picture inside a data set. One of 28×28 or 8×8 is a row of it, still in the file's own levels."""
    from digitlab.ink.decoding import Picture
    from digitlab.ink.pictures import find_writing

    picture = Picture(content)
    side = picture.image.width
    if side == picture.image.height and side in FULL_INK:
        pixels = picture.pixels(side)
        if not np.ptp(pixels, axis=2).any():  # grey
            return Sample(grid=pixels[..., 0].copy())
    return Sample(find_writing(picture).strokes, traced=True)
