"""ONNX graphs, as each framework writes them."""

import subprocess
import sys

import numpy as np
import onnx
import pytest
from skl2onnx import to_onnx
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

import digitlab
from digitlab.data.readers.labels import WORDS
from digitlab.importing.onnx_files import load_onnx_file
from digitlab.models.onnx import open_session
from tests.onnx_graphs import LOGISTIC, graph, logistic
from tests.test_importing import TEST, TEST_X, TRAIN, X


@pytest.mark.parametrize("plain", [True, False])
@pytest.mark.parametrize(
    "form",
    [
        {},
        {"shape": (1, 1, 8, 8), "ending": "LogSoftmax", "rows": 1},
        {"shape": ("n", 8, 8, 1), "ending": "Softmax"},
        {"shape": (7, 8, 8)},
        {"shape": ("n", 64), "rows": 1},  # its batch size only seems to be free
    ],
    ids=str,
)
def test_any_shape_batch_and_ending(form, plain):
    model = digitlab.import_model(logistic(plain=plain, **form), divisor=1)
    assert (model.estimator.kind, model.card.output) == ("network" if plain else "onnx", "probabilities")
    assert np.allclose(model.outputs(TEST.images), LOGISTIC.outputs(TEST.images), atol=1e-4)


@pytest.mark.parametrize("form", [{"shape": (8, 8)}, {"dtype": np.uint8}, {"ending": "ArgMax"}], ids=str)
def test_rarer_inputs_and_outputs(form):
    model = digitlab.import_model(logistic(**form), scaling="raw")
    assert np.array_equal(model.predict(TEST.images), LOGISTIC.predict(TEST.images))


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_a_file_from_skl2onnx_keeps_its_classes_and_its_choices():
    words = np.array(WORDS)
    svm = SVC(probability=True, random_state=0).fit(X[:200], words[TRAIN.labels[:200]])
    assert (svm.classes_[svm.predict_proba(TEST_X).argmax(axis=1)] != svm.predict(TEST_X)).any()
    model = digitlab.import_model(to_onnx(svm, X[:1].astype(np.float32)))
    assert words[model.predict(TEST.images)].tolist() == svm.predict(TEST_X).tolist()
    assert np.allclose(model.outputs(TEST.images).sum(axis=1), 1, atol=1e-4)


def test_probabilities_that_underflow_do_not_favour_too_large_a_scaling():
    always_right = LogisticRegression(max_iter=1000).fit(16 * X, TRAIN.labels)
    assert digitlab.import_model(to_onnx(always_right, X[:1].astype(np.float32))).card.scaling.divisor == 1


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (graph([("Relu", "x", "y")], ("n", 3, 224, 224)), "input is 3×224×224"),
        (graph([("Relu", "x", "y")]), "ten outputs or one, found 64"),
        (graph([("NoSuchOperator", "x", "y")]), "cannot be run"),
    ],
)
def test_other_graphs_are_explained(model, message):
    with pytest.raises(digitlab.InputError, match=message):
        digitlab.import_model(model)


def with_data(path, location):
    onnx.save(logistic(), path, save_as_external_data=True, location=location)
    return path


def test_the_data_file_is_found_when_either_is_renamed(tmp_path):
    renamed = with_data(tmp_path / "model.onnx", "model.onnx.data").rename(tmp_path / "ada.onnx")
    whole = load_onnx_file(renamed)
    assert digitlab.import_model(whole).card.test_accuracy == LOGISTIC.card.test_accuracy
    (tmp_path / "model.onnx.data").rename(tmp_path / "ada.onnx.data")
    assert load_onnx_file(renamed) == whole


@pytest.mark.parametrize("location", ["notes.txt", "other.onnx.data"])
def test_a_graph_reads_no_file_but_its_own(tmp_path, monkeypatch, location):
    path = with_data(tmp_path / "mine.onnx", location)
    (tmp_path / "other.onnx").touch()
    with pytest.raises(digitlab.InputError, match=r"must come with it as mine\.onnx\.data"):
        load_onnx_file(path)
    monkeypatch.chdir(tmp_path)  # where onnxruntime would look, for a graph that came inside an export
    with pytest.raises(digitlab.InputError, match="External data"):
        open_session(path.read_bytes())


def test_onnxruntime_loads_only_for_a_model_that_needs_it_and_without_telemetry():
    code = """
import os, sys, digitlab
from digitlab.models.catalogue import catalogue
print(catalogue().problems, "onnxruntime" in sys.modules, "onnx" in sys.modules)
print(os.environ["ORT_DISABLE_TELEMETRY"])"""
    digitlab.import_model(logistic(), divisor=1)
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == [
        "[]",
        "False",
        "False",
        "1",
    ]
