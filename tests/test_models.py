import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import digitlab
from digitlab.data.shipped import shipped
from digitlab.models import catalogue, manage, store
from digitlab.models.claims import Claim
from digitlab.models.model import scores_from
from digitlab.models.npz import unpack
from digitlab.places import ARTIFACTS, SHIPPED_MODELS
from digitlab.training.presets import SHIPPED
from digitlab.training.recipe import Recipe
from digitlab.web.markup.labels import colour

AT_LEAST = {
    "cnn": 0.997, "forest": 0.96, "mlp-8x8": 0.98,
    "knn": 0.97, "svm": 0.984, "naive-bayes": 0.83, "tree": 0.865,
}  # fmt: skip
STORED = Path(__file__).with_name("stored")


def claim(name, stem):
    with Claim(name, stem) as held:
        return held.id, held.name


def own_copy(home, model_id="copy", of="softmax"):
    folder = shutil.copytree(SHIPPED_MODELS / of, home / "models" / model_id)
    description = json.loads((folder / "model.json").read_text("utf-8"))
    description["card"] |= {"name": model_id, "order": None}
    (folder / "model.json").write_text(json.dumps(description))
    return folder


@pytest.mark.parametrize("model_id", SHIPPED)
def test_a_shipped_model_is_its_recipe_and_its_figures_are_its_own(model_id):
    model, entry = digitlab.load_model(model_id), SHIPPED[model_id]
    test, stored = shipped(model.side, "test"), store.results(model).test
    assert Recipe(**model.card.recipe) == entry.recipe
    assert (model.name, model.card.about) == (entry.name, entry.about)
    assert np.allclose(model.outputs(test.images[:300]), stored[:300], atol=1e-3)
    assert model.card.test_accuracy == (scores_from(stored).argmax(axis=1) == test.labels).mean()
    assert model.card.test_accuracy >= (entry.reference - 0.02 if entry.reference else AT_LEAST[model_id])
    stages = list(store.checkpoints(model).values())
    assert len(stages) >= 4
    assert stages[-1].estimator is model.estimator
    assert not np.allclose(stages[0].outputs(test.images[:50]), stored[:50])


def test_predict_takes_kerass_shape_and_objects_to_pixels_in_other_units():
    model, test = digitlab.load_model("softmax"), shipped(28, "test")[:5]
    assert np.array_equal(model.predict(test.images[..., None]), test.labels)
    with pytest.warns(UserWarning, match="full ink is 255"):
        model.predict(test.images / 255)
    with pytest.raises(digitlab.InputError, match="missing"):
        model.predict(test.images * np.nan)


def test_a_model_stands_for_its_id():
    model, seven = digitlab.load_model("softmax"), shipped(28, "test").images[0]
    assert digitlab.read(seven, model) == digitlab.read(seven, [model]) == digitlab.read(seven, "softmax")
    assert model.predict(digitlab.adversarial_example(seven, model, 3, 0.3)) == 3
    assert digitlab.load_model(model).id == "softmax"


def test_artifacts_stay_small():
    assert sum(path.stat().st_size for path in ARTIFACTS.rglob("*")) < 50e6


@pytest.mark.parametrize("folder", sorted(STORED.glob("format-*/")), ids=lambda folder: folder.name)
def test_every_stored_format_opens_as_a_folder_and_as_an_exported_file(folder, tmp_path):
    """These folders stand for what users have stored. Never regenerate them."""
    model = store.read(folder)
    assert np.allclose(model.outputs(shipped(8, "test").images), store.results(model).test, atol=1e-4)
    if model.card.recipe:  # trained in the lab
        assert store.history(model).points
        assert len(store.checkpoints(model)) > 1

    exported = Path(shutil.make_archive(tmp_path / "old", "zip", folder)).rename(tmp_path / "old.digitlab")
    imported = digitlab.import_model(exported, "Imported")
    assert np.allclose(store.results(imported).test, store.results(model).test, atol=1e-4)
    assert store.history(imported) == store.history(model)
    assert list(store.checkpoints(imported)) == list(store.checkpoints(model))


@pytest.mark.parametrize("file", store.FILES)
@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(path.read_bytes()[:99])])
def test_a_damaged_folder_is_named_and_harms_no_other(home, file, damage):
    damage(own_copy(home) / file)
    found = catalogue.catalogue()
    assert list(found.models) == list(SHIPPED)
    assert "“copy” cannot be opened" in found.problems[0]


def test_a_newer_format_says_so(home):
    (own_copy(home) / "model.json").write_text('{"format": 99}')
    with pytest.raises(digitlab.InputError, match="newer DigitLab"):
        digitlab.load_model("copy")


def test_a_forest_that_would_loop_is_refused(home):
    folder = own_copy(home, of="forest-regressor")
    arrays = unpack(folder / "weights.npz")
    arrays["left"][1] = -1
    np.savez(folder / "weights.npz", **arrays)
    assert "not sound" in catalogue.catalogue().problems[0]


