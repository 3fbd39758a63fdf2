"""The scripts of "Show the code" run as they are, and do what the lab's own training does."""

import json

import numpy as np
import pytest

import digitlab
from digitlab.training.presets import RECIPES, Preset
from digitlab.training.recipe import KINDS, Recipe
from digitlab.training.train import train
from digitlab.tutorial.script import script

# On the small digits, and long enough to settle, so that the order of the batches hardly matters.
SETTINGS = {
    "softmax": {"epochs": 30, "learning_rate": 0.03},
    "softmax-tf": {"epochs": 40.5},
    "mlp": {"epochs": 30, "learning_rate": 0.01, "dropout": 0.1, "weight_decay": 0.01},
    "mlp-numpy": {"epochs": 100},
    "cnn": {
        "filters": "16, pool, 16/2", "batch_norm": True, "schedule": "one-cycle", "learning_rate": 0.02,
        "smoothing": 0.1, "epochs": 1, "min_steps": 250,
    },
    "forest": {"validation": 5000, "examples": 700, "scale_pixels": False},
}  # fmt: skip


def printed_accuracy(code, capsys, names=None):
    exec(code, {} if names is None else names)
    return float(capsys.readouterr().out.splitlines()[-1])


@pytest.mark.parametrize("kind", KINDS)
def test_every_kinds_script_scores_as_our_training_does_and_comes_back(kind, home, capsys):
    recipe = Recipe(side=8).changed({"kind": kind} | SETTINGS.get(kind, {}))
    code, names = script(recipe), {}
    accuracy = printed_accuracy(code, capsys, names)
    assert accuracy == pytest.approx(
        train(Preset("Ours", "", recipe), home / "m").card.test_accuracy, abs=0.015
    )
    assert len(code.splitlines()) < 65

    imported = eval(code.splitlines()[-1].removeprefix("# "), names)
    assert imported.card.test_accuracy == pytest.approx(accuracy, abs=0.002)


def test_a_barely_trained_model_comes_back_as_it_scored(capsys):
    code, names = script(Recipe("linear", side=8, examples=60)), {}
    accuracy = printed_accuracy(code, capsys, names)
    imported = eval(code.splitlines()[-1].removeprefix("# "), names)
    assert imported.card.test_accuracy == pytest.approx(accuracy, abs=0.002)


def test_a_script_with_principal_components_gives_the_same_model_each_time(capsys):
    first, second = {}, {}
    for names in (first, second):
        printed_accuracy(script(Recipe("knn", examples=600, components=28)), capsys, names)
    assert np.array_equal(first["model"][0].components_, second["model"][0].components_)


def test_a_script_keeps_no_more_components_than_it_has_pictures(capsys):
    assert printed_accuracy(script(Recipe("knn", side=8, examples=30, components=40)), capsys) > 0.4


def test_every_recipe_has_a_script_and_a_notebook_of_the_same_code(cli):
    for name in RECIPES:
        code = cli("code", name)
        compile(code, name, "exec")
        cells = json.loads(cli("code", name, "--notebook"))["cells"]
        assert "\n\n".join(cell["source"] for cell in cells) + "\n" == code


def test_a_script_says_what_it_cannot_do_and_gives_the_command(cli):
    assert "handwriting generator" in cli("code", "mlp-8x8")
    assert "#   digitlab train mlp-8x8 --seed 3\n" in cli("code", "mlp-8x8", "--seed", 3)
    assert "mlp-quick --base mlp" in cli("code", "mlp-quick", "--base", "mlp", status=1)


@pytest.mark.filterwarnings("ignore:.*labelled digits")
def test_a_script_for_my_own_data_holds_out_the_same_digits(cli, tmp_path, capsys):
    (pictures, labels), _ = digitlab.load_data("8x8")
    file = tmp_path / 'it\'s "mine".npz'
    np.savez(file, x=pictures[:300], y=labels[:300])
    flags = ("naive-bayes", "--side", 8, "--data", file, "--seed", 4)
    (ours,) = cli("train", *flags, "--json")
    assert printed_accuracy(cli("code", *flags), capsys) == pytest.approx(ours["data"]["after"], abs=1e-4)


def test_load_data_gives_arrays_as_keras_does():
    (x_train, y_train), (x_test, y_test) = digitlab.load_data("mnist")
    assert (x_train.shape, y_train.shape, x_test.shape, x_test.dtype) == (
        (60000, 28, 28),
        (60000,),
        (10000, 28, 28),
        "uint8",
    )
    y_test[:] = 0
    assert digitlab.load_data("MNIST")[1][1][0] == 7
    with pytest.raises(digitlab.InputError, match='"mnist", "8x8"'):
        digitlab.load_data("minst")
    with pytest.raises(digitlab.InputError, match="is 28×28"):
        digitlab.load_data("mnist", side=8)
    with pytest.raises(digitlab.InputError, match="seed"):
        digitlab.load_data(__file__, seed=-1)


def test_a_script_runs_with_a_whole_number_for_its_rate(cli, capsys):
    assert printed_accuracy(cli("code", "too-fast", "--side", 8, "--epochs", 1), capsys) < 0.5


def test_a_script_takes_at_least_one_step(cli, capsys):
    names = {}
    printed_accuracy(cli("code", "mlp-numpy", "--side", 8, "--epochs", 0.01), capsys, names)
    assert names["steps"] == 1
