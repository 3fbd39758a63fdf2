import json
import re
import shlex
import subprocess
import sys

import numpy as np
import pytest

import digitlab
from digitlab.data.dataset import picture_hashes
from digitlab.data.shipped import shipped
from digitlab.models import store
from digitlab.training import train as training
from digitlab.training.presets import RECIPES, Preset
from digitlab.training.recipe import KINDS, Recipe


def small(kind, **changes):
    settings = {"epochs": 15, "learning_rate": 0.02, "batch": 50} if Recipe(kind).uses("epochs") else {}
    settings |= {"learning_rate": 1.0} if kind in ("softmax-tf", "mlp-numpy") else {}
    return Preset(kind, "", Recipe(kind, side=8).changed(settings | changes))


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_learns_and_is_served_as_its_framework_answers(kind, home, monkeypatch):
    frameworks, publish = [], training.publish
    monkeypatch.setattr(training, "publish", lambda *given: frameworks.append(given[1]) or publish(*given))
    changes = (
        {"batch_norm": True, "dropout": 0.1, "filters": "8x4, pool, 8/2", "wobble": 0.3}
        if kind == "cnn"
        else {}
    )
    model = training.train(small(kind, **changes), home / "models" / "m")

    images = shipped(8, "test").images
    assert np.allclose(model.outputs(images), frameworks[0](model.scale(images).reshape(797, 64)), atol=1e-4)
    assert model.card.test_accuracy > {"forest-regressor": 0.55, "tree": 0.8, "naive-bayes": 0.85}.get(
        kind, 0.88
    )
    assert {point["split"] for point in store.history(model).points} >= {"training", "test"}


@pytest.mark.parametrize("kind", ["cnn", "mlp-numpy", "forest"])
def test_the_same_seed_gives_the_same_model(kind, home):
    changes = {"epochs": 1, "dropout": 0.2} if kind == "cnn" else {}
    models = [
        training.train(small(kind, seed=seed, **changes), home / str(n)) for n, seed in enumerate((4, 4, 5))
    ]
    first, again, other = (model.outputs(shipped(8, "test").images) for model in models)
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_a_shipped_recipe_reruns_into_the_data_folder(cli, home):
    (result,) = cli("train", "logistic-8x8", "--json")
    assert result["id"] == "logistic-8x8-2"
    assert result["test_accuracy"] == pytest.approx(0.9686, abs=0.005)
    assert result["train_seconds"] > 0
    assert (home / "models" / result["id"]).is_dir()


@pytest.mark.parametrize("flags", ["softmax --side 8 --epochs 40", "mlp-quick --kind mlp-numpy --epochs 1"])
def test_changing_the_size_or_kind_of_a_recipe_still_learns(cli, flags):
    assert cli("train", *flags.split(), "--json")[0]["test_accuracy"] > 0.85


def test_the_best_of_several_seeds_is_chosen_by_training_loss(home):
    def trained(name, **changes):
        return training.train(small("mlp-numpy", epochs=1, **changes), home / name)

    best, singles = trained("best", seed=3, tries=3), [trained(str(seed), seed=seed) for seed in (3, 4, 5)]
    losses = [store.history(model).points[-2]["loss"] for model in singles]
    assert [run[-2]["loss"] for run in store.history(best).tries] == losses
    assert len(set(losses)) == 3
    assert np.array_equal(store.results(best).test, store.results(singles[np.argmin(losses)]).test)


@pytest.mark.parametrize("kind", ["knn", "svm", "naive-bayes", "tree", "logistic"])
@pytest.mark.parametrize("digits", [(3, 8), (1, 4, 7)])
def test_a_few_digits_of_my_own_are_enough(kind, digits, home, tmp_path):
    test = shipped(28, "test")[:600]
    test = test[np.isin(test.labels, digits)]
    np.savez(tmp_path / "own.npz", x=test.images, y=test.labels)
    model = training.train(small(kind, side=28, data=str(tmp_path / "own.npz")), home / "m")
    assert model.card.data["after"] > 0.7
    assert set(model.predict(shipped(28, "test").images[:200])) == set(digits)