@pytest.mark.parametrize(
    ("name", "model_id"),
    [
        ("../x", "x"),
        ("<b>Bold</b>", "b-bold-b"),
        ("🙂", "model"),
        ("Zoë 8×8", "zoe-8x8"),
        ("NUL", "nul-model"),
    ],
)
def test_a_name_is_only_a_name(name, model_id):
    assert claim(name, "mlp") == (model_id, name)


def test_unnamed_runs_get_a_free_id_and_taken_names_are_refused():
    assert claim(None, "mlp")[0] == "mlp-2"
    with Claim(None, "mlp"):
        assert claim(None, "mlp")[0] == "mlp-3"
    for taken in ("MLP", "random  forest", "mlp-8X8"):
        with pytest.raises(digitlab.InputError, match="taken"):
            claim(taken, "mlp")


def test_rename_hide_and_delete(home):
    own_copy(home)
    manage.rename("copy", "Mine")
    manage.set_hidden(["copy"], True)
    assert catalogue.catalogue().models["copy"].name == "Mine"
    assert [model.id for model in catalogue.catalogue().on_board] == list(SHIPPED)
    manage.delete("copy")
    assert not list((home / "models").iterdir())
    with pytest.raises(digitlab.InputError, match="not deleted"):
        manage.delete("mlp")


def test_names_in_any_script_get_ids_of_their_own(home):
    for name in ("3A班", "3A组", "小 CNN"):
        model_id, _ = claim(name, "mlp")
        own_copy(home, model_id)
        manage.rename(model_id, name)
    assert {key: model.name for key, model in own_models().items()} == {
        "3a": "3A班", "3a-2": "3A组", "cnn-2": "小 CNN",
    }  # fmt: skip


def test_two_models_never_get_one_name(home):
    own_copy(home)
    manage.rename("copy", "mlp-2")
    assert claim(None, "mlp") == ("mlp-3", "mlp-3")
    with Claim("班", "mlp"):
        with pytest.raises(digitlab.InputError, match="taken"):
            claim("班", "mlp")
        with pytest.raises(digitlab.InputError, match="taken"):
            manage.rename("copy", "班")
    assert claim("班", "mlp") == ("model", "班")


def test_format_2_preferences_always_open(home):
    shutil.copytree(STORED / "format-2-knn", home / "models" / "my-knn")
    shutil.copy(STORED / "format-2-preferences.json", home / "preferences.json")
    found = catalogue.catalogue()
    assert (found.models["my-knn"].name, found.hidden) == ("Voisins", ["linear", "my-knn"])


def own_models():
    return {key: model for key, model in catalogue.catalogue().models.items() if key not in SHIPPED}


def test_a_users_model_stays_when_a_shipped_one_takes_its_id(home):
    shutil.copytree(STORED / "format-1-network", home / "models" / "svm")
    (home / "preferences.json").write_text('{"names": {"svm": "Naive Bayes"}, "hidden": ["svm", "linear"]}')
    found = catalogue.catalogue()
    assert (found.models["svm-own"].name, found.models["svm-own"].side) == ("Naive Bayes", 8)
    assert (found.models["svm"].name, found.models["naive-bayes"].name) == (
        SHIPPED["svm"].name,
        "Naive Bayes (2)",
    )
    assert found.hidden == ["linear", "svm-own"]
    manage.delete("svm-own")
    assert (list(catalogue.catalogue().models), catalogue.catalogue().hidden) == (list(SHIPPED), ["linear"])


@pytest.mark.parametrize(
    "text", ["{", "[]", '{"names": []}', '{"hidden": 3}', '{"names": {"mlp": 1}}', '{"format": 9}']
)
def test_bad_preferences_are_named_cost_no_model_and_are_not_overwritten(home, text):
    home.mkdir()
    (home / "preferences.json").write_text(text)
    found = catalogue.catalogue()
    assert list(found.models) == list(SHIPPED)
    assert "preferences.json" in found.problems[0]
    with pytest.raises(digitlab.InputError, match=r"preferences\.json"):
        manage.set_hidden(["mlp"], True)
    assert (home / "preferences.json").read_text() == text


def test_a_damaged_model_is_read_once_and_can_be_deleted(home, monkeypatch):
    (own_copy(home) / "history.json").write_text("damaged")
    assert "history.json" in catalogue.catalogue().damaged["copy"]
    monkeypatch.setattr(store, "read", lambda folder: pytest.fail(f"{folder} was read again"))
    manage.set_hidden(["mlp"], True)
    assert list(catalogue.catalogue().damaged) == ["copy"]
    manage.delete("copy")
    assert not catalogue.catalogue().problems
    with pytest.raises(digitlab.InputError, match="has been deleted"):
        manage.delete("copy")


def test_thirty_of_the_users_models_have_thirty_colours_and_keep_them(home):
    for n in range(30):
        own_copy(home, f"m{n}", of="logistic-8x8")
    before = colours()
    manage.delete("m3")
    own_copy(home, "new", of="logistic-8x8")
    after = colours()
    assert len(set(before.values())) == len(set(after.values())) == 30 + len(SHIPPED)
    assert dict(before.items() - after.items()).keys() == {"m3"}


def colours():
    return {model.id: colour(model) for model in catalogue.catalogue().models.values()}
