import json
import shutil
import threading

import numpy as np
import pytest

from digitlab import load_model
from digitlab.data import collections
from digitlab.data.views import data_view
from digitlab.models.catalogue import catalogue
from digitlab.models.model import Model
from digitlab.web.server import collection_outputs, standings
from digitlab.web.server.analyses import evaluate
from digitlab.web.server.services import Services
from digitlab.web.server.standings import Score
from digitlab.web.ui.wall import finale
from tests.test_collections import add, open_format_1
from tests.test_jobs import wait_until
from tests.test_models import STORED


def settled(models, services=None):
    scorer = (services or Services()).scorer
    found = scorer.standings(collections.collections()[-1], models)
    wait_until(lambda: not found.is_busy)
    return scorer.standings(collections.collections()[-1], models)


@pytest.fixture
def computed(monkeypatch):
    """How many pictures each batch of work held."""
    counts, compute = [], collection_outputs.CollectionOutputs._compute

    def counting(self, model, images):
        counts.append(len(images))
        return compute(self, model, images)

    monkeypatch.setattr(collection_outputs.CollectionOutputs, "_compute", counting)
    return counts


def test_only_new_drawings_are_computed_even_after_a_restart(computed, monkeypatch):
    monkeypatch.setattr(collection_outputs, "MOST_UNSAVED", 2)
    model = load_model("cnn")
    keys = [add(3), add(4, label=9), add(5), add(5)]
    first = settled([model])
    assert (first.scores, first.hardest) == ({model: Score(3, 4)}, [(2, 1, 1)])
    collections.take_back(keys[0])
    add(6)
    restarted = Services()
    assert settled([model], restarted).scores == {model: Score(3, 4)}
    view = data_view("collection-1")
    assert np.allclose(
        restarted.collection_outputs.outputs(model, view), model.outputs(view.images(28)), atol=1e-5
    )
    assert computed == [3, 1]


def test_a_slow_model_does_not_hold_up_the_wall(monkeypatch):
    quick, slow = load_model("softmax-8x8"), load_model("logistic-8x8")
    go_on, outputs = threading.Event(), Model.outputs
    monkeypatch.setattr(standings, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(
        Model, "outputs", lambda self, x: (self is quick or go_on.wait(60)) and outputs(self, x)
    )
    add(1)
    found = Services().scorer.standings(collections.collections()[0], [quick, slow])
    wait_until(lambda: quick in found.scores)
    assert slow not in found.scores
    go_on.set()
    wait_until(lambda: slow in found.scores)


def test_a_large_collection_is_previewed_by_its_newest_drawings(monkeypatch):
    model, go_on = load_model("softmax-8x8"), threading.Event()
    monkeypatch.setattr(standings, "PREVIEWED", 2)
    monkeypatch.setattr(standings, "data_view", lambda key, **_: go_on.wait(60) and data_view(key))
    for digit in range(5):
        add(digit)
    found = Services().scorer.standings(collections.collections()[0], [model])
    wait_until(lambda: found.scores)
    assert (found.scores[model].total, found.scores[model].is_preview) == (2, True)
    go_on.set()
    wait_until(lambda: not found.is_busy)
    assert (found.scores[model].total, found.scores[model].is_preview) == (5, False)


def test_a_model_is_scored_on_what_it_did_not_learn_from(cli, monkeypatch):
    for digit in range(10):
        add(digit)
    cli("train", "logistic-8x8", "--data", "collection:First collection", "--name", "ours")
    ours, shipped = load_model("ours"), load_model("logistic-8x8")
    scores = settled([ours, shipped]).scores
    assert (scores[ours].total, scores[shipped].total) == (2, 10)
    assert "ours learned from 8 of these" in cli("evaluate", "collection:First collection", "--model", "ours")

    add(1, label=8)
    cli("train", "logistic-8x8", "--data", "collection:First collection", "--name", "later")
    shown, services = {}, Services()
    found = settled(catalogue().on_board, services)
    found.scores[catalogue().models["cnn"]] = Score(9, 10)  # as while the eleventh is being scored
    monkeypatch.setattr(finale, "services", lambda: services)
    monkeypatch.setattr(finale, "module_component", lambda *_: lambda key, data: shown.update(data))
    monkeypatch.setattr(finale.invitation, "show", lambda _: None)
    finale.show(collections.collections()[0], presenter=False)
    assert {each["id"]: each["note"] for each in shown["models"] if each["note"]}.keys() == {"ours", "later"}
    assert shown["hardest"][0]["caption"].endswith("of 15 models that had not seen it.")


def test_a_format_1_model_is_not_scored_on_its_collection_even_when_that_is_renamed(home):
    open_format_1(home)
    folder = shutil.copytree(STORED / "format-1-network", home / "models" / "old")
    description = json.loads((folder / "model.json").read_text())
    description["card"]["recipe"]["data"] = "collection:first collection"
    (folder / "model.json").write_text(json.dumps(description))
    collections.rename(1, "Last year")
    model = load_model("old")
    assert settled([model]).scores[model].is_unknown
    assert not evaluate(model, data_view("collection-1")).unseen.any()
    assert not standings.may_have_learned(model, collections.collections()[0])
