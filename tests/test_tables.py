"""CSV, Parquet and workbooks as people really save them."""

import json

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from PIL import Image

from digitlab import InputError
from digitlab.data.readers.files import read_source
from tests.data_files import PIXEL_NAMES, assert_twins, digits, read
from tests.drawings import DIGITS
from tests.test_pictures import inked, saved


@pytest.mark.parametrize("cell", [str, lambda pixels: " ".join(map(str, pixels))])
def test_pixels_in_one_cell_are_named(tmp_path, cell):
    data = digits()
    rows = [f'"{cell(image.ravel().tolist())}",7' for image in data.images]
    (tmp_path / "t.csv").write_text("\n".join(["image,label", *rows]))
    with pytest.raises(InputError, match="a list in one cell"):
        read(tmp_path / "t.csv")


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
