import json

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import digitlab
from digitlab.cli.predicting import evaluate, predict
from digitlab.ink.pictures import read_picture
from digitlab.ink.sample import Sample
from digitlab.ink.strokes import MAX_POINTS, check_strokes
from digitlab.reading.readings import choose_models, read_samples
from tests.drawings import DIGITS, HOUSE, written
from tests.test_pictures import inked

TEXTS = ["3.1", "-1", "-4", "-0.25", ".5", "12 345", "7 -2", "4?2", "1\n1", "42\n128\n-8.1", "50\n6?7 89"]


def read(strokes):
    return digitlab.read(strokes, "cnn")


def photo(strokes, zoom=1, pen=8):
    width, height = (np.concatenate(strokes).max(axis=0) * zoom + 80).astype(int).tolist()
    return inked(strokes, pen, size=(width, height), zoom=zoom, at=(20, 20))


def turned(strokes, degrees):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return [np.array(stroke) @ [[cos, sin], [-sin, cos]] + 400 for stroke in strokes]


@pytest.mark.parametrize("text", TEXTS)
def test_pen_and_picture_give_the_text_as_written(text):
    assert read(written(text)[::-1])["text"] == text
    assert read(photo(written(text)))["text"] == text


def test_a_comma_is_a_point():
    assert read([*written("3 1", space=40), [[168, 160], [166, 182], [154, 204]]])["text"] == "3.1"


def test_a_comma_under_a_zero_is_not_the_tail_of_a_nine():
    turn = np.linspace(0, 2 * np.pi, 30)
    ring = np.column_stack((np.cos(turn), np.sin(turn))) * 50
    assert (
        read([ring + (70, 70), [[128, 112], [112, 150], [92, 190]], ring * (0.7, 1) + (250, 80)])["text"]
        == "0.0"
    )


def test_two_narrow_digits_that_stand_close_are_a_number():
    two = [[20, 40], [40, 20], [70, 24], [80, 70], [56, 150], [24, 216], [90, 218]]
    assert read([two, [[106, 90], [140, 24], [144, 220]]])["text"] == "21"


@pytest.mark.parametrize("digit", "023589")
def test_a_minus_close_to_its_digit_is_not_overlooked(digit):
    assert read(written(f"-{digit}", gap=4))["text"] == f"-{digit}"


def test_a_k_is_not_two_digits():
    assert read([[[50, 30], [50, 170]], [[100, 60], [56, 110], [104, 170]]])["text"] is None
    assert read([[[50, 30], [50, 230]], [[150, 40], [62, 228]], [[112, 128], [170, 190]]])["text"] is None


def test_a_dash_between_digits_is_marked_and_not_dropped():
    assert read(written("12-34"))["text"] == "12?34"


@pytest.mark.parametrize("degrees", [-9, 9])
def test_a_sheet_may_slope(degrees):
    text = "12345678\n90\n24680135\n791"
    assert read(turned(written(text), degrees))["text"] == text


def test_digits_may_differ_in_size_and_height():
    one = [[[x * 0.5 + 260, y * 0.5 + 135] for x, y in stroke] for stroke in DIGITS[1]]
    assert read([*written("92"), *one])["text"] == "921"


@pytest.mark.parametrize("text", ["?", "??1", "-", "?\n7"])
def test_ink_that_is_not_mostly_digits_is_refused(text):
    assert read(written(text))["reason"] == "not a digit"


def test_a_digit_far_from_a_doodle_is_not_read_as_if_alone():
    assert read([*DIGITS[2], *(np.add(stroke, (900, 1500)) for stroke in HOUSE)])["text"] is None


def test_a_stray_tap_is_shown_as_left_out():
    reading = read([*DIGITS[3], [[400, -200]]])
    assert reading["text"] == "3"
    assert "digits" not in reading
    assert {part["kind"]: part["strokes"] for part in reading["parts"]} == {"digit": [0], "stray": [1]}


def test_small_digits_beside_a_huge_stroke_are_not_taken_for_specks():
    assert read([*written("123456"), [[1200, -1500], [1210, 1500]]])["text"] is None


def test_parts_say_what_and_where_each_piece_of_ink_is():
    reading = read(written("-1.7\n2?0"))
    assert [(part["row"], part["kind"], part["text"]) for part in reading["parts"]] == [
        (0, "minus", "-"), (0, "digit", "1"), (0, "point", "."), (0, "digit", "7"),
        (1, "digit", "2"), (1, "unread", "?"), (1, "digit", "0"),
    ]  # fmt: skip
    digits = [(part["text"], part["box"]) for part in reading["parts"] if part["kind"] == "digit"]
    assert [(digit["text"], digit["box"]) for digit in reading["digits"]] == digits


scraps = st.lists(
    st.lists(st.tuples(st.floats(0, 500), st.floats(0, 400)), min_size=1, max_size=3), max_size=2
)


@settings(max_examples=40, deadline=None)
@given(st.from_regex(r"\A-?[0-9]{2,3}(\.[0-9])?(\n[0-9]{2,3})?\Z"), scraps, st.randoms())
def test_every_stroke_is_in_one_part_or_all_are_refused(text, scraps, random):
    assert read(written(text))["text"] == text  # so that every example meets a real split
    strokes = written(text) + scraps
    random.shuffle(strokes)
    reading = read(strokes)
    if reading["text"] is not None:
        assert sorted(n for part in reading["parts"] for n in part["strokes"]) == list(range(len(strokes)))
        assert "".join(part["text"] for part in reading["parts"]) == "".join(reading["text"].split())


def test_a_digit_sent_back_alone_gets_the_same_answers():
    models = choose_models(["cnn"])
    (reading,) = read_samples([Sample(check_strokes(written("4.5")))], models, with_inputs=True)
    for digit in reading["digits"]:
        (alone,) = read_samples([Sample(check_strokes(digit["strokes"]))], models, with_inputs=True)
        assert alone["inputs"] == digit["inputs"]


def test_a_full_sheet_is_read_and_fits_through_the_pad():
    rows = np.random.default_rng(0).integers(10, size=(14, 20))
    text = "\n".join("".join(map(str, row)) for row in rows)
    strokes = read_picture(photo(written(text), zoom=0.4, pen=4)).strokes
    assert sum(map(len, strokes)) <= MAX_POINTS
    (reading,) = read_samples([Sample(check_strokes(strokes), traced=True)], choose_models(["cnn"]))
    assert reading["text"] == text


def test_the_command_line_scores_labels_as_text_and_keeps_a_sheet_on_one_line(tmp_path):
    pairs = [("3.1", "3.1"), ("-4", "-4"), ("2", "2.0"), ("12\n34", "12\n34")]
    file = tmp_path / "numbers.jsonl"
    file.write_text(
        "\n".join(json.dumps({"strokes": written(text), "label": label}) for text, label in pairs)
    )
    result = json.loads(CliRunner().invoke(evaluate, [str(file), "--model", "cnn", "--json"]).stdout)
    assert (result["text"]["correct"], result["text"]["total"], result["models"]) == (3, 4, {})
    lines = CliRunner().invoke(predict, [str(file), "--model", "cnn"]).stdout.splitlines()
    assert [line.split(": ")[1] for line in lines] == ["3.1", "-4", "2", "12 / 34"]
