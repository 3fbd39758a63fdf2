"""The app's queue of jobs. A dispatcher thread runs them one at a time, each in a child process."""

import logging
import threading
from collections.abc import Hashable

from digitlab.child_process import ChildProcess, StoppedError
from digitlab.errors import InputError
from digitlab.training.jobs.job import Job, State

IDLE_SECONDS = 300  # then the worker, and TensorFlow's 700 MB with it, is let go
MOST_WAITING = 20
REMEMBERED = 10


class JobQueue:
    def __init__(self) -> None:
        self.jobs: list[Job] = []  # replaced whole, so that a page may read it at any time
        self.worker = ChildProcess("digitlab.training.jobs.worker")
        self._changed = threading.Condition()
        self._dispatcher: threading.Thread | None = None

    @property
    def is_busy(self) -> bool:
        return any(job.active for job in self.jobs)

    def submit(self, job: Job, key: Hashable = None) -> Job:
        """`key` says what was asked for. If that is under way, or was asked for just now, it is the job."""
        with self._changed:
            if key is not None and (same := next((old for old in self.jobs if _repeats(old, key)), None)):
                return same
            active = [old for old in self.jobs if old.active]
            if len(active) >= MOST_WAITING:
                raise InputError(f"{MOST_WAITING} jobs are waiting already")
            job.key = key
            job.prepare()
            job.first_of_round = active[0].first_of_round if active else job.number
            forgotten = [old for old in self.jobs if not old.active][:-REMEMBERED]
            self.jobs = [*(old for old in self.jobs if old not in forgotten), job]
            self._start_dispatcher()
            self._changed.notify()
        return job

    def stop(self, job: Job) -> None:
        with self._changed:
            job.stopping = True
            if job.state == "waiting":
                job.end("stopped")

    def warm_up(self) -> None:
        """Start the worker ahead of need, so that a click does not wait for TensorFlow."""
        with self._changed:
            self.worker.start()
            self._start_dispatcher()

    def _start_dispatcher(self) -> None:
        if self._dispatcher is None:
            self._dispatcher = threading.Thread(target=self._dispatch, name="jobs", daemon=True)
            self._dispatcher.start()

    def _dispatch(self) -> None:
        while True:
            with self._changed:
                job = self._changed.wait_for(self._next_waiting, IDLE_SECONDS)
                if job is None:
                    self.worker.kill()
                    continue
                job.state = "running"
            job.end(*self._run(job))

    def _next_waiting(self) -> Job | None:
        return next((job for job in self.jobs if job.state == "waiting"), None)

    def _run(self, job: Job) -> tuple[State, str]:
        try:
            job.run(self.worker)
        except StoppedError:
            return "stopped", ""
        except InputError as error:
            return "failed", str(error)
        except Exception:  # a fault of ours must not end the dispatcher, and every later job with it
            logging.getLogger(__name__).exception("A job failed")
            return "failed", "Something went wrong; the terminal that runs DigitLab says what."
        return "finished", ""


def _repeats(job: Job, key: Hashable) -> bool:
    return job.key == key and not job.stopping and (job.active or job.is_new)
