import gzip
import json
import os
import shutil
import sys

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_digits

from digitlab import InputError, read
from digitlab.data.readers.files import load_dataset, read_source
from digitlab.data.readers.idx import read_idx
from digitlab.data.shipped import FOLDER, common_test_set, shipped
from digitlab.ink.sample import Sample
from digitlab.training.training_data import redrawn
from tests.drawings import DIGITS
from tests.test_pictures import inked

MNIST = FOLDER / "mnist"


def test_mnist_labels_give_the_known_answer():
    matches = (shipped(28, "train").labels.reshape(6, -1) == shipped(28, "test").labels).sum(axis=1)
    assert matches.tolist() == [1008, 1034, 941, 1004, 1018, 1014]


def test_the_small_digits_are_scikit_learns():
    order = np.random.RandomState(1).permutation(1797)
    both = shipped(8, "train") + shipped(8, "test")
    assert np.array_equal(both.images, load_digits().images[order])
    assert np.array_equal(both.labels, load_digits().target[order])


def test_the_shipped_8x8_mnist_is_what_normalisation_gives():
    assert np.array_equal(common_test_set(8).images[:50], redrawn(shipped(28, "test")[:50], 8).images)


@pytest.mark.parametrize(("mark", "zipped"), [("-", True), (".", False), (".", True)])
def test_idx_under_either_spelling(tmp_path, mark, zipped):
    for kind in ("images-idx3", "labels-idx1"):
        content = (MNIST / f"t10k-{kind}-ubyte.gz").read_bytes()
        name = f"t10k-{kind.replace('-', mark)}-ubyte{'.gz' * zipped}"
        (tmp_path / name).write_bytes(content if zipped else gzip.decompress(content))
    assert load_dataset(str(next(tmp_path.glob("*images*"))), 28).checksum() == shipped(28, "test").checksum()
    next(tmp_path.glob("*labels*")).unlink()
    with pytest.raises(InputError, match="needs the labels-idx1-ubyte file"):
        load_dataset(str(tmp_path), 28)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\0\0\x08\x01\0\0\0\x05abc", "cut off"),
        (b"\0\0\x08\x03\0\0", "cut off"),
        (gzip.compress(b"\0\0\x08\x01\0\0\0\x05abcde")[:-12], "cut off"),
        (b"<html>Not found", "not an IDX file"),
        (b"\0\0\x08\x03" + b"\xff" * 12, "limit"),
    ],
)
def test_bad_idx_names_the_cause(tmp_path, content, cause):
    (tmp_path / "bad").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_idx(tmp_path / "bad")


@given(
    side=st.sampled_from([28, 8]),
    separator=st.sampled_from([",", ";", "\t"]),
    label=st.sampled_from(["first", "last", None]),
    header=st.sampled_from(["names", "capitals", None]),
    index=st.booleans(),
    fractions=st.booleans(),
    from_a_spreadsheet=st.booleans(),
)
def test_tables_as_people_save_them(
    tmp_path, side, separator, label, header, index, fractions, from_a_spreadsheet
):
    data = shipped(side, "test")[:12]
    pixels = data.images.reshape(12, -1)
    rows = (pixels / pixels.max()).round(6).tolist() if fractions else pixels.tolist()
    names = [f"pixel{n}" for n in range(side * side)]
    if label:
        at = 0 if label == "first" else len(names)
        names.insert(at, "label")
        rows = [[*row[:at], digit, *row[at:]] for row, digit in zip(rows, data.labels.tolist(), strict=True)]
    if index:
        names, rows = ["", *names], [[n, *row] for n, row in enumerate(rows)]
    lines = [separator.join(map(str, row)).replace(".", "." if separator == "," else ",") for row in rows]
    if header:
        lines.insert(0, separator.join(name.upper() if header == "capitals" else name for name in names))
    if from_a_spreadsheet:
        empty = separator * (len(names) - 1)
        lines = [f"\ufeffDigits, autumn term{empty}", "", *lines[:5], empty, *lines[5:], empty]
    (tmp_path / "t.CSV").write_bytes(("\r\n" if from_a_spreadsheet else "\n").join(lines).encode())

    samples = list(read_source(tmp_path / "t.CSV"))
    assert np.allclose([sample.grid for sample in samples], data.images, atol=0.01)
    assert [sample.label for sample in samples] == [str(n) if label else None for n in data.labels]


