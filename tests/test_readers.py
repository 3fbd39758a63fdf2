"""Folders, zips and other files read as their clean twins, or are refused by name."""

import gzip
import json
import struct
import tracemalloc
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from digitlab import InputError
from digitlab.data.readers.files import ENDINGS, load_dataset, read_source
from digitlab.data.readers.labels import class_label
from tests.data_files import assert_twins, digits, read
from tests.drawings import DIGITS
from tests.test_pictures import inked, saved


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


@pytest.mark.parametrize("saved", [{}, {"index": False}, {"index": False, "header": False, "sep": ";"}])
def test_a_csv_finds_its_labels_beside_it(tmp_path, saved):
    data = digits()
    pd.DataFrame(data.images.reshape(20, -1)).to_csv(tmp_path / "X_test.csv", **saved)
    pd.Series(data.labels).to_csv(tmp_path / "y_test.csv", **saved)
    for path in (tmp_path / "X_test.csv", tmp_path):
        samples, notes = read(path)
        assert_twins(samples, data)
        assert notes == "X_test.csv: took its labels from y_test.csv."


@pytest.mark.parametrize("labels", [np.arange(21) % 10, np.arange(19) % 10, np.eye(10)[np.arange(20) % 10]])
def test_labels_that_do_not_fit_their_csv_are_not_used(tmp_path, labels):
    np.savetxt(tmp_path / "X.csv", digits().images.reshape(20, -1), delimiter=",")
    np.savetxt(tmp_path / "y.csv", labels, delimiter=",")
    samples, notes = read(tmp_path / "X.csv")
    assert [sample.label for sample in samples] == [None] * 20
    assert "took no labels from y.csv" in notes


def test_an_array_may_hold_its_labels_or_lie_on_its_side(tmp_path):
    data = digits()
    flat, one_hot = data.images.reshape(20, -1), np.eye(10)[data.labels]
    np.save(tmp_path / "first.npy", np.column_stack((data.labels, flat)))
    np.save(tmp_path / "last.npy", np.column_stack((flat / 255, data.labels)))
    np.savez(tmp_path / "columns.npz", x=flat.T, y=one_hot.T)
    np.savez(tmp_path / "planes.npz", x=np.moveaxis(data.images, 0, -1), y=data.labels[None])
    for name in ("first.npy", "last.npy", "columns.npz", "planes.npz"):
        assert_twins(read(tmp_path / name)[0], data)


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
