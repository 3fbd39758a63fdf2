"""Picture files, as phones and paint programs save them, decoded no larger than is needed."""

import io
import re
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import pillow_heif
from PIL import ExifTags, Image, ImageSequence

from digitlab.arrays import Array
from digitlab.errors import InputError, TooLargeError
from digitlab.ink.limits import MAX_PAGES, MAX_PICTURE_BYTES, MAX_PIXELS
from digitlab.ink.rgb import rgb_pixels

FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "AVIF", "HEIF")
JPEGS = ("JPEG", "MPO")  # the second is a JPEG to which a phone has added a depth map or the like
TOO_MANY_PIXELS = f"a picture may have at most {MAX_PIXELS // 10**6} megapixels"
NOT_A_PICTURE = "not a picture: expected PNG, JPEG, WebP, GIF, BMP, TIFF, AVIF or HEIC"
DAMAGED = "the picture is cut off or damaged"
# Pillow cannot tell a picture whose header is cut off from any other file.
PICTURE_START = re.compile(rb"(?s)\x89PNG|\xff\xd8\xff|GIF8|II\*\0|MM\0\*|RIFF....WEBP|....ftyp(avi|hei|mif)")
FIRST_FRAME_ONLY = "it has several frames, and only the first was read"
STREAMED_FROM_PIXELS = 8_000_000
THUMBNAIL_FLAG = 1  # in a TIFF page's NewSubfileType
DAMAGE = (OSError, ValueError, EOFError, SyntaxError, RuntimeError, TypeError, LookupError, struct.error)
TO_UPRIGHT = {  # by EXIF orientation
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

pillow_heif.register_heif_opener()
warnings.simplefilter("ignore", Image.DecompressionBombWarning)  # our own limit is lower
warnings.filterwarnings("ignore", module="PIL.TiffImagePlugin")  # about EXIF tags that we do not use


class Picture:
    """Only the header is read at first, so that a huge picture is refused before it is decoded."""

    def __init__(self, source: bytes | Image.Image) -> None:
        self._content = source if isinstance(source, bytes) else None
        self.image = _open(source) if isinstance(source, bytes) else source

    def pages(self) -> list[int]:
        """A TIFF may hold a scan of each of many sheets."""
        if self._content is None or self.image.format != "TIFF":
            return [0]
        pages = []
        with _damage_reported():
            for number, page in enumerate(ImageSequence.Iterator(_open(self._content))):
                if number >= MAX_PAGES:
                    raise TooLargeError(f"a TIFF may have at most {MAX_PAGES:,} pages")
                if not page.getexif().get(ExifTags.Base.NewSubfileType, 0) & THUMBNAIL_FLAG:
                    pages.append(number)
        return pages or [0]

    def turn_to(self, page: int) -> None:
        if self._content is not None and page != self.image.tell():
            with _damage_reported():
                self.image.seek(page)

    @property
    def notes(self) -> list[str]:
        """What is left out: all but the first frame of an animation or a burst."""
        image, is_file = self.image, self._content is not None
        if image.format in JPEGS or (is_file and image.format == "TIFF"):
            return []
        if not is_file and image.tell():
            return []  # the caller chose this frame
        if image.format == "GIF" and not getattr(image, "tile", None):
            return []  # it is decoded, and counting its frames would undo the caller's changes to it
        with _damage_reported():
            return [FIRST_FRAME_ONLY] if getattr(image, "is_animated", False) else []

    def pixels(self, side: int) -> Array:
        """Upright, opaque RGB. A large picture is shrunk until its longer side is `side` to twice that."""
        width, height = self.image.size
        if width * height > MAX_PIXELS:
            raise TooLargeError(TOO_MANY_PIXELS)
        if not width * height:
            raise InputError("the picture has no pixels")
        with _damage_reported():
            image = self._decoded(max(1, max(width, height) // side))
            return rgb_pixels(image, max(1, max(image.size) // side), _upright_turn(image))

    def _decoded(self, shrink: int) -> Image.Image:
        """Up to `shrink` times smaller, where the format can do that while it is decoded."""
        image = self.image
        if self._content is not None and image.format in JPEGS:
            image = _open(self._content)  # a draft cannot be undone
            image.draft(None, (max(1, image.width // shrink), max(1, image.height // shrink)))
        elif self._content is not None and _is_worth_streaming(image):
            image = _streamed(self._content, max(image.size) // shrink)
        image.load()
        return image


def _open(content: bytes) -> Image.Image:
    if len(content) > MAX_PICTURE_BYTES:
        raise TooLargeError(f"a picture may take at most {MAX_PICTURE_BYTES // 10**6} MB")
    with _damage_reported(DAMAGED if PICTURE_START.match(content) else NOT_A_PICTURE):
        return Image.open(io.BytesIO(content), formats=FORMATS)


def _is_worth_streaming(image: Image.Image) -> bool:
    is_large = image.width * image.height > STREAMED_FROM_PIXELS
    return is_large and image.format in ("WEBP", "PNG") and image.mode in ("RGB", "RGBA")


def _streamed(content: bytes, side: int) -> Image.Image:
    """libvips shrinks rows as it decodes them. Pillow holds a WebP at full size four times over."""
    import pyvips

    pyvips.cache_set_max(0)
    try:
        # This also turns it upright. Its own `fail_on` does not reach every decoder.
        small = pyvips.Image.thumbnail_buffer(content, side, option_string="fail_on=truncated")
        return Image.fromarray(small.numpy())
    except pyvips.Error as error:
        raise OSError from error


def _upright_turn(image: Image.Image) -> Image.Transpose | None:
    """Only the orientation is read, so no other tag can spoil the picture. Viewers ignore bad EXIF too."""
    try:
        return TO_UPRIGHT.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    except DAMAGE:
        return None


@contextmanager
def _damage_reported(message: str = DAMAGED) -> Iterator[None]:
    """Pillow's decoders report a bad file in many ways."""
    try:
        yield
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise TooLargeError(TOO_MANY_PIXELS) from None
    except DAMAGE:
        raise InputError(message) from None
