import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from digitlab import InputError
from digitlab.data.handwriting.generate import generated
from digitlab.data.shipped import shipped
from digitlab.errors import TooLargeError
from digitlab.ink.cut import halvings
from digitlab.ink.distort import DISTORTIONS, smudge
from digitlab.ink.normalise import draw, normalise
from digitlab.ink.strokes import MAX_POINTS, bounds, check_strokes, parse_drawing, without_specks
from digitlab.ink.thinning import thin
from digitlab.ink.trace import trace
from tests.drawings import DIGITS

coordinate = st.floats(-1e9, 1e9)
drawings = st.lists(
    st.lists(st.tuples(coordinate, coordinate), min_size=1, max_size=8), min_size=1, max_size=6
)
any_json = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
)


@given(st.sampled_from(list(DIGITS)), st.floats(1e-4, 1e4), st.floats(-1e4, 1e4), st.sampled_from([28, 8]))
def test_size_and_place_do_not_matter(digit, scale, offset, side):
    strokes = check_strokes(DIGITS[digit])
    moved = normalise([stroke * scale + offset for stroke in strokes], side).astype(int)
    original = normalise(strokes, side)
    assert np.abs(moved - original).sum() <= 0.03 * original.sum()


@given(drawings)
def test_a_cut_keeps_both_ends_of_the_ink(drawing):
    strokes = check_strokes(drawing)
    box = bounds(strokes)
    for left, right in halvings(strokes, 0.5):
        assert bounds(left + right) == pytest.approx(box, abs=0.03 * box.height)
        assert bounds(left).left <= bounds(right).right


@given(drawings)
def test_any_drawing_is_inked_and_centred_by_mass(drawing):
    strokes = without_specks(check_strokes(drawing))
    large, small = normalise(strokes, 28), normalise(strokes, 8)
    centre = [np.average(np.arange(28), weights=large.sum(axis=axis)) for axis in (0, 1)]
    assert centre == pytest.approx([14, 14], abs=1.5)
    assert 0 < small.max() <= 16


@pytest.mark.parametrize("side", [28, 8])
def test_drawings_get_as_much_ink_as_the_data_set_has(side):
    ours = np.mean([normalise(check_strokes(strokes), side) for strokes in DIGITS.values()])
    assert ours == pytest.approx(shipped(side, "test").images.mean(), rel=0.2)


def test_a_stray_tap_changes_nothing():
    tapped = without_specks(check_strokes([*DIGITS[3], [[400, 300]]]))
    assert np.array_equal(normalise(tapped, 28), normalise(check_strokes(DIGITS[3]), 28))


@given(any_json)
def test_any_json_is_strokes_or_a_clear_error(value):
    try:
        strokes = check_strokes(value)
    except InputError as error:
        assert "stroke" in str(error)
    else:
        assert all(np.isfinite(stroke).all() and stroke.shape[1] == 2 for stroke in strokes)


@pytest.mark.parametrize(
    "text", ["[" * 100_000, '{"strokes": [[[NaN, 1]]]}', '{"strokes": [[[1e999, 1]]]}', "7", ""]
)
def test_bad_json_is_refused(text):
    with pytest.raises(InputError):
        parse_drawing(text)


def test_too_many_points_are_refused():
    assert check_strokes([[[0, 0]] * MAX_POINTS])
    with pytest.raises(TooLargeError, match="20,000"):
        check_strokes([[[0, 0]] * (MAX_POINTS + 1)])


@pytest.mark.parametrize("name", DISTORTIONS)
def test_a_distortion_of_zero_changes_nothing_and_others_do(name):
    images, distortion = shipped(28, "test").images[:3], DISTORTIONS[name]
    assert np.allclose(distortion.apply(images, 0), images, atol=0.01)
    assert not np.allclose(distortion.apply(images, distortion.amounts[-1]), images, atol=20)


@given(st.sampled_from([28, 8]), st.floats(0.5, 3), st.integers(0, 99))
def test_a_smudge_inks_no_blank_paper_and_keeps_most_of_the_digit(side, strength, seed):
    images = shipped(side, "test").images[:200]  # each is rubbed only by chance
    smudged = smudge(images, np.random.default_rng(seed), strength)
    assert not smudged[images == 0].any()
    assert smudged.max() <= images.max()
    assert 0.8 < np.count_nonzero(smudged) / np.count_nonzero(images) < 1


def test_the_generator_is_seeded_and_never_repeats_itself():
    first = generated(300, 200, 28, seed=5)
    assert first.checksum() == generated(300, 200, 28, seed=5).checksum()
    assert len({image.tobytes() for image in first.images}) == 500
    assert np.bincount(first.labels).tolist() == [30] * 10 + [200]


def test_thinning_leaves_a_line_and_keeps_its_loop():
    ring = draw(check_strokes(DIGITS[0]), (200, 200), 20)
    line = thin(ring)
    assert not cv2.erode(line, np.ones((2, 2), np.uint8)).any()
    assert (cv2.connectedComponents(line)[0], cv2.connectedComponents(1 - line, connectivity=4)[0]) == (2, 3)


def test_thick_ink_reaches_the_model_filled():
    slab = np.pad(np.full((64, 32), 255, np.uint8), 4)
    assert (normalise(trace(slab), 28)[7:21, 11:17] == 255).all()
