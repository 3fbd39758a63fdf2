"""Picture files: their pages, their orientation, and how much of them is decoded."""

import io
import struct

import pytest
from PIL import Image

import digitlab
from digitlab import InputError
from digitlab.ink.pictures import read_picture
from tests.data_files import read
from tests.drawings import DIGITS
from tests.test_pictures import inked, saved


def test_every_page_of_a_tiff(tmp_path):
    first, *others = (inked(DIGITS[digit]) for digit in (3, 1, 4))
    first.save(tmp_path / "scan.tif", save_all=True, append_images=others)
    samples, _ = read(tmp_path / "scan.tif")
    assert [digitlab.read(sample.strokes)["text"] for sample in samples] == ["3", "1", "4"]
    with pytest.raises(InputError, match="3 pages"):
        digitlab.read((tmp_path / "scan.tif").read_bytes())


def animation(kind):
    return saved(inked(DIGITS[3]), kind, save_all=True, append_images=[inked(DIGITS[1])])


@pytest.mark.parametrize("kind", ["GIF", "WEBP", "PNG"])
def test_reading_only_an_animations_first_frame_is_noted(tmp_path, kind):
    (tmp_path / "moving").write_bytes(animation(kind))
    for source in (tmp_path / "moving", animation(kind), Image.open(io.BytesIO(animation(kind)))):
        reading = digitlab.read(source, "cnn")
        assert reading["text"] == "3"
        assert "only the first" in reading["notes"][0]
    edited = Image.open(io.BytesIO(animation(kind)))
    edited.paste(edited.getpixel((0, 0)), (0, 0, *edited.size))
    assert digitlab.read(edited, "cnn")["reason"] == "blank"


def test_odd_exif_still_turns_the_picture():
    orientation = struct.pack("<HHIHH", 0x0112, 3, 1, 6, 0)
    resolution_as_text = struct.pack("<HHI4s", 0x011A, 2, 3, b"72")
    exif = b"Exif\0\0II*\0" + struct.pack("<IH", 8, 2) + orientation + resolution_as_text + bytes(4)
    assert digitlab.read(saved(inked(DIGITS[7]).rotate(90), "JPEG", exif=exif))["text"] == "7"
    assert digitlab.read(saved(inked(DIGITS[7]), "WEBP", exif=b"Exif\0\0junk"))["text"] == "7"


@pytest.mark.parametrize("kind", ["WEBP", "PNG"])
def test_a_large_picture_is_never_decoded_whole(kind, monkeypatch):
    exif = Image.Exif()
    exif[0x0112] = 6
    picture = inked(DIGITS[7], 90, size=(3000, 3000), zoom=12).rotate(90)
    content = saved(picture, kind, exif=exif, method=0, compress_level=1)
    monkeypatch.setattr(type(Image.open(io.BytesIO(content))), "load", None)
    assert digitlab.read(content, "cnn")["text"] == "7"
    with pytest.raises(InputError, match="picture"):
        digitlab.read(content[: len(content) // 2])


@pytest.mark.parametrize(("pen", "zoom", "width"), [(30, 6, 400), (10, 0.9, 800), (4, 0.5, 1600)])
def test_a_photo_is_decoded_as_small_as_its_writing_allows(pen, zoom, width):
    photo = saved(inked(DIGITS[6], pen, size=(1600, 1200), zoom=zoom), "JPEG")
    assert read_picture(photo).pixels.shape[1] == width
    assert digitlab.read(photo, "cnn")["text"] == "6"


@pytest.mark.parametrize("kind", ["WEBP", "AVIF", "HEIF", "PNG", "JPEG", "TIFF"])
@pytest.mark.parametrize("kept", [16, 100])
@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
def test_a_cut_off_picture_is_called_that(tmp_path, kind, kept):
    inked(DIGITS[3]).save(tmp_path / "whole", kind)
    (tmp_path / "cut.png").write_bytes((tmp_path / "whole").read_bytes()[:kept])
    with pytest.raises(digitlab.InputError, match="cut off"):
        digitlab.read(tmp_path / "cut.png")
