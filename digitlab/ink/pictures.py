"""Picture files, as phones and paint programs save them, into plain pixels."""

import io
import warnings
from typing import NamedTuple

import numpy as np
import pillow_heif
from PIL import Image, ImageOps

from digitlab.arrays import Array, Grey, Strokes
from digitlab.errors import InputError, TooLargeError
from digitlab.ink.paper import find_ink
from digitlab.ink.trace import trace

MAX_PICTURE_BYTES = 25_000_000
MAX_PIXELS = 64_000_000
WORKING_SIDE = 1000  # larger pictures are shrunk to between this and twice this
FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "AVIF", "HEIF")
TOO_MANY_PIXELS = f"a picture may have at most {MAX_PIXELS // 10**6} megapixels"

pillow_heif.register_heif_opener()
warnings.simplefilter("ignore", Image.DecompressionBombWarning)  # our own limit is lower


class Found(NamedTuple):
    pixels: Array  # upright, opaque and perhaps shrunk
    ink: Grey  # a mask of the same size
    strokes: Strokes  # in pixels of the upright original
    scale: float  # original pixels to each of these


def open_picture(content: bytes) -> Image.Image:
    """Read the header only, so that a huge picture is refused before it is decoded."""
    if len(content) > MAX_PICTURE_BYTES:
        raise TooLargeError(f"a picture may take at most {MAX_PICTURE_BYTES // 10**6} MB")
    try:
        return Image.open(io.BytesIO(content), formats=FORMATS)
    except Image.DecompressionBombError:
        raise TooLargeError(TOO_MANY_PIXELS) from None
    except (OSError, ValueError, EOFError, RuntimeError):
        raise InputError("not a picture: expected PNG, JPEG, WebP, GIF, BMP, TIFF, AVIF or HEIC") from None


def read_picture(source: bytes | Image.Image) -> Found:
    picture = open_picture(source) if isinstance(source, bytes) else source
    longest = max(picture.size)
    if picture.width * picture.height > MAX_PIXELS:
        raise TooLargeError(TOO_MANY_PIXELS)
    if not min(picture.size):
        raise InputError("the picture has no pixels")
    try:
        if picture is not source:  # JPEG can shrink as it decodes, but that changes the object
            picture.draft(
                None,
                (picture.width * WORKING_SIDE // longest or 1, picture.height * WORKING_SIDE // longest or 1),
            )
        pixels = _plain_pixels(ImageOps.exif_transpose(picture))
    except (OSError, ValueError, EOFError, SyntaxError, RuntimeError):
        raise InputError("the picture is cut off or damaged") from None
    ink = find_ink(pixels)
    scale = longest / max(ink.shape)
    return Found(pixels, ink, [stroke * scale for stroke in trace(ink)], scale)


def picture_from_array(array: Array) -> Image.Image:
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    if not (array.ndim == 2 or (array.ndim == 3 and array.shape[2] in (3, 4))):
        raise InputError(
            f"expected one picture as (height, width) or (height, width, 3 or 4), got shape {array.shape}"
        )
    return Image.fromarray(array if array.dtype == np.uint8 else _stretched(array))


def _plain_pixels(picture: Image.Image) -> Array:
    if picture.mode.startswith(("I", "F")):  # converting 16 bits to 8 would clip, not scale
        picture = Image.fromarray(_stretched(np.asarray(picture)))
    picture = picture.convert("RGBA" if picture.has_transparency_data else "RGB")
    picture = picture.reduce(max(1, max(picture.size) // WORKING_SIDE))
    pixels = np.asarray(picture)
    return _on_paper(pixels) if picture.mode == "RGBA" else pixels


def _on_paper(rgba: Array) -> Array:
    """Put something behind transparent pixels that does not hide the ink or pass for it."""
    colours, alpha = rgba[..., :3], rgba[..., 3]
    solid = alpha > alpha.max() // 2
    if solid.all() or not solid.any():
        return colours * solid[..., None]
    visible = colours[solid][:: max(1, solid.sum() // 20_000)]
    filled = solid.sum() / (solid.any(axis=0).sum() * solid.any(axis=1).sum())
    if filled < 0.7 or np.ptp(visible, axis=0).max() < 60:  # what is solid is the ink itself
        return np.repeat(255 - alpha[..., None], 3, axis=2)
    return np.where(solid[..., None], colours, np.median(visible, axis=0).astype(np.uint8))


def _stretched(values: Array) -> Array:
    values = np.nan_to_num(values.astype(np.float32), posinf=0, neginf=0)
    values -= values.min(initial=0)
    return np.rint(values * (255 / (values.max(initial=0) or 1))).astype(np.uint8)
