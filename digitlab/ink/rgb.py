"""A decoded picture of any mode, as plain RGB pixels."""

import numpy as np
from PIL import Image

from digitlab.arrays import Array
from digitlab.errors import InputError

PIXELS_AT_ONCE = 2_000_000  # converted in strips, so that a large picture is never held twice
COLOURS_EXAMINED = 20_000
SHEET_FILL = 0.7  # of its bounding box; ink fills less
SHEET_CONTRAST = 60  # a sheet has ink on it, and ink is all one colour


def rgb_pixels(image: Image.Image, shrink: int, turn: Image.Transpose | None) -> Array:
    image = _reduced(image, shrink)
    if turn is not None:
        image = image.transpose(turn)
    if image.mode == "F":  # converting 16 bits to 8 would clip, not scale
        image = Image.fromarray(_stretched(np.asarray(image))).convert("RGB")
    pixels = np.asarray(image)
    return _on_paper(pixels) if image.mode == "RGBA" else pixels


def picture_from_array(array: Array) -> Image.Image:
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    if not (array.ndim == 2 or (array.ndim == 3 and array.shape[2] in (3, 4))):
        raise InputError(
            f"expected one picture as (height, width) or (height, width, 3 or 4), got shape {array.shape}"
        )
    return Image.fromarray(array if array.dtype == np.uint8 else _stretched(array))


def _reduced(image: Image.Image, shrink: int) -> Image.Image:
    """In RGB, RGBA or, for more than 8 bits, floating point."""
    mode = "F" if image.mode.startswith(("I", "F")) else "RGBA" if image.has_transparency_data else "RGB"
    if shrink == 1:
        return image if image.mode == mode else image.convert(mode)
    small = Image.new(mode, (-(-image.width // shrink), -(-image.height // shrink)))
    rows = shrink * max(1, PIXELS_AT_ONCE // (image.width * shrink))
    for top in range(0, image.height, rows):
        strip = image.crop((0, top, image.width, min(top + rows, image.height)))
        small.paste(strip.convert(mode).reduce(shrink), (0, top // shrink))
    return small


def _on_paper(rgba: Array) -> Array:
    """Put something behind transparent pixels that does not hide the ink or pass for it."""
    colours, alpha = rgba[..., :3], rgba[..., 3]
    solid = alpha > alpha.max() // 2
    if solid.all() or not solid.any():
        return colours * solid[..., None]
    visible = colours[solid][:: max(1, solid.sum() // COLOURS_EXAMINED)]
    filled = solid.sum() / (solid.any(axis=0).sum() * solid.any(axis=1).sum())
    if filled < SHEET_FILL or np.ptp(visible, axis=0).max() < SHEET_CONTRAST:  # what is solid is the ink
        return np.repeat(255 - alpha[..., None], 3, axis=2)
    return np.where(solid[..., None], colours, np.median(visible, axis=0).astype(np.uint8))


def _stretched(values: Array) -> Array:
    values = np.nan_to_num(values.astype(np.float32), posinf=0, neginf=0)
    values -= values.min(initial=0)
    return np.rint(values * (255 / (values.max(initial=0) or 1))).astype(np.uint8)
