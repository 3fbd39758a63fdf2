"""The two kinds of job, training and importing, and what a page can read of one as it runs."""

import itertools
import time
from collections.abc import Hashable
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any, Literal, NamedTuple

from digitlab.child_process import ChildProcess, Message, StoppedError
from digitlab.data import collections
from digitlab.data.readers.files import COLLECTION
from digitlab.errors import InputError
from digitlab.importing.batch import Batch, Imported
from digitlab.importing.options import Options
from digitlab.models import store
from digitlab.models.catalogue import catalogue, load_model
from digitlab.models.claims import Claim
from digitlab.models.history import History
from digitlab.models.model import Model
from digitlab.training.feasible import check_feasible
from digitlab.training.jobs.outcome import accuracy_before
from digitlab.training.recipe import Recipe

type State = Literal["waiting", "running", "finished", "failed", "stopped"]
type Uploads = TemporaryDirectory[str]
ENOUGH_TO_ESTIMATE = 0.02
DOUBLE_CLICK_SECONDS = 1.5
SEVERAL_FILES = "your-files"  # what notes, cards and commands call data that was uploaded in parts

_numbers = itertools.count()


class ModelKey(NamedTuple):
    """One model for good. An id alone is given out again once its model has been deleted."""

    id: str
    created: str

    @classmethod
    def of(cls, model: Model) -> ModelKey:
        return cls(model.id, model.card.created)

    def find(self) -> Model | None:
        model = catalogue().models.get(self.id)
        return model if model and model.card.created == self.created else None


class Job:
    def __init__(self, name: str, uploads: Uploads | None) -> None:
        self.name, self.uploads = name, uploads
        self.number = self.first_of_round = next(_numbers)  # a round lasts until the queue is empty
        self.submitted = time.monotonic()
        self.key: Hashable = None
        self.state: State = "waiting"
        self.stopping = False
        self.message = ""
        self.done = 0.0
        self.working_since: float | None = None
        self.saved: list[ModelKey] = []
        self.refused: list[Imported] = []
        self.notes: list[str] = []
        self.repeats = 0  # how many of the saved models were there before
        self.base_accuracy: float | None = None
        self.history = History()
        self.pictures: list[Any] = []

    @property
    def active(self) -> bool:
        return self.state in ("waiting", "running")

    @property
    def is_new(self) -> bool:
        return time.monotonic() - self.submitted < DOUBLE_CLICK_SECONDS

    @property
    def seconds_left(self) -> float | None:
        if self.working_since is None or self.done < ENOUGH_TO_ESTIMATE:
            return None
        return (time.monotonic() - self.working_since) * (1 - self.done) / self.done

    def prepare(self) -> None:
        """Refuse now what is sure to fail later."""

    def run(self, worker: ChildProcess) -> None:
        raise NotImplementedError

    def end(self, state: State, message: str = "") -> None:
        if self.uploads:
            self.uploads.cleanup()
        self.message, self.state = message, state

    def _check_stop(self) -> None:
        if self.stopping:
            raise StoppedError


class TrainingJob(Job):
    def __init__(self, recipe: Recipe, name: str | None, stem: str, uploads: Uploads | None = None) -> None:
        """Uploads take the place of the recipe's data."""
        super().__init__(name or stem, uploads)
        if uploads:
            recipe = replace(recipe, data=str(_as_one_path(uploads)))
        self.recipe, self._given_name, self._stem = recipe, name, stem
        self._base: ModelKey | None = None
        self._collection: int | None = None

    def prepare(self) -> None:
        check_feasible(self.recipe)
        if self.recipe.base:
            base = load_model(self.recipe.base)
            self._base, self._base_outputs = ModelKey.of(base), store.results(base).test
        if self.recipe.data.startswith(COLLECTION):
            self._collection = collections.named(self.recipe.data.removeprefix(COLLECTION)).id
        self._claim = Claim(self._given_name, self._stem)
        self.name = self._claim.name

    def run(self, worker: ChildProcess) -> None:
        folder = self._claim.folder
        request = {"folder": str(folder), "name": self.name, "recipe": asdict(self._recipe_now())}
        worker.run(request, self._follow, self._check_stop, is_done=folder.exists)
        model = load_model(self._claim.id)
        if self._base:
            self.base_accuracy = accuracy_before(self._base_outputs, model)
        self.saved.append(ModelKey.of(model))

    def end(self, state: State, message: str = "") -> None:
        self._claim.release()
        super().end(state, message)

    def _recipe_now(self) -> Recipe:
        """While the job waited, a name in its recipe may have changed, or gone to something else."""
        if self._base and not self._base.find():
            raise InputError("the model to fine-tune was deleted while this job waited")
        if self._collection is None:
            return self.recipe
        for collection in collections.collections():
            if collection.id == self._collection:
                return replace(self.recipe, data=f"{COLLECTION}{collection.name}")
        raise InputError("the collection to learn from was deleted while this job waited")

    def _follow(self, event: Message) -> None:
        self.working_since = self.working_since or time.monotonic()
        self.done = event["done"]
        if "history" in event:
            self.history, self.pictures = History(**event["history"]), event["pictures"]


class ImportJob(Job):
    def __init__(
        self, uploads: Uploads, name: str | None, options: Options, group: str | None = None
    ) -> None:
        """With no group to join, the name is a new group's if there turn out to be several models."""
        self._paths = sorted(Path(uploads.name).iterdir())
        only = self._paths[0].name if len(self._paths) == 1 else f"{len(self._paths)} files"
        super().__init__(name or only, uploads)
        self._given_name, self._options, self._group = name, options, group

    def run(self, worker: ChildProcess) -> None:
        self.working_since = time.monotonic()
        with Batch(self._paths) as batch:
            if len(self._paths) > 1 and not self._given_name:  # an ONNX model's weights are not counted
                self.name = (
                    f"{len(batch.entries)} files" if batch.has_several else batch.entries[0].source.name
                )
            name, group = self._given_name, self._group
            if batch.has_several and not group:
                name, group = None, name
            for n, result in enumerate(batch.run(name, group, self._options, self._check_stop), 1):
                self.done = n / len(batch.entries)
                self.repeats += result.is_repeat
                if result.note:
                    self.notes.append(result.note)
                if result.model:
                    self.saved.append(ModelKey.of(result.model))
                elif batch.has_several:
                    self.refused.append(result)
                else:
                    raise InputError(result.problem)


def _as_one_path(uploads: Uploads) -> Path:
    """The only file, or a folder of them all with a name that is fit to show."""
    files = list(Path(uploads.name).iterdir())
    if len(files) == 1:
        return files[0]
    folder = Path(mkdtemp(dir=uploads.name), SEVERAL_FILES)
    folder.mkdir()
    for file in files:
        file.rename(folder / file.name)
    return folder