def test_units_are_decided_for_the_file_and_a_bad_row_stays_alone(tmp_path):
    faint, strong = ["1"] * 784, ["200"] * 784
    (tmp_path / "t.csv").write_text(
        "\n".join(",".join(row) for row in (faint, ["x", *faint[1:]], faint[:9], strong))
    )
    first, word, short, last = read_source(tmp_path / "t.csv")
    assert (first.grid.max(), last.grid.max()) == (1, 200)
    assert "t.csv: line 2: “x” is not a number" in str(word)
    assert "line 3: expected 784 columns, found 9" in str(short)


@pytest.mark.skipif(sys.platform == "win32", reason="pipes have no names here")
def test_a_pipe_loses_no_row():
    data = shipped(8, "test")[:40]
    output, feed = os.pipe()
    with os.fdopen(feed, "w") as file:
        np.savetxt(file, np.column_stack((data.labels, data.images.reshape(40, -1))), "%d", ",")
    with os.fdopen(output):
        assert load_dataset(f"/dev/fd/{output}", 8).checksum() == data.checksum()


def test_an_empty_name_is_not_the_current_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    inked(DIGITS[3]).save("three.png")
    assert [str(item) for item in read_source("")] == ["a file's name is empty"]
    with pytest.raises(InputError, match="empty"):
        read("")


def test_named_columns_may_come_in_any_order_and_with_others_beside(tmp_path):
    data = shipped(8, "test")[:3]
    names = [*(f"px_{n // 8}_{n % 8}" for n in range(64)), "Label", "notes", "writer"]
    rows = [
        names,
        *(
            [*image.ravel(), label, '"so, so"', "Al"]
            for image, label in zip(data.images, data.labels, strict=True)
        ),
    ]
    order = np.random.default_rng(0).permutation(len(names))
    (tmp_path / "t.csv").write_text("\n".join(",".join(str(row[n]) for n in order) for row in rows))
    assert load_dataset(str(tmp_path / "t.csv"), 8).checksum() == data.checksum()


def test_an_ambiguous_table_says_so(tmp_path):
    (tmp_path / "t.csv").write_text(",".join(["0"] * 30 + ["9"] + ["0"] * 34))
    assert "first or the last column" in str(next(read_source(tmp_path / "t.csv")))


@given(
    st.binary(max_size=300),
    st.sampled_from(["a.csv", "a.jsonl", "a.png", "a.npz", "a.npy", "a.gz", "a.zip", "a"]),
)
def test_any_bytes_give_errors_that_name_the_file(tmp_path, content, name):
    (tmp_path / name).write_bytes(content)
    items = list(read_source(tmp_path / name))
    assert items
    assert all(isinstance(item, InputError) and name in str(item) for item in items)


def test_a_drawings_file_keeps_errors_in_their_place(tmp_path):
    good = json.dumps({"strokes": DIGITS[2], "label": 2, "writer": "ignored"})
    (tmp_path / "d.jsonl.gz").write_bytes(
        gzip.compress(f"\ufeff{good}\r\n\r\n{{oops\n{'x' * 5_000_000}\n{good}".encode())
    )
    items = list(read_source(tmp_path / "d.jsonl.gz"))
    assert [isinstance(item, Sample) for item in items] == [True, False, False, True]
    assert "line 3" in str(items[1])
    assert items[3].label == "2"


def test_one_drawing_over_many_lines(tmp_path):
    (tmp_path / "d.json").write_text(json.dumps({"strokes": DIGITS[4]}, indent=2))
    (sample,) = read_source(tmp_path / "d.json")
    assert len(sample.strokes) == 2


def test_a_keras_style_npz(tmp_path):
    test = shipped(28, "test")[:5]
    np.savez(
        tmp_path / "m.npz",
        x_train=test.images[:1],
        y_train=[0],
        x_test=test.images[..., None],
        y_test=test.labels,
    )
    assert np.array_equal([sample.grid for sample in read_source(tmp_path / "m.npz")], test.images)
    assert load_dataset(str(tmp_path / "m.npz"), 28).labels.tolist() == [
        0
    ]  # training keeps off the test split