@pytest.mark.parametrize(
    ("kind", "setting"),
    [("knn", {"k": 40}), ("knn", {"components": 3}), ("svm", {"c": 0.01}), ("svm", {"gamma": 20.0}),
     ("tree", {"depth": 2}), ("forest", {"depth": 2}), ("logistic", {"c": 0.0001})],
)  # fmt: skip
def test_each_classical_setting_has_its_effect(kind, setting, home):
    usual, changed = (
        training.train(small(kind), home / "a"),
        training.train(small(kind, **setting), home / "b"),
    )
    assert changed.card.test_accuracy < usual.card.test_accuracy - 0.02


@pytest.mark.parametrize("recipe", ["mlp-quick", "cnn-quick"])
def test_a_quick_recipe_takes_enough_steps_on_a_small_upload(cli, tmp_path, recipe):
    digits = shipped(28, "train")[:500]
    np.savez(tmp_path / "own.npz", x=digits.images, y=digits.labels)
    (result,) = cli("train", recipe, "--data", tmp_path / "own.npz", "--json")
    assert result["test_accuracy"] > 0.8
    assert "epochs" in result["data"]["notes"][-1]
    assert RECIPES[recipe].recipe.changed({"epochs": 1}).min_steps == 0


def test_the_command_shown_and_a_recipe_file_train_the_same_recipe(cli, tmp_path):
    start = RECIPES["mlp-quick"].recipe
    recipe = start.changed({"kind": "mlp-numpy", "side": 8, "layers": "9, 9", "scale_pixels": False})
    cli(*shlex.split(recipe.command("mlp-quick", start, "it's mine"))[1:])
    (tmp_path / "r.toml").write_text(
        "\n".join(f"{key} = {json.dumps(value)}" for key, value in recipe.values().items())
    )
    cli("train", tmp_path / "r.toml")
    assert (
        digitlab.load_model("it-s-mine").card.recipe
        == digitlab.load_model("r").card.recipe
        == recipe.values()
    )


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("mlp --epochs 0", "epochs: expected"),
        ("mlp --layers many", "layers: expected"),
        ("forest --dropout 0.5", "no effect"),
        ("mlp --layers 90000,90000", "the limit is"),
        ("cnn-quick --layers 128 --filters 999,999,pool,pool --epochs 2000", "days"),
        ("cnn-quick --layers 128 --filters 999,pool,pool --batch 60000", "memory"),
        ("mlp-quick --base cnn --epochs 2000 --tries 50", "days"),
        ("svm --generated 500000", "at most 100,000"),
        ("svm --side 8 --components 65", "at most 64"),
        ("mlp --name mlp", "taken"),
        ("mlp --base forest", "fine-tuned"),
        ("too-fast --side 8 --epochs 20", "learning rate"),
        ("mlp-quick --data=", "--data is empty"),
        ("nothing", "choose from"),
    ],
)
def test_what_cannot_work_is_explained_and_stores_nothing(cli, home, flags, message):
    assert message in cli("train", *flags.split(), status=1)
    assert not list(home.glob("models/*"))


def test_fine_tuning_reports_before_and_after_on_held_out_digits(cli, tmp_path):
    test = shipped(28, "test")[:500]
    np.savez(tmp_path / "mirrored.npz", x=test.images[:, :, ::-1], y=test.labels)
    flags = ("--base", "cnn", "--data", tmp_path / "mirrored.npz", "--batch", 20, "--json")
    (result,) = cli("train", "mlp-quick", *flags)
    assert result["data"]["held_out"] == 100
    assert result["data"]["after"] > result["data"]["before"] + 0.2
    assert result["parameters"] == digitlab.load_model("cnn").estimator.parameters


def test_fine_tuning_lowers_an_adaptive_rate_unless_it_is_set():
    quick, descent = RECIPES["cnn-quick"].recipe, RECIPES["deep-relu"].recipe
    gentle, stated = quick.changed({"base": "cnn"}), quick.changed({"base": "cnn", "learning_rate": 0.02})
    assert (gentle.learning_rate, descent.changed({"base": "mlp"}).learning_rate) == (0.001, 0.1)
    assert gentle.command("cnn-quick", quick, None) == "digitlab train cnn-quick --base cnn"
    assert "--learning-rate 0.02" in stated.command("cnn-quick", quick, None)


