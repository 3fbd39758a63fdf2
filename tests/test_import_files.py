"""Model files: many at once, those that we cannot take, the sandbox, and exports."""

import errno
import io
import json
import pickle
import shutil
import zipfile

import numpy as np
import onnx
import pytest
from onnx import helper

import digitlab
from digitlab.data import collections
from digitlab.errors import TooLargeError
from digitlab.importing import limits
from digitlab.importing.batch import Batch
from digitlab.importing.exports import export_model
from digitlab.importing.from_arrays import read_npz
from digitlab.importing.options import Options
from digitlab.ink.strokes import check_strokes
from digitlab.models import manage, npz, store
from digitlab.models.catalogue import catalogue
from digitlab.models.onnx import Onnx, Signature
from tests.drawings import DIGITS
from tests.onnx_graphs import LOGISTIC, graph, logistic
from tests.test_pages import visit

WEIGHTS = npz.pack(LOGISTIC.estimator.arrays())


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, each in files.items():
            archive.writestr(name, each)
    return content.getvalue()


def test_a_zip_of_homework_becomes_a_group_with_marks(cli, tmp_path):
    onnx.save(logistic(plain=False), tmp_path / "m.onnx", save_as_external_data=True, location="m.onnx.data")
    pair = {name: (tmp_path / name).read_bytes() for name in ("m.onnx", "m.onnx.data")}
    files = {
        "week 3/=Ada.npz": WEIGHTS,
        "week 3/Bo/m.npz": npz.pack(digitlab.load_model("softmax-8x8").estimator.arrays()),
        "week 3/Cy.keras": WEIGHTS[:100],
        "week 3\\Di.zip": zipped(pair),
        "__MACOSX/._Ada.npz": b"",
    }
    (tmp_path / "Homework.zip").write_bytes(zipped(files))
    ada, bo, cy, di = cli("import", tmp_path / "Homework.zip", "--json", status=1)
    assert [each["name"] for each in (ada, bo, di)] == ["=Ada", "Bo m", "Di m"]
    assert cy["error"] == "Homework.zip/week 3/Cy.keras: the file is damaged or incomplete"
    assert ada["test_accuracy"] == di["test_accuracy"] == LOGISTIC.card.test_accuracy
    assert [each["group"] for each in cli("models", "--json")[0][-4:]] == [None, *["Homework"] * 3]

    for digit, strokes in DIGITS.items():
        collections.add(check_strokes(strokes), digit, held=False)
    page = visit("compare", view="marks")
    assert [box.value for box in page.selectbox] == ["Homework", "collection-1"]
    images = collections.model_inputs([key for key, _ in collections.listing(1)])[1][8]
    labels = [label for _, label in collections.listing(1)]
    correct = (LOGISTIC.predict(images) == labels).sum()
    table = next(each.proto.body for each in page.get("html") if "<table" in each.proto.body)
    assert table.count(f"<td>{correct}</td><td>10</td><td>{ada['test_accuracy']:.2%}</td>") == 2

    again = cli("import", tmp_path / "Homework.zip", "--json", status=1)
    assert [each.get("id") for each in again] == [ada["id"], bo["id"], None, di["id"]]
    assert [each["group"] for each in cli("models", "--json")[0]].count("Homework") == 3
    (tmp_path / "late.npz").write_bytes(WEIGHTS)
    assert "in the group “Homework”" in cli("import", tmp_path / "late.npz", "--group", "HOMEWORK")


def test_the_first_hand_in_starts_the_group_under_its_students_name(cli, tmp_path):
    for student in ("eve", "fay"):
        (tmp_path / "week" / student).mkdir(parents=True)
        (tmp_path / "week" / student / "model.npz").write_bytes(WEIGHTS)
        cli("import", tmp_path / "week")
    own = [(model.name, model.card.group) for model in catalogue().models.values() if model.card.group]
    assert own == [("eve model", "week"), ("fay model", "week")]

    manage.rename("fay-model", "Fay Smith")
    corrected = npz.pack(digitlab.load_model("softmax-8x8").estimator.arrays())
    (tmp_path / "week" / "eve" / "model.npz").write_bytes(corrected)
    said = cli("import", tmp_path / "week")
    assert "Delete it only if “eve model 2” replaces it" in said
    assert "“Fay Smith” was already there" in said


