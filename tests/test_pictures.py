import io
import struct
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image, ImageChops, ImageDraw, ImageOps

import digitlab
from digitlab.errors import InputError, TooLargeError
from digitlab.ink.decoding import FORMATS
from tests.drawings import DIGITS, number, written


def inked(strokes, pen=12, ink="black", paper="white", size=(400, 400), zoom=2, at=(0, 0), mode="RGB"):
    picture = paper if isinstance(paper, Image.Image) else Image.new(mode, size, paper)
    for stroke in strokes:
        ImageDraw.Draw(picture).line(
            [(x * zoom + at[0], y * zoom + at[1]) for x, y in stroke], ink, pen, "curve"
        )
    return picture


def saved(picture, kind="PNG", **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def ruled(colour, squared=False, tilt=0):
    paper = Image.new("RGB", (400, 400), "#f4f1e8")
    for at in range(-20, 440, 44):
        ImageDraw.Draw(paper).line([(0, at), (400, at + tilt)], colour, 2)
        if squared:
            ImageDraw.Draw(paper).line([(at, 0), (at - tilt, 400)], colour, 2)
    return paper


def shaded(picture, light):
    return ImageChops.multiply(picture, Image.fromarray(np.uint8(light)).resize(picture.size).convert("RGB"))


def in_shadow(strokes, corners, ink):
    light = Image.new("L", (400, 400), 255)
    ImageDraw.Draw(light).polygon(corners, 130)
    return saved(ImageChops.multiply(inked(strokes, 6, ink), light.convert("RGB")), "JPEG")


def with_line(strokes, ends, colour="#555"):
    picture = inked(strokes, 8, zoom=1.5, at=(60, 40))
    ImageDraw.Draw(picture).line(ends, colour, 3)
    return saved(picture)


def sideways(strokes):
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(inked(strokes).rotate(90), "JPEG", exif=exif)


def speckled(strokes):
    pixels = np.array(inked(strokes))
    pixels[np.random.default_rng(0).random((400, 400)) < 0.004] = 0
    return saved(Image.fromarray(pixels))


def on_a_desk(strokes, desk_size, corner, turn=0):
    desk = Image.new("RGB", desk_size, "#4a3524")
    sheet = inked(strokes, 6, "#667", size=(640, 520), at=(120, 60)).convert("RGBA").rotate(turn, expand=True)
    desk.paste(sheet, corner, sheet)
    return saved(desk, "JPEG")


def cut_out(strokes):
    picture = Image.new("RGBA", (700, 700))
    picture.paste(inked(strokes), (100, 200))
    return saved(picture)


AWKWARD = {
    "black on transparent": lambda s: saved(inked(s, paper=(0, 0, 0, 0), mode="RGBA")),
    "white on transparent": lambda s: saved(inked(s, ink="white", paper=(255, 255, 255, 0), mode="RGBA")),
    "transparent palette": lambda s: saved(inked(s, paper=(0, 0, 0, 0), mode="RGBA"), "GIF"),
    "paper on transparent": cut_out,
    "chalk": lambda s: saved(inked(s, ink="#eee", paper="#274432"), "JPEG"),
    "yellow pen": lambda s: saved(inked(s, ink="#f2dc00"), "WEBP"),
    "pencil": lambda s: saved(inked(s, 3, ink="#b5b5b5", paper="#ddd"), "JPEG"),
    "cmyk": lambda s: saved(inked(s).convert("CMYK"), "JPEG"),
    "one bit": lambda s: saved(inked(s).convert("1"), "BMP"),
    "sixteen bits": lambda s: saved(Image.fromarray(np.array(inked(s).convert("L"), np.uint16) * 200 + 3000)),
    "hairline": lambda s: saved(inked(s, 1, size=(1000, 1000), zoom=5)),
    "marker": lambda s: saved(inked(s, 44)),
    "cropped tight": lambda s: saved((p := inked(s, 30)).crop(ImageOps.invert(p).getbbox())),
    "tiny": lambda s: saved(inked(s, 30).resize((20, 20))),
    "twelve megapixels": lambda s: saved(inked(s, 6, size=(4000, 3000), at=(2900, 400)), "JPEG"),
    "ruled": lambda s: saved(inked(s, 5, "#223399", ruled("#9db8dd")), "JPEG"),
    "squared darkly, at a tilt": lambda s: saved(inked(s, 8, "#222", ruled("#555", True, 14)), "JPEG"),
    "soft shadow": lambda s: saved(shaded(inked(s, ink="#444"), [np.linspace(90, 255, 50)]), "JPEG"),
    "hard shadow": lambda s: saved(shaded(inked(s, ink="#444"), [[110] * 25 + [255] * 25]), "JPEG"),
    "a shadow's corner": lambda s: in_shadow(s, [(60, 400), (200, 190), (400, 300), (400, 400)], "#223"),
    "a finger's shadow on pencil": lambda s: in_shadow(
        s, [(400, 60), (150, 220), (190, 290), (400, 160)], "#888"
    ),
    "above a slanted line": lambda s: with_line(s, [(0, 385), (400, 330)]),
    "across a steep line": lambda s: with_line(s, [(0, 290), (400, 130)], "#999"),
    "beside a margin": lambda s: with_line(s, [(40, 0), (46, 400)], "#d44"),
    "on a desk": lambda s: on_a_desk(s, (900, 700), (150, 90)),
    "askew on a large desk": lambda s: on_a_desk(s, (1600, 1200), (500, 300), 8),
    "with the desk along two sides": lambda s: on_a_desk(s, (740, 600), (0, 0)),
    "in a frame": lambda s: saved(ImageOps.expand(inked(s), 3, "black")),
    "fat chalk": lambda s: saved(inked(s, 50, "white", "black")),
    "sideways": sideways,
    "speckled": speckled,
}


@pytest.mark.parametrize("kind", AWKWARD)
def test_awkward_pictures_read_as_clean_ones(kind):
    assert [digitlab.read(AWKWARD[kind](DIGITS[digit]))["text"] for digit in (0, 1, 2, 4, 6, 7)] == list(
        "012467"
    )


@pytest.mark.parametrize("kind", FORMATS)
def test_every_format(kind):
    assert digitlab.read(saved(inked(DIGITS[5]), kind))["text"] == "5"


def test_a_row_of_digits_has_boxes_in_the_pictures_own_pixels():
    reading = digitlab.read(saved(inked(number("2071"), 20, size=(3000, 1200), zoom=5), "JPEG"))
    assert reading["text"] == "2071"
    assert reading["digits"][2]["box"] == pytest.approx([286 * 5, 32 * 5, 372 * 5, 170 * 5], abs=30)


@pytest.mark.parametrize(("text", "step"), [("00", 88), ("85", 72), ("608", 76)])
def test_digits_that_touch_are_cut_apart(text, step):
    strokes = number(text[:2], step) + [[[x + 200, y] for x, y in each] for each in number(text[2:])]
    picture = inked(strokes, size=(800, 400))
    assert cv2.connectedComponents(np.uint8(np.array(picture)[..., 0] == 0))[0] - 1 == len(text) - 1
    assert digitlab.read(picture)["text"] == text


def test_a_hairline_one_beside_thick_digits_is_kept():
    picture = inked(number("23"), 14, size=(800, 400), at=(100, 0))
    ImageDraw.Draw(picture).line([(150, 60), (146, 340)], "black", 1)
    assert digitlab.read(picture)["text"] == "123"


@pytest.mark.parametrize("text", ["-12", "725", "10.5", "-1"])
def test_a_number_cropped_tight_keeps_the_ink_at_its_edges(text):
    picture = inked(written(text), 10, size=(1000, 400))
    assert digitlab.read(picture.crop(ImageOps.invert(picture).getbbox()))["text"] == text


def test_a_one_along_the_pictures_edge_is_kept():
    picture = inked([*DIGITS[8], [[198, 30], [198, 170]]], 6)
    assert digitlab.read(picture)["text"] == "81"


def test_a_plain_thick_one_with_ragged_edges():
    slab = np.zeros((32, 32), np.uint8)
    for y, (left, right) in enumerate(np.random.default_rng(0).integers(2, size=(32, 2))):
        slab[y, 10 + left : 21 + right] = 255
    assert digitlab.read(Image.fromarray(slab))["text"] == "1"


def test_a_wide_h_is_not_cut_into_eleven():
    letter = [[[30, 30], [30, 170]], [[180, 30], [180, 170]], [[30, 100], [180, 100]]]
    assert digitlab.read(inked(letter))["text"] is None


def test_empty_paper_is_blank():
    grain = Image.fromarray(np.random.default_rng(0).normal(200, 5, (400, 400)).astype(np.uint8))
    shadow = shaded(inked([]), [np.linspace(90, 255, 50)])
    for paper in (
        inked([]),
        Image.new("RGBA", (50, 50)),
        Image.new("L", (1, 1)),
        grain,
        shadow,
        ruled("#9db8dd"),
    ):
        assert digitlab.read(paper)["reason"] == "blank"


def test_a_huge_picture_is_refused_from_its_header():
    png = bytearray(saved(Image.new("L", (1, 1))))
    png[16:24] = struct.pack(">II", 9000, 9000)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    with pytest.raises(TooLargeError, match="64 megapixels"):
        digitlab.read(bytes(png))


@pytest.mark.parametrize("kind", FORMATS)
def test_a_cut_off_picture_is_an_error(kind):
    whole = saved(inked(DIGITS[5]), kind)
    with pytest.raises(InputError, match="picture"):
        digitlab.read(whole[: len(whole) // 2])


def test_a_phones_64_megapixels_are_within_the_limit():
    assert digitlab.read(saved(Image.new("L", (9280, 6944)), "JPEG"))["reason"] == "blank"
