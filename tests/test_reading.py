import subprocess
import sys

import numpy as np
import pytest

import digitlab
from digitlab.data.shipped import shipped
from digitlab.training.presets import SHIPPED
from tests.drawings import CROSSED_SEVEN, DIGITS, HOUSE, arc, number
from tests.test_pictures import inked


@pytest.mark.parametrize("digit", DIGITS)
def test_each_digit_is_one_digit_and_every_model_answers(digit):
    reading = digitlab.read(DIGITS[digit])
    assert reading["text"] == str(digit)
    assert "digits" not in reading
    assert list(reading["models"]) == list(SHIPPED)
    assert all(
        len(each["scores"]) == 10 and each["digit"] == np.argmax(each["scores"])
        for each in reading["models"].values()
    )


def test_a_crossed_seven_stays_one_digit():
    assert digitlab.read(CROSSED_SEVEN)["text"] == "7"


@pytest.mark.parametrize("text", ["42", "11", "105", "5478", "1234567890"])
def test_numbers(text):
    reading = digitlab.read(number(text)[::-1])  # the order of strokes must not matter
    assert reading["text"] == text == "".join(each["text"] for each in reading["digits"])
    lefts = [each["box"][0] for each in reading["digits"]]
    assert lefts == sorted(lefts)


def test_a_house_is_refused_though_each_model_has_its_best_digit():
    reading = digitlab.read(HOUSE)
    assert (reading["text"], reading["reason"]) == (None, "not a digit")
    assert reading["models"]["cnn"]["digit"] in range(10)
    assert sum(reading["models"]["cnn"]["scores"]) == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("nothing", [[], [[]], {"strokes": []}, np.zeros((28, 28))])
def test_blank(nothing):
    assert digitlab.read(nothing) == {"text": None, "reason": "blank", "models": {}}


@pytest.mark.parametrize(
    "strokes", [[[[5, 5]]], [[[0, 5], [90, 5]]], [[[1, 1]], [[1, 1]]], [[[0, 0]], [[50, 0]]]]
)
def test_dots_and_flat_lines_are_not_digits(strokes):
    assert digitlab.read(strokes)["reason"] == "not a digit"


@pytest.mark.parametrize(("side", "model_id"), [(28, "softmax"), (8, "logistic-8x8")])
def test_a_data_set_row_reaches_its_model_unchanged(side, model_id):
    row = shipped(side, "test").images[0]
    for form in (row, row.ravel(), row / row.max()):
        scores = digitlab.read(form)["models"][model_id]["scores"]
        assert scores == pytest.approx(digitlab.load_model(model_id).scores(row)[0], abs=1e-5)


@pytest.mark.parametrize("side", [28, 8])
def test_class_means_are_read_and_noise_is_refused(side):
    data = shipped(side, "train")
    means = [data.images[data.labels == digit].mean(axis=0).round().astype(np.uint8) for digit in range(10)]
    assert [digitlab.read(mean, "cnn")["text"] for mean in means] == list("0123456789")
    rows = np.random.default_rng(1).integers(0, data.images.max(), (20, side * side), np.uint8)
    assert {digitlab.read(row, "cnn")["text"] for row in rows} == {None}


@pytest.mark.parametrize(
    "strokes",
    [
        [arc(100, 100, 70, 70, -90, -450)],
        [arc(100, 100, 90, 60, -90, -470)],
        [arc(100, 100, 42, 70, -80, -400)],
        [*DIGITS[0], [[160, 5], [40, 195]]],
        [*DIGITS[0], [[30, 100], [170, 98]]],
    ],
    ids=["round", "wide", "open", "slashed", "barred"],
)
def test_zeros_of_every_kind(strokes):
    assert digitlab.read(strokes, "cnn")["text"] == "0"


def test_the_first_test_digit_is_a_confident_seven():
    assert digitlab.read(shipped(28, "test").images[0], "softmax")["models"]["softmax"]["scores"][7] > 0.99


def test_the_regressor_gives_a_value_and_its_rounding():
    answer = digitlab.read(DIGITS[8])["models"]["forest-regressor"]
    assert answer["digit"] == round(answer["value"])
    assert sorted(answer["scores"]) == [0] * 9 + [1]


def test_pictures_paths_and_arrays(tmp_path):
    picture = inked(DIGITS[6])
    picture.save(tmp_path / "six.png")
    dark_on_light = 255 - shipped(28, "test").images[11]
    sources = (
        picture,
        np.array(picture),
        np.array(picture) / 255,
        tmp_path / "six.png",
        str(tmp_path / "six.png"),
        dark_on_light,
    )
    assert [digitlab.read(source)["text"] for source in sources] == ["6"] * 6


@pytest.mark.parametrize("source", [None, 7, "missing.png", np.zeros((3, 28, 28)), {"lines": []}, b"text"])
def test_anything_else_is_an_input_error(source):
    with pytest.raises(digitlab.InputError):
        digitlab.read(source)


def test_serving_imports_no_framework():
    code = (
        "import sys, app, digitlab; digitlab.read([[[0, 0], [0, 9]]]); "
        "print({'tensorflow', 'keras', 'sklearn'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