def test_digits_that_the_data_lacks_are_named(cli, tmp_path):
    own = shipped(8, "test")
    own = own[np.flatnonzero(own.labels < 8)]
    np.savez(tmp_path / "own.npz", x=own.images, y=own.labels)
    (result,) = cli("train", "naive-bayes", "--side", 8, "--data", tmp_path / "own.npz", "--json")
    assert "The data has no pictures of 8, 9." in result["data"]["notes"]


def test_a_second_fine_tuning_holds_out_nothing_that_the_first_learned(cli, tmp_path):
    own = shipped(8, "test")[:100]
    np.savez(tmp_path / "own.npz", x=own.images, y=own.labels)
    flags = ("mlp-quick", "--data", tmp_path / "own.npz", "--epochs", 1, "--json")
    (first,) = cli("train", *flags, "--base", "softmax-8x8")
    (second,) = cli("train", *flags, "--base", first["id"], "--seed", 1)
    learned = [store.results(digitlab.load_model(each["id"])).learned for each in (first, second)]
    assert (second["data"]["held_out"], len(learned[1])) == (20, 80)
    np.testing.assert_array_equal(*learned)


def test_test_accuracy_leaves_out_the_test_digits_that_were_learned(cli, tmp_path):
    test = shipped(8, "test")
    np.savez(tmp_path / "test.npz", x=test.images, y=test.labels)
    (result,) = cli("train", "tree", "--side", 8, "--depth", 40, "--data", tmp_path / "test.npz", "--json")
    assert result["test_accuracy"] == result["data"]["after"] < 0.9
    assert "learned from 638 of the test set's digits" in result["data"]["notes"][-1]


def test_a_run_that_would_leave_no_test_digit_is_refused(cli):
    (first,) = cli("train", "mlp-numpy", "--epochs", 1, "--side", 8, "--json")
    results = digitlab.load_model(first["id"]).folder / "results.npz"
    np.savez(results, **dict(np.load(results)) | {"learned": picture_hashes(shipped(8, "test").images)})
    assert "none to score it on" in cli("train", "mlp-quick", "--base", first["id"], status=1)


def test_copies_of_a_picture_are_held_out_together_and_may_tie_as_neighbours(cli, tmp_path):
    own = shipped(8, "test")[:50]
    np.savez(tmp_path / "twice.npz", x=(own + own).images, y=np.r_[own.labels, 9 - own.labels])
    (result,) = cli("train", "knn", "--side", 8, "--data", tmp_path / "twice.npz", "--json")
    learned = store.results(digitlab.load_model(result["id"])).learned
    assert (result["data"]["held_out"], len(learned)) == (20, 40)


def test_a_run_of_less_than_an_epoch_says_how_much_it_saw(cli):
    assert "saw only 500 pictures" in cli("train", "mlp-numpy", "--side", 8, "--epochs", 0.5)


def test_a_full_disk_leaves_nothing_behind(home):
    pytest.importorskip("resource", reason="needs a limit on file size, which Windows lacks")
    code = (
        "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, "
        "50_000)); import digitlab.__main__"
    )
    command = [sys.executable, "-B", "-c", code, "train", "mlp-numpy", "--side", "8"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 1
    assert result.stderr.startswith("Error: the model could not be saved")
    assert not list((home / "models").iterdir())


def test_before_and_after_fine_tuning_are_scored_on_the_same_test_digits(cli, tmp_path):
    _, (images, labels) = digitlab.load_data("8x8")
    missed = digitlab.load_model("logistic-8x8").predict(images) != labels
    np.savez(tmp_path / "d.npz", x=images[missed], y=labels[missed])
    gentle = ("--learning-rate", 1e-6, "--epochs", 1, "--min-steps", 0)
    said = cli("train", "mlp-quick", "--data", tmp_path / "d.npz", "--base", "logistic-8x8", *gentle)
    after, before = re.search(r"([\d.]+)% on the test set, from ([\d.]+)%", said).groups()
    assert float(after) == pytest.approx(float(before), abs=0.2)
    assert float(before) > 99
