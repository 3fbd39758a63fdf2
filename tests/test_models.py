import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import digitlab
from digitlab.data.shipped import shipped
from digitlab.models import catalogue, manage, store
from digitlab.models.names import claim
from digitlab.models.npz import unpack
from digitlab.places import ARTIFACTS, SHIPPED_MODELS
from digitlab.training.presets import SHIPPED
from digitlab.training.recipe import Recipe

STORED = Path(__file__).with_name("stored")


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
    assert model.card.test_accuracy == pytest.approx(entry.reference or model.card.test_accuracy, abs=0.02)
    stages = list(store.checkpoints(model).values())
    assert len(stages) >= 4
    assert stages[-1].estimator is model.estimator
    assert not np.allclose(stages[0].outputs(test.images[:50]), stored[:50])


def test_artifacts_stay_small():
    assert sum(path.stat().st_size for path in ARTIFACTS.rglob("*")) < 50e6


@pytest.mark.parametrize("name", ["network", "forest"])
def test_format_1_always_opens(name):
    """These folders stand for what users have stored. Never regenerate them."""
    model = store.read(STORED / f"format-1-{name}")
    assert np.allclose(model.outputs(shipped(8, "test").images), store.results(model).test, atol=1e-4)
    assert store.history(model).points
    assert len(store.checkpoints(model)) > 1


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
    assert claim(None, "mlp", {"mlp-2": "Other"})[0] == "mlp-3"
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
