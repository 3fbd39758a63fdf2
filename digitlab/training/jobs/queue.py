"""The app's queue of jobs, run one at a time in a process of their own."""

import contextlib
import os
import subprocess
import sys
import threading
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import orjson

from digitlab.errors import InputError
from digitlab.models.history import History
from digitlab.models.names import claim
from digitlab.training.feasible import check_feasible
from digitlab.training.recipe import Recipe

IDLE_SECONDS = 300  # then the worker, and TensorFlow's 700 MB with it, is let go
MOST_WAITING = 20
REMEMBERED = 10


@dataclass(eq=False)
class Job:
    id: str
    name: str
    order: dict[str, Any]
    files: TemporaryDirectory[str] | None = None  # uploads, kept until the job ends
    state: str = "waiting"  # then "running", then "finished", "failed" or "stopped"
    message: str = ""
    done: float = 0
    history: History = field(default_factory=History)
    pictures: list[Any] = field(default_factory=list)
    learning_since: float | None = None

    @property
    def active(self) -> bool:
        return self.state in ("waiting", "running")

    @property
    def seconds_left(self) -> float | None:
        if self.learning_since is None or self.done < 0.02:
            return None
        return (time.monotonic() - self.learning_since) * (1 - self.done) / self.done


class JobQueue:
    def __init__(self) -> None:
        self.jobs: list[Job] = []
        self.worker: subprocess.Popen[bytes] | None = None
        self._changed = threading.Condition()
        self._dispatcher: threading.Thread | None = None

    def train(
        self, recipe: Recipe, name: str | None, stem: str, files: TemporaryDirectory[str] | None = None
    ) -> Job:
        check_feasible(recipe)
        return self._add(name, stem, {"recipe": asdict(recipe)}, files)

    def import_file(
        self,
        path: Path,
        name: str | None,
        activation: str | None,
        divisor: float | None,
        files: TemporaryDirectory[str],
    ) -> Job:
        return self._add(
            name, path.stem, {"file": str(path), "activation": activation, "divisor": divisor}, files
        )

    def stop(self, job: Job) -> None:
        with self._changed:
            if job.state == "running" and self.worker:
                self.worker.kill()
                self.worker.wait()
            if job.active:
                job.state = "stopped"

    def warm_up(self) -> None:
        """Start the worker ahead of need, so that a click does not wait for imports."""
        with self._changed:
            if self.worker is None or self.worker.poll() is not None:
                # The worker must find this very copy of the package, installed or not.
                paths = [str(Path(__file__).parents[3]), os.environ.get("PYTHONPATH", "")]
                self.worker = subprocess.Popen(
                    [sys.executable, "-P", "-m", "digitlab.training.jobs.worker"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, paths))},
                    start_new_session=True,  # Ctrl+C is for the app; the worker follows its pipe
                )
            if self._dispatcher is None:
                self._dispatcher = threading.Thread(target=self._run_queue, daemon=True)
                self._dispatcher.start()

    def _add(
        self, name: str | None, stem: str, order: dict[str, Any], files: TemporaryDirectory[str] | None
    ) -> Job:
        with self._changed:
            active = [job for job in self.jobs if job.active]
            if len(active) >= MOST_WAITING:
                raise InputError(f"{MOST_WAITING} jobs are waiting already")
            model_id, name = claim(name, stem, {job.id: job.name for job in active})
            job = Job(model_id, name, order | {"id": model_id, "name": name}, files)
            self.jobs = [*[old for old in self.jobs if not old.active][-REMEMBERED:], *active, job]
            self.warm_up()
            self._changed.notify()
        return job

    def _run_queue(self) -> None:
        while True:
            with self._changed:
                job = self._changed.wait_for(
                    lambda: next((job for job in self.jobs if job.state == "waiting"), None), IDLE_SECONDS
                )
                if job is None:
                    if self.worker:
                        self.worker.kill()
                        self.worker.wait()
                    continue
                self.warm_up()
                job.state, worker = "running", self.worker
            if worker:
                with contextlib.suppress(OSError, orjson.JSONDecodeError):  # it died mid-sentence
                    _follow(job, worker)
            with self._changed:
                if job.active:
                    if worker:
                        worker.kill()
                        worker.wait()
                    job.state, job.message = (
                        "failed",
                        "The training process ended unexpectedly. Nothing was saved.",
                    )
            if job.files:
                job.files.cleanup()


def _follow(job: Job, worker: subprocess.Popen[bytes]) -> None:
    if not worker.stdin or not worker.stdout:
        return
    worker.stdin.write(orjson.dumps(job.order) + b"\n")
    worker.stdin.flush()
    for line in worker.stdout:
        news = orjson.loads(line)
        job.learning_since = job.learning_since or time.monotonic()
        job.done, job.message = news.get("done", job.done), news.get("message", "")
        if "history" in news:
            job.history, job.pictures = History(**news["history"]), news["pictures"]
        if "state" in news:
            job.state = news["state"]
            return
