"""Laptops unlike the one that the tests run on."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import httpx
import pytest
from packaging.requirements import Requirement

from benchmarks.harness import serving
from digitlab.places import ROOT
from tests.drawings import DIGITS

FOR_KERAS = ("tensorflow", "keras", "h5py", "tf2onnx")


@pytest.mark.parametrize(
    ("python", "system", "machine", "has_build"),
    [
        ("3.14", "linux", "x86_64", True),
        ("3.14", "linux", "aarch64", True),
        ("3.14", "darwin", "arm64", True),
        ("3.14", "win32", "AMD64", True),
        ("3.15", "linux", "x86_64", False),
        ("3.14", "darwin", "x86_64", False),
        ("3.14", "win32", "ARM64", False),
    ],
)
def test_tensorflow_is_required_only_where_it_exists(python, system, machine, has_build):
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    laptop = {"python_version": python, "sys_platform": system, "platform_machine": machine}
    markers = [Requirement(line).marker for line in lines if line.startswith(FOR_KERAS)]
    assert [marker.evaluate(laptop) for marker in markers] == [has_build] * len(FOR_KERAS)


@pytest.fixture
def python_without_tensorflow(tmp_path):
    """An environment with links to every package of this one, but for those that only Keras needs."""
    folder = tmp_path / "venv"
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    for package in Path(sysconfig.get_path("purelib")).iterdir():
        if not package.name.startswith(FOR_KERAS):
            (packages / package.name).symlink_to(package)
    return str(Path(sysconfig.get_path("scripts", "venv", {"base": folder})) / "python")


def test_without_tensorflow_all_else_works_and_keras_recipes_say_why(
    python_without_tensorflow, home, tmp_path
):
    def run(*words):
        command = [python_without_tensorflow, "-m", "digitlab", *words]
        return subprocess.run(command, capture_output=True, text=True, cwd=ROOT, check=False)

    refusal = run("train", "mlp-quick")
    assert refusal.returncode == 1
    assert refusal.stderr.startswith("Error: this recipe needs TensorFlow")
    with zipfile.ZipFile(tmp_path / "model.keras", "w") as archive:
        for name in ("config.json", "metadata.json", "model.weights.h5"):
            archive.writestr(name, "{}")
    assert "A Keras file needs TensorFlow" in run("import", tmp_path / "model.keras").stderr
    assert json.loads(run("train", "knn", "--side", "8", "--json").stdout)["test_accuracy"] > 0.9
    command = [python_without_tensorflow, "-m", "digitlab", "serve", "--no-browser", "--port"]
    with serving(home, command, cwd=ROOT) as server:
        reading = httpx.post(f"{server.url}/api/predict", json={"strokes": DIGITS[7]}, timeout=60).json()
    assert reading["text"] == "7"
    assert {"cnn", "knn-2"} <= set(reading["models"])


@pytest.mark.skipif(os.name == "nt" or not shutil.which("make"), reason="needs make and a Unix shell")
def test_make_stops_at_an_old_python_and_says_what_to_do(tmp_path):
    for name in ("Makefile", "requirements.txt", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.version_info = (3, 13, 0)")
    command = ["make", "run", f"PYTHON={sys.executable}"]
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    result = subprocess.run(
        command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False
    )
    assert result.returncode != 0
    assert "make run PYTHON=" in result.stdout
    assert not (tmp_path / ".venv").exists()
