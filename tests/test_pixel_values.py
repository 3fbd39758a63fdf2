"""Any paper, ink, units or orientation reads as its clean twin."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import digitlab
from digitlab import InputError
from digitlab.arrays import FULL_INK
from digitlab.data.shipped import shipped
from tests.data_files import as_npz, assert_twins, digits, read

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
