"""Files as people really save them read as their clean twins, or are refused by name."""

import gzip
import json
import struct
import tracemalloc
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import digitlab
from digitlab import InputError
from digitlab.arrays import FULL_INK
from digitlab.data.readers.files import ENDINGS, load_dataset, read_source
from digitlab.data.readers.labels import class_label
from digitlab.data.shipped import shipped
from tests.drawings import DIGITS
from tests.test_pictures import inked, saved

PIXEL_NAMES = [f"pixel{n}" for n in range(784)]
LEVELS = {
    "white paper": lambda ink: 255 - 255 * ink,
    "white paper, 0-1": lambda ink: 1 - ink,
    "grey paper": lambda ink: 60 + 150 * ink,
    "dark ink on grey": lambda ink: 200 - 170 * ink,
    "0.01-1": lambda ink: 0.01 + 0.99 * ink,
    "-1 to 1": lambda ink: 2 * ink - 1,
    "standardised": lambda ink: (ink - 0.1307) / 0.3081,
    "0-16 divided by 255": lambda ink: ink * 16 / 255,
    "16 bits": lambda ink: 65535 * ink,
}


def digits(side=28, count=20):
    return shipped(side, "test")[:count]


def read(path, **options):
    notes = []
    items = list(read_source(path, note=notes.append, **options))
    for item in items:
        if isinstance(item, InputError):
            raise item
    return items, " ".join(notes)


def assert_twins(samples, data):
    assert np.array_equal([sample.grid for sample in samples], data.images)
    assert [sample.label for sample in samples] == [str(label) for label in data.labels]


def as_npz(tmp_path, images, data):
    np.savez(tmp_path / "d.npz", x=images, y=data.labels)
    return tmp_path / "d.npz"


@settings(max_examples=40)
@given(
    side=st.sampled_from([28, 8]),
    levels=st.sampled_from(list(LEVELS)),
    form=st.sampled_from(["label first", "label last", "npz"]),
    transposed=st.booleans(),
)
def test_other_levels_read_as_their_clean_twins(tmp_path, side, levels, form, transposed):
    data = digits(side)
    images = LEVELS[levels]((data.images.mT if transposed else data.images) / FULL_INK[side])
    path = as_npz(tmp_path, images, data)
    if form != "npz":
        columns = [data.labels, images.reshape(len(data), -1)]
        path = tmp_path / "t.csv"
        np.savetxt(path, np.column_stack(columns if form == "label first" else columns[::-1]), "%.6g", ",")
    samples, notes = read(path)
    assert_twins(samples, data)
    assert "as paper" in notes
    assert ("transposed" in notes) == transposed


@pytest.mark.parametrize("side", [28, 8])
def test_clean_files_of_any_one_digit_are_left_alone(tmp_path, side):
    everything = shipped(side, "test")
    for digit in range(10):
        data = everything[everything.labels == digit][:8]
        samples, notes = read(as_npz(tmp_path, data.images, data))
        assert_twins(samples, data)
        assert not notes


def test_signed_bytes_read_as_unsigned(tmp_path):
    data = digits()
    wrapped = data.images.astype(np.int8)
    np.savetxt(tmp_path / "t.csv", np.column_stack([data.labels, wrapped.reshape(-1, 784)]), "%d", ",")
    for path in (as_npz(tmp_path, wrapped, data), tmp_path / "t.csv"):
        samples, notes = read(path)
        assert_twins(samples, data)
        assert "signed bytes" in notes
    assert_twins(read(as_npz(tmp_path, (data.images - 128).astype(np.int8), data))[0], data)


@pytest.mark.parametrize("names", ["x_test y_test", "X y", "trainX trainY", "train-images train-labels"])
def test_an_npy_finds_its_labels_beside_it(tmp_path, names):
    data, folder = digits(), tmp_path / "data"
    folder.mkdir()
    pictures, labels = (folder / f"{name}.npy" for name in names.split())
    np.save(pictures, data.images)
    np.save(labels, data.labels)
    for path in (pictures, folder):
        samples, notes = read(path)
        assert_twins(samples, data)
        assert f"labels from {labels.name}" in notes
    labels.write_text("7")
    with pytest.raises(InputError, match="its labels"):
        read(pictures)


