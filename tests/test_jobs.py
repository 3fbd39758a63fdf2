import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
import psutil
import pytest

from digitlab import InputError
from digitlab.data import collections
from digitlab.data.shipped import shipped
from digitlab.importing.options import Options
from digitlab.ink.strokes import check_strokes
from digitlab.models import manage
from digitlab.models.catalogue import catalogue
from digitlab.models.model import Card
from digitlab.models.scaling import Scaling
from digitlab.training.jobs.job import ImportJob, TrainingJob
from digitlab.training.jobs.outcome import outcome
from digitlab.training.jobs.queue import JobQueue
from digitlab.training.presets import SHIPPED
from digitlab.training.recipe import Recipe
from tests.drawings import DIGITS
from tests.onnx_graphs import logistic

QUICK = Recipe("mlp-numpy", side=8, learning_rate=1.0)
ENDLESS = Recipe("mlp-numpy", side=8, epochs=2000, batch=1)


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def queue():
    queue = JobQueue()
    yield queue
    for job in queue.jobs[::-1]:
        queue.stop(job)
    queue.worker.kill()


@pytest.mark.parametrize("ending", ["stopped", "failed"])
def test_a_stopped_or_killed_job_stores_nothing_and_the_next_one_runs(queue, home, ending):
    first = queue.submit(TrainingJob(ENDLESS, "first", "mlp"))
    second = queue.submit(TrainingJob(QUICK, None, "mlp"))
    wait_until(lambda: first.history.points)
    assert second.state == "waiting"
    with pytest.raises(InputError, match="taken"):
        queue.submit(TrainingJob(QUICK, "First", "mlp"))
    if ending == "stopped":
        queue.stop(first)
    else:
        queue.worker.process.kill()
    wait_until(lambda: not second.active)
    assert (first.state, second.state) == (ending, "finished")
    assert [path.name for path in (home / "models").iterdir()] == ["mlp-2"]


def test_a_diverging_job_keeps_its_curve(queue):
    job = queue.submit(TrainingJob(QUICK.changed({"learning_rate": 1000}), None, "wild"))
    wait_until(lambda: not job.active)
    assert job.state == "failed"
    assert "learning rate" in job.message
    assert job.history.points[-1]["loss"] > job.history.points[0]["loss"]


def test_asking_twice_makes_one_job_and_its_model_is_not_confused_with_a_namesake(queue):
    first, again = (queue.submit(TrainingJob(QUICK, "Mine", "mlp"), key="same") for _ in range(2))
    assert again is first
    wait_until(lambda: not first.active)
    assert first.saved[0].find().name == "Mine"
    manage.delete("mine")
    namesake = queue.submit(TrainingJob(QUICK, "Mine", "mlp"))
    wait_until(lambda: not namesake.active)
    assert (first.saved[0].find(), namesake.saved[0].find().id) == (None, "mine")


def test_a_waiting_job_follows_its_collection_and_not_a_namesake(queue):
    for n in range(20):
        collections.add(check_strokes(DIGITS[n % 2]), n % 2, held=False)
    first = collections.collections()[0]
    blocking = queue.submit(TrainingJob(ENDLESS, None, "mlp"))
    job = queue.submit(TrainingJob(QUICK.changed({"data": f"collection:{first.name}"}), None, "mlp"))
    collections.rename(first.id, "3A")
    collections.start(first.name)
    orphan = queue.submit(TrainingJob(QUICK.changed({"data": f"collection:{first.name}"}), None, "mlp"))
    collections.delete(collections.collections()[0].id)
    queue.stop(blocking)
    wait_until(lambda: not orphan.active)
    assert job.saved[0].find().card.recipe["data"] == "collection:3A"
    assert "was deleted" in orphan.message


def test_several_uploads_get_a_name_that_is_fit_to_show(queue):
    data, model = TemporaryDirectory(), TemporaryDirectory()
    digits = shipped(8, "train")[:50]
    for part in "ab":
        np.savez(Path(data.name, part), x=digits.images, y=digits.labels)
    onnx.save(
        logistic(plain=False), Path(model.name, "m.onnx"), save_as_external_data=True, location="m.onnx.data"
    )
    trained = queue.submit(TrainingJob(QUICK, None, "mlp", data))
    imported = queue.submit(ImportJob(model, None, Options(scaling="raw")))
    wait_until(lambda: not imported.active)
    assert trained.saved[0].find().card.data["notes"][0] == "your-files: found 100 labelled digits."
    assert imported.name == "m.onnx"


@pytest.mark.parametrize(
    ("accuracy", "data", "base", "warning"),
    [
        (0.95, {}, None, None),
        (0.95, {"after": 0.9}, None, None),
        (0.11, {}, None, "That is poor"),
        (0.96, {}, 0.98, "made it worse on the test set;"),
        (0.98, {"before": 0.9, "after": 0.8}, 0.98, "made it worse on your digits;"),
        (0.97, {"before": 0.8, "after": 0.9}, 0.98, None),
        (0.70, {"before": 0.8, "after": 0.9}, 0.98, "forgot"),
    ],
)
def test_only_good_news_is_announced_as_good(accuracy, data, base, warning):
    data = data | {"pictures": 1200, "held_out": 300, "notes": ["Left out 20."]}
    card = Card("", 8, Scaling(1), "probabilities", "", test_accuracy=accuracy, data=data)
    sentences, is_good = outcome(card, True, base)
    assert is_good == (warning is None)
    assert is_good or warning in sentences[1]
    assert {"It learned from 1,200 pictures.", "Left out 20."} <= set(sentences)
    assert ("% after" in " ".join(sentences)) == ("before" in data)


def test_a_job_never_outlives_the_app():
    code = """
import time
from digitlab.training.jobs.job import Recipe, TrainingJob
from digitlab.training.jobs.queue import JobQueue
queue = JobQueue()
job = queue.submit(TrainingJob(Recipe("mlp-numpy", side=8, epochs=2000, batch=1), None, "long"))
while not job.done: time.sleep(0.02)
print(queue.worker.process.pid, flush=True)
time.sleep(100)"""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as app:
        worker = psutil.Process(int(app.stdout.readline()))
        app.kill()
    wait_until(
        lambda: (
            worker.pid not in {p.pid for p in psutil.process_iter(["status"]) if p.info["status"] != "zombie"}
        )
    )
    assert list(catalogue().models) == list(SHIPPED)


@pytest.mark.parametrize("files_written", [1, 5])
def test_a_kill_while_saving_leaves_no_half_model(cli, files_written):
    code = f"""
import itertools, psutil
from digitlab.models import store
write, count = store.write_whole, itertools.count(1)
store.write_whole = lambda *given: (write(*given), next(count) == {files_written} and psutil.Process().kill())
import digitlab.__main__"""
    words = ["train", "mlp-numpy", "--side", "8", "--name", "mine"]
    assert subprocess.run([sys.executable, "-c", code, *words], check=False).returncode not in (0, 1)
    assert (list(catalogue().models), catalogue().problems) == (list(SHIPPED), [])
    assert "mine" in cli(*words)