def test_pickled_arrays_are_never_opened(tmp_path):
    np.savez(tmp_path / "m.npz", x=np.array([{}], object))
    assert "plain numbers" in str(next(read_source(tmp_path / "m.npz")))


def test_folders_named_by_digit_and_their_zip(tmp_path):
    for digit in (3, 7):
        (tmp_path / "set" / str(digit)).mkdir(parents=True)
        inked(DIGITS[digit]).save(tmp_path / "set" / str(digit) / "A.PNG")
    (tmp_path / "set" / ".DS_Store").write_bytes(b"\0")
    for source in (tmp_path / "set", shutil.make_archive(tmp_path / "set", "zip", tmp_path / "set")):
        assert load_dataset(str(source), 8).labels.tolist() == [3, 7]


def test_a_gzipped_copy_in_a_folder_is_not_read_again(tmp_path):
    drawing = json.dumps({"strokes": DIGITS[7]}).encode()
    (tmp_path / "a.jsonl").write_bytes(drawing)
    for name in ("a.jsonl.gz", "b.jsonl.gz"):
        (tmp_path / name).write_bytes(gzip.compress(drawing))
    notes = []
    assert [each.source for each in read_source(tmp_path, note=notes.append)] == ["a.jsonl:1", "b.jsonl.gz:1"]
    assert "(a.jsonl.gz)" in notes[0]


def test_a_folder_that_may_not_be_read_is_named(tmp_path, monkeypatch):
    (tmp_path / "8").mkdir()
    inked(DIGITS[7]).save(tmp_path / "a.png")
    monkeypatch.setattr(os, "access", lambda *_: False)  # root may read anything
    notes = []
    assert len(list(read_source(tmp_path, note=notes.append))) == 1
    assert "may not read (8)" in notes[0]


@pytest.mark.parametrize(("names", "labels"), [(["00", "07"], ["0", "7"]), (["07", "42"], ["07", "42"])])
def test_padded_folder_names_are_digits_unless_they_are_among_numbers(tmp_path, names, labels):
    for name in names:
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.json").write_text(json.dumps({"strokes": DIGITS[7]}))
    assert [sample.label for sample in read_source(tmp_path)] == labels


@pytest.mark.parametrize("name", ["d.npz", "d.xlsx"])
def test_a_zipped_format_is_known_without_its_name_as_in_a_pipe(tmp_path, name):
    data = shipped(8, "test")[:20]
    np.savez(tmp_path / "d.npz", x=data.images, y=data.labels)
    workbook = openpyxl.Workbook()
    for row in np.column_stack((data.labels, data.images.reshape(20, -1))).tolist():
        workbook.active.append(row)
    workbook.save(tmp_path / "d.xlsx")
    nameless = (tmp_path / name).rename(tmp_path / "stdin")
    assert load_dataset(str(nameless), 8).checksum() == data.checksum()


@pytest.mark.parametrize("last", [False, True])
def test_a_row_with_no_label_is_still_read(tmp_path, last):
    data = shipped(8, "test")[:5]
    header = ["label", *(f"pixel{n}" for n in range(64))]
    labels = ["", "?", "-1", "seven", "3"]
    rows = [[label, *map(str, image.ravel())] for label, image in zip(labels, data.images, strict=True)]
    lines = [",".join([*row[1:], row[0]] if last else row) for row in (header, *rows)]
    (tmp_path / "t.csv").write_text("\n".join([*lines, lines[-1].rpartition(",")[0]]))
    *samples, cut_off = read_source(tmp_path / "t.csv")
    assert [sample.label for sample in samples] == [None, None, None, "7", "3"]
    assert np.array_equal([sample.grid for sample in samples], data.images)
    assert "line 7: a cell is missing" in str(cut_off)


def test_a_parquet_row_with_no_label_is_still_read(tmp_path):
    pixels = shipped(8, "test").images[:2].reshape(2, -1)
    columns = {f"pixel{n}": column for n, column in enumerate(pixels.T)} | {"label": [None, 3]}
    pq.write_table(pa.table(columns), tmp_path / "t.parquet")
    assert [sample.label for sample in read_source(tmp_path / "t.parquet")] == [None, "3"]