def test_a_list_of_answers_in_a_folder_is_passed_over(tmp_path):
    data, folder = digits(), tmp_path / "digit-recognizer"
    folder.mkdir()
    (folder / "sample_submission.csv").write_text("ImageId,Label\n1,0\n2,0\n")
    for path, message in ((folder, "holds no digits"), (folder / "sample_submission.csv", "found 2")):
        with pytest.raises(InputError, match=message):
            read(path)
    np.savetxt(folder / "train.csv", np.column_stack([data.labels, data.images.reshape(-1, 784)]), "%d", ",")
    samples, notes = read(folder)
    assert_twins(samples, data)
    assert "sample_submission.csv: passed over" in notes


@pytest.mark.parametrize("cell", [str, lambda pixels: " ".join(map(str, pixels))])
def test_pixels_in_one_cell_are_named(tmp_path, cell):
    data = digits()
    rows = [f'"{cell(image.ravel().tolist())}",7' for image in data.images]
    (tmp_path / "t.csv").write_text("\n".join(["image,label", *rows]))
    with pytest.raises(InputError, match="a list in one cell"):
        read(tmp_path / "t.csv")


def test_digits_on_their_side_are_not_mirrored(tmp_path):
    data = digits()
    samples, notes = read(as_npz(tmp_path, np.rot90(data.images, 1, (1, 2)), data))
    assert np.array_equal(samples[0].grid, np.rot90(data.images[0]))
    assert "on their side" in notes


def photographed(ink):
    random = np.random.default_rng(0)
    return random.uniform(50, 100, (len(ink), 1, 1)) + 120 * ink + random.normal(0, 5, ink.shape)


@pytest.mark.parametrize(
    "spoil",
    [
        photographed,
        lambda ink: 255 - photographed(ink),
        lambda ink: np.concatenate((ink[:-3], 1 - ink[-3:])),
        lambda ink: (ink - ink.mean(axis=0)) / np.where(ink.std(axis=0), ink.std(axis=0), 1),
        lambda ink: (ink - ink.mean(axis=(1, 2), keepdims=True)) / ink.std(axis=(1, 2), keepdims=True),
        lambda ink: ink / np.linalg.norm(ink, axis=(1, 2), keepdims=True),
    ],
    ids=["photos", "dark ink", "mixed papers", "StandardScaler", "each standardised", "unit length"],
)
def test_uneven_levels_read_nearly_as_their_twins(tmp_path, spoil):
    data = digits(count=60)
    samples, notes = read(as_npz(tmp_path, spoil(data.images / 255), data))
    errors = np.abs(np.array([sample.grid for sample in samples], float) - data.images)
    assert errors.mean(axis=(1, 2)).max() < 12
    assert "each" in notes


@pytest.mark.parametrize("stray", [-999, 999, np.nan])
def test_one_wild_value_does_not_rescale_a_file(tmp_path, stray):
    images = digits().images.astype(float)
    images[3, 14, 14] = stray
    with pytest.raises(InputError, match="pixel"):
        read(as_npz(tmp_path, images, digits()))


def test_decisions_reach_the_command_line_python_and_a_models_card(cli, tmp_path):
    data = digits(8, 50)
    path = as_npz(tmp_path, 16 - data.images, data)
    said = "d.npz: took 16 as paper and 0 as full ink"
    assert f"Note: {said}" in cli("evaluate", path, "--model", "softmax-8x8")
    assert f"Note: {said}" in cli("predict", path, "--model", "softmax-8x8")
    assert "as paper" in digitlab.read(255 - digits().images[0].ravel(), "softmax")["notes"][0]
    assert "notes" not in digitlab.read(digits().images[0], "softmax")
    cli("train", "logistic-8x8", "--data", path, "--name", "mine")
    notes = " ".join(digitlab.load_model("mine").card.data["notes"])
    assert said in notes
    assert "found 50 labelled digits" in notes


@pytest.mark.parametrize("header", [["label", *PIXEL_NAMES[:783]], ["label", *["p"] * 783], None])
def test_a_missing_pixel_column_is_refused(tmp_path, header):
    rows = np.column_stack((digits().labels, digits().images.reshape(20, -1)[:, :783]))
    np.savetxt(tmp_path / "t.csv", rows, "%d", ",", header=",".join(header or []), comments="")
    with pytest.raises(InputError, match="found 783"):
        read(tmp_path / "t.csv")


def table_with_comments(path, comments):
    data = digits(count=len(comments))
    rows = [
        f"{label},{comment},{','.join(map(str, image.ravel()))}\r\n"
        for label, comment, image in zip(data.labels, comments, data.images, strict=True)
    ]
    path.write_text(f'"Class 3\nMonday"\nlabel,comment,{",".join(PIXEL_NAMES)}\n{"".join(rows)}', newline="")
    return data