def test_a_late_file_of_the_same_name_and_weights_adds_one_model(cli, tmp_path):
    for students in (("amy", "ben"), ("cat",)):
        for student in students:
            (tmp_path / "week" / student).mkdir(parents=True)
            (tmp_path / "week" / student / ("b.npz" if student == "ben" else "a.npz")).write_bytes(WEIGHTS)
        cli("import", tmp_path / "week")
    assert [model.name for model in catalogue().models.values() if model.card.group] == ["a", "b", "cat a"]


SAFETENSORS = json.dumps({"w": {"dtype": "F32", "shape": [1], "data_offsets": [0, 4]}}).encode()
REMEDIES = {
    "a.npz": (pickle.dumps("anything"), "digitlab.import_model(joblib.load("),
    "b.pth": (zipped({"b/data.pkl": b"", "b/version": b"3"}), "torch.onnx.export("),
    "c.tflite": (b"\x1c\0\0\0TFL3", "--tflite"),
    "d.safetensors": (len(SAFETENSORS).to_bytes(8, "little") + SAFETENSORS, "safetensors.torch.load_file"),
    "e/saved_model.pb": (b"\x08\x01", "--saved-model"),
    "f/model.json": (b'{"modelTopology": {}}', "tensorflowjs_converter"),
    "g.h5": (b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
    "h.onnx.data": (bytes(8), ".onnx file must come with it"),
    "i.txt": (b"", "not a model"),
}


def test_each_form_that_we_cannot_take_is_named_with_its_remedy(cli, tmp_path):
    for name, (content, _) in REMEDIES.items():
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_bytes(content)
    (tmp_path / "in/f/group1-shard1of1.bin").touch()
    lines = cli("import", tmp_path / "in", "--json", status=1)
    for line, (_, remedy) in zip(lines, REMEDIES.values(), strict=True):
        assert remedy in line["error"]
    assert "cannot share a name" in cli("import", tmp_path / "in", "--name", "One", status=1)
    (tmp_path / "none.zip").write_bytes(zipped({}))
    assert "no files in none.zip" in cli("import", tmp_path / "none.zip", status=1)


def test_a_zip_cannot_write_outside_its_folder(tmp_path):
    (tmp_path / "in.zip").write_bytes(zipped({"../../a.npz": WEIGHTS, f"{tmp_path}/b.npz": WEIGHTS}))
    with Batch([tmp_path / "in.zip"]) as batch:
        assert len(batch.entries) == 2
    assert [path.name for path in tmp_path.iterdir()] == ["in.zip"]


def test_a_damaged_member_of_a_zip_costs_only_itself(tmp_path):
    (tmp_path / "in.zip").write_bytes(
        zipped({"a.onnx": b"whole", "b.npz": WEIGHTS}).replace(b"whole", b"holed")
    )
    with Batch([tmp_path / "in.zip"]) as batch:
        problems = {entry.source.name: str(entry.problem) for entry in batch.entries}
    assert problems == {"a.onnx": "it cannot be unpacked", "b.npz": "None"}


def test_too_many_weights_are_refused_from_the_header_alone(tmp_path):
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        header, {"descr": "|i1", "fortran_order": False, "shape": (784, 242_000)}
    )
    (tmp_path / "w.npz").write_bytes(zipped({"W1.npy": header.getvalue()}))
    with pytest.raises(TooLargeError, match="189,728,000 weights"):
        read_npz(tmp_path / "w.npz")


def endless():
    flag, count = (helper.make_tensor_value_info(name, kind, []) for name, kind in (("go", 9), ("i", 7)))
    x, y = (helper.make_tensor_value_info(name, 1, None) for name in ("before", "after"))
    steps = [helper.make_node("Identity", ["go"], ["again"]), helper.make_node("Neg", ["before"], ["after"])]
    body = helper.make_graph(
        steps, "body", [count, flag, x], [helper.make_tensor_value_info("again", 9, []), y]
    )
    return graph([("Loop", "times yes x", "y", {"body": body})], times=np.int64(2**62), yes=True)


