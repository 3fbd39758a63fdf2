import errno
import json
import subprocess
import sys
import zipfile

import numpy as np
import pytest

import digitlab
from digitlab.data.shipped import FOLDER
from digitlab.models.claims import Claim
from digitlab.training.presets import SHIPPED
from tests.drawings import DIGITS, HOUSE, number
from tests.test_pictures import inked


def drawings_file(path, *drawings):
    path.write_text(
        "\n".join(json.dumps({"strokes": strokes, "label": label}) for label, strokes in drawings)
    )
    return path


def test_blank_and_not_a_digit_are_answers(cli, tmp_path):
    file = drawings_file(
        tmp_path / "d.jsonl", (7, DIGITS[7]), (None, []), (None, HOUSE), ("42", number("42"))
    )
    assert [each["text"] for each in cli("predict", file, "--json")] == ["7", None, None, "42"]
    assert cli("predict", file, "--model", "cnn").splitlines()[1:3] == [
        "d.jsonl:2: blank",
        "d.jsonl:3: not a digit",
    ]
    assert list(cli("predict", file, "--model", "mlp", "--json")[0]["models"]) == ["mlp"]


def test_one_bad_file_is_named_and_the_rest_are_read(cli, tmp_path):
    inked(DIGITS[3]).save(tmp_path / "a.png")
    (tmp_path / "b.png").write_text("not really")
    good, bad, missing, again = cli(
        "predict", *(tmp_path / f"{name}.png" for name in "abca"), "--json", status=1
    )
    assert good["text"] == again["text"] == "3"
    assert bad["error"].startswith("b.png: not a picture")
    assert missing["error"].startswith("c.png")


def test_a_full_disk_is_an_error_without_a_traceback(cli, monkeypatch):
    def write(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("digitlab.cli.managing.write_json", write)
    assert cli("models", "--json", status=1) == []


def test_an_empty_name_imports_nothing(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "name is empty" in cli("import", "", status=1)


def test_csv_and_kaggle(cli, tmp_path):
    file = drawings_file(tmp_path / "=1+1.jsonl", (7, DIGITS[7]), (0, DIGITS[0]))
    assert cli("predict", file, "--kaggle") == "ImageId,Label\n1,7\n2,0\n"
    assert cli("predict", file, "--csv", "--model", "mlp").splitlines()[:2] == [
        "source,text,reason,mlp",
        "'=1+1.jsonl:1,7,,7",
    ]


def test_evaluate_counts_numbers_for_the_text_only(cli, tmp_path):
    file = drawings_file(
        tmp_path / "d.jsonl", (7, DIGITS[7]), (1, DIGITS[0]), ("42", number("42")), (None, HOUSE)
    )
    (report,) = cli("evaluate", file, "--json")
    assert (report["text"]["correct"], report["text"]["total"], report["unlabelled"]) == (2, 3, 1)
    assert report["models"]["cnn"] == {"accuracy": 0.5, "correct": 1, "total": 2}
    other = drawings_file(tmp_path / "writer-idx12.jsonl", (3, DIGITS[3]))
    assert cli("evaluate", file, other, "--json")[0]["count"] == 4


def test_evaluate_on_mnist_gives_the_published_accuracy(cli):
    (report,) = cli("evaluate", *sorted((FOLDER / "mnist").glob("t10k*")), "--model", "mlp", "--json")
    assert report["models"]["mlp"]["accuracy"] == digitlab.load_model("mlp").card.test_accuracy


def test_models_shows_the_reference_beside_ours(cli):
    assert [each["id"] for each in cli("models", "--json")[0]] == list(SHIPPED)
    assert "71.64%" in cli("models")


def test_an_unknown_model_lists_the_known(cli):
    assert "choose from" in cli("predict", "x.png", "--model", "../mlp", status=1)


def test_files_of_one_name_are_told_apart_by_their_paths(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for digit in (3, 7):
        (tmp_path / str(digit)).mkdir()
        drawings_file(tmp_path / str(digit) / "a.jsonl", (digit, DIGITS[digit]))
    for sources in (["3/a.jsonl", "7/a.jsonl"], ["3", "7"]):
        assert cli("predict", *sources, "--model", "cnn") == "3/a.jsonl:1: 3\n7/a.jsonl:1: 7\n"


def test_a_run_in_another_process_leaves_a_claimed_id_and_name_alone():
    command = [sys.executable, "-m", "digitlab", "train", "tree", "--side", "8", "--json"]
    with Claim("Mine", ""), Claim(None, "tree") as waiting:
        unnamed = subprocess.run(command, capture_output=True, text=True, check=True)
        namesake = subprocess.run([*command, "--name", "mine"], capture_output=True, text=True, check=False)
    assert (waiting.id, json.loads(unnamed.stdout)["id"]) == ("tree-2", "tree-3")
    assert "is taken" in namesake.stderr


def test_a_data_folder_that_cannot_be_written_is_named_before_training(cli, tmp_path, monkeypatch):
    (tmp_path / "a file").touch()
    monkeypatch.setenv("DIGITLAB_HOME", str(tmp_path / "a file"))
    assert "set DIGITLAB_HOME" in cli("train", "tree", "--side", 8, status=1)


def test_a_second_output_format_is_not_dropped(cli):
    assert "only one of" in cli("predict", "a.png", "--kaggle", "--csv", status=2)


def test_a_second_data_option_is_not_dropped(cli):
    assert "takes one source" in cli("code", "tree", "--data", "a.csv", "--data", "b.csv", status=2)


@pytest.mark.parametrize("name", ["school.example:8080", "https://school.example/"])
def test_a_host_name_that_could_never_match_is_refused(cli, name, monkeypatch):
    monkeypatch.setattr("gc.disable", lambda: None)
    monkeypatch.setattr("digitlab.web.server.startup.streamlit_command", None)  # nothing may start
    assert "no scheme, port or path" in cli("serve", "--host-name", name, status=1)


def test_an_export_says_what_it_is_and_a_damaged_one_is_called_by_its_name(cli, tmp_path):
    assert "this is a .digitlab file" in cli("export", "tree", tmp_path / "tree.onnx")
    with (
        zipfile.ZipFile(tmp_path / "tree.onnx") as whole,
        zipfile.ZipFile(tmp_path / "ada.digitlab", "w") as cut,
    ):
        for name in whole.namelist():
            cut.writestr(name, b"" if name == "history.json" else whole.read(name))
    assert "The model “ada” cannot be opened" in cli("import", tmp_path / "ada.digitlab", status=1)


def test_python_takes_strokes_as_an_array_and_explains_pixels_as_a_list():
    assert digitlab.read({"strokes": np.array([[[0, 0], [60, 0], [25, 100]]])})["text"] == "7"
    for shape in ((28, 28), (784,), (8, 8)):
        with pytest.raises(digitlab.InputError, match="give pixels as a NumPy array"):
            digitlab.read(np.zeros(shape).tolist())
    assert digitlab.read([[[n, 0], [n, 9]] for n in range(8)])["models"]