def test_a_quoted_cell_may_hold_line_breaks(tmp_path):
    comments = ['"neat,\n\n""very"" neat\n"', '5" tall', '"two\nlines"', ""]
    data = table_with_comments(tmp_path / "a.csv", comments)
    assert_twins(read(tmp_path / "a.csv")[0], data)


def test_a_quote_that_is_never_closed_costs_one_row(tmp_path):
    table_with_comments(tmp_path / "a.csv", ["", '"oops', "", ""])
    items = read_source(tmp_path / "a.csv")
    assert [isinstance(item, InputError) for item in items] == [False, True, False, False]


def test_parquet_with_a_column_for_each_pixel(tmp_path):
    columns = dict(zip(PIXEL_NAMES, digits().images.reshape(20, -1).T, strict=True))
    labels = pa.array(digits().labels.astype(str)).dictionary_encode()  # as OpenML has them
    pq.write_table(
        pa.table(columns | {"class": labels, "__index_level_0__": range(20)}), tmp_path / "t.parquet"
    )
    assert_twins(read(tmp_path / "t.parquet")[0], digits())


@pytest.mark.parametrize(
    "cell", [lambda image: {"bytes": saved(Image.fromarray(255 - image)), "path": None}, np.ndarray.tolist]
)
def test_parquet_as_on_hugging_face(tmp_path, cell):
    table = pa.table({"image": [cell(image) for image in digits().images], "label": digits().labels})
    pq.write_table(table, tmp_path / "t.parquet")
    assert_twins(read(tmp_path / "t.parquet")[0], digits())


def test_hugging_faces_class_numbers_stand_for_names(tmp_path):
    about = json.dumps({"info": {"features": {"label": {"names": ["five", "four"]}}}})
    pictures = [{"bytes": saved(inked(DIGITS[digit]))} for digit in (4, 5, 6)]
    table = pa.table({"image": pictures, "label": [1, 0, -1]}, metadata={"huggingface": about})
    pq.write_table(table, tmp_path / "t.parquet")
    samples, _ = read(tmp_path / "t.parquet")
    assert [(sample.label, sample.traced) for sample in samples] == [("4", True), ("5", True), (None, True)]


def test_a_workbook(tmp_path):
    data, book = digits(8), openpyxl.Workbook()
    book.active.append(["About these digits"])
    sheet = book.create_sheet("Digits")
    for row in (["Autumn term"], [], ["", "Label", *PIXEL_NAMES[:64]]):
        sheet.append(row)
    for label, image in zip(data.labels.tolist(), data.images, strict=True):
        sheet.append([None, label, *image.ravel().tolist()])
    book.save(tmp_path / "t.xlsx")
    samples, notes = read(tmp_path / "t.xlsx")
    assert_twins(samples, data)
    assert samples[0].source == "t.xlsx:4"
    assert "passed over the sheets that hold no pictures (Sheet)" in notes


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return str(path)


def test_training_keeps_off_a_zipped_test_split(tmp_path):
    data = digits(8, 3)
    np.savez(tmp_path / "m.npz", x_train=data.images[:1], y_train=[1], x_test=data.images, y_test=data.labels)
    archive = zipped(tmp_path / "a.zip", {"mnist.npz": (tmp_path / "m.npz").read_bytes()})
    assert load_dataset(archive, 8).labels.tolist() == [1]
    picture = saved(inked(DIGITS[2]))
    archive = zipped(tmp_path / "b.zip", {"train/2/a.png": picture, "test/3/a.png": picture})
    assert load_dataset(archive, 8).labels.tolist() == [2]
    assert len(read(archive)[0]) == 2


def test_a_zip_accounts_for_every_file(tmp_path):
    names = ["set\\five\\a.png", "set/digit_7/a.png", "set/42/a.png", "set/misc/a.png", "a.txt", "more.zip"]
    notes = []
    archive = zipped(tmp_path / "a.zip", dict.fromkeys(names, saved(inked(DIGITS[5]))))
    assert load_dataset(archive, 8, note=notes.append).labels.tolist() == [7, 5]
    for part in ("found 2", "set/42/a.png", "set/misc/a.png", "a.txt", "more.zip", "“five” as 5"):
        assert part in " ".join(notes)


def test_a_zipped_npy_is_not_left_mapped(tmp_path):
    np.save(tmp_path / "only.npy", digits().images)
    items = read_source(zipped(tmp_path / "a.zip", {"only.npy": (tmp_path / "only.npy").read_bytes()}))
    assert np.array_equal(next(items).grid, digits().images[0])
    maps = Path("/proc/self/maps")
    assert not maps.exists() or "only.npy" not in maps.read_text()