def greedy():
    nodes = [("Tile", "x times", "large"), ("ReduceSum", "large", "y")]
    return graph(nodes, times=np.array([2_000_000, 1]))  # 512 MB


@pytest.mark.parametrize(
    ("model", "limit", "value", "message"),
    [
        (endless, "MAX_SECONDS_TO_OPEN", 2.5, "longer than the limit"),
        (greedy, "MAX_MEMORY", 3e8, "GB of memory"),
    ],
)
def test_a_file_past_a_limit_is_killed_and_the_next_still_imports(
    tmp_path, monkeypatch, model, limit, value, message
):
    onnx.save(model(), tmp_path / "a.onnx")
    (tmp_path / "b.npz").write_bytes(WEIGHTS)
    with Batch([tmp_path / "a.onnx", tmp_path / "b.npz"]) as batch:
        results = batch.run(None, None, Options())
        with monkeypatch.context() as lowered:
            lowered.setattr(limits, limit, value)
            lowered.setattr("digitlab.importing.sandbox.BUSY_MACHINE", 100)
            assert message in str(next(results).problem)
        (imported,) = results
    assert (imported.model.name, imported.model.card.group) == ("b", "Group 1")


def test_a_loop_that_does_not_end_is_cut_off_when_serving(monkeypatch):
    monkeypatch.setattr("digitlab.models.onnx.MOST_SECONDS_A_RUN", 0.05)
    model = Onnx(endless().SerializeToString(), Signature((64,), 0, scores="y"), 0)
    with pytest.raises(digitlab.InputError, match="terminate"):
        model(np.zeros((1, 8, 8), np.float32))


def test_an_export_comes_back_whole_under_the_name_that_it_had(cli, tmp_path):
    manage.rename("softmax-8x8", "Très petit")
    cli("export", "softmax-8x8", tmp_path / "m.digitlab")
    assert "exists" in cli("export", "softmax-8x8", tmp_path / "m.digitlab", status=1)
    manage.rename("softmax-8x8", "Something else")
    original, copy = digitlab.load_model("softmax-8x8"), digitlab.import_model(tmp_path / "m.digitlab")
    assert (copy.name, copy.card.test_accuracy) == ("Très petit", original.card.test_accuracy)
    assert store.history(copy) == store.history(original)
    assert list(store.checkpoints(copy)) == list(store.checkpoints(original))


def test_an_onnx_model_can_be_exported_and_imported_again(cli, tmp_path):
    original = digitlab.import_model(logistic(plain=False), "Mine", divisor=1)
    cli("export", "mine", tmp_path / "m.digitlab")
    assert "mine-2: 96.86%" in cli("import", tmp_path / "m.digitlab")
    shutil.rmtree(original.folder)
    assert digitlab.load_model("mine-2").name == "Mine 2"


def test_a_deleted_model_does_not_export_its_namesake():
    first = digitlab.import_model(logistic(plain=True), "Mine", divisor=1)
    manage.delete(first.id)
    assert digitlab.import_model(logistic(plain=False), "Mine", divisor=1).id == first.id
    with pytest.raises(digitlab.InputError, match="has been deleted"):
        export_model(first)


def test_a_failed_export_leaves_no_file(cli, tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", full_disk)
    assert "No space left" in cli("export", "linear", tmp_path / "m.digitlab", status=1)
    assert not [path for path in tmp_path.iterdir() if path.is_file()]


def test_an_onnx_model_is_on_every_page():
    model = digitlab.import_model(logistic(plain=False), divisor=1)
    assert model.family.id == "imported"
    for page, query in [
        ("confusion", {"model": model.id}),
        ("compare", {"view": "duel", "a": model.id, "data": "8x8-test"}),
        ("compare", {"view": "calibration", "models": model.id, "data": "8x8-test"}),
        ("compare", {"view": "leaderboard", "costs": "on"}),
        ("weights", {}),
        ("curves", {}),
    ]:
        assert not visit(page, **query).warning, (page, query)