def test_labels_written_as_text_stay_text(tmp_path):
    labels = {"3.1": "3.1", "-4": "-4", "2.0": "2.0", 2.0: "2", 3.5: "3.5", "3,1": "3.1", "1 2\n3": "1 2\n3"}
    labels |= {"cat": None, None: None, True: None}
    lines = [json.dumps({"strokes": DIGITS[1], "label": label}) for label in labels]
    (tmp_path / "d.jsonl").write_text("\n".join(lines))
    assert [sample.label for sample in read(tmp_path / "d.jsonl")[0]] == list(labels.values())
    folders = {"2.0": "2.0", "-4": "-4", "Sevens": "7", "7 - seven": "7", "class7": "7"}
    folders |= dict.fromkeys(("Sample008", "writer_3", "one two", "1_1", "digits"))
    assert {name: class_label(name) for name in folders} == folders


@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_array_is_read_or_refused_once(tmp_path, indent):
    path = tmp_path / "d.json"
    text = json.dumps([{"label": n, "strokes": DIGITS[n]} for n in range(10)], indent=indent)
    path.write_text(text)
    assert [sample.label for sample in read(path)[0]] == list("0123456789")
    for other in (text[:-30], json.dumps(digits().images.tolist(), indent=indent)):
        path.write_text(other)
        (error,) = read_source(path)
        assert "JSON array" in str(error)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("d.jsonl", b"\xef\xbb\xbf", "empty"),
        ("d.jsonl", b"\n" * 5000, "empty"),
        ("d.jsonl", '{"strokes": []}\n'.encode("utf-16"), "UTF-16"),
        ("mnist", b"MATLAB 5.0 MAT-file\0", "MATLAB"),
        ("usps.h5", b"\x89HDF\r\n\x1a\n\0", "HDF5"),
        ("digits.txt", b"% About\n\n@RELATION digits\n", "ARFF"),
        ("train.csv", b"version https://git-lfs.github.com/spec/v1\noid sha256:", "Git LFS"),
        ("7.png", b"version https://git-lfs.github.com/spec/v1\noid sha256:", "Git LFS"),
        ("train.csv", b"\n<!DOCTYPE html>", "web page"),
        ("mnist.pkl.gz", gzip.compress(b"\x80\x02]q", mtime=0), "pickle"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_called_what_they_are(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    (error,) = read_source(tmp_path / name)
    assert str(error).startswith(name)
    assert cause in str(error)


@pytest.fixture(scope="module")
def whole_files(tmp_path_factory):
    folder, data = tmp_path_factory.mktemp("whole"), digits(8, 3)
    rows = np.column_stack((data.labels, data.images.reshape(3, -1)))
    np.savetxt(folder / "a.csv", rows, "%d", ",")
    np.save(folder / "a.npy", data.images)
    np.savez(folder / "a.npz", x=data.images, y=data.labels)
    (folder / "a.json").write_text(json.dumps([{"strokes": DIGITS[1]}], indent=1))
    pq.write_table(pa.table({"image": data.images.tolist(), "label": data.labels}), folder / "a.parquet")
    book = openpyxl.Workbook()
    book.active.append(rows[0].tolist())
    book.save(folder / "a.xlsx")
    picture = Image.fromarray(data.images[0] * 15)
    for kind in ("tiff", "gif", "png"):
        picture.save(folder / f"a.{kind}", save_all=True, append_images=[picture.rotate(90)])
    zipped(folder / "a.zip", {"1/a.png": saved(picture)})
    return {path.suffix[1:]: path.read_bytes() for path in folder.iterdir()}


@settings(max_examples=30)
@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.floats(0, 1), st.binary(max_size=4), st.integers(0, 4))
def test_a_damaged_file_gives_samples_or_errors(whole_files, tmp_path, place, patch, cut):
    assert set(whole_files) < set(ENDINGS)
    for ending, content in whole_files.items():
        at = int(place * len(content))
        (tmp_path / f"a.{ending}").write_bytes(content[:at] + patch + content[at + cut :])
        assert list(read_source(tmp_path / f"a.{ending}"))


def test_an_idx_of_noughts_and_ones_takes_little_more_than_its_size(tmp_path):
    bits = np.tile(digits(count=100).images > 127, (300, 1, 1))
    path = tmp_path / "a-images-idx3-ubyte"
    path.write_bytes(struct.pack(">4I", 0x803, *bits.shape) + bits.tobytes())
    tracemalloc.start()
    assert all(sample.grid.max() == 255 for sample in read_source(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * bits.size
