"""How each model does on a collection. It is worked out in the background, so the wall never waits long."""

import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from digitlab.analysis.evaluation import Evaluation
from digitlab.data.collections import Collection, Status, count, database, newest, same_name
from digitlab.data.views import collection_key, collection_view, data_view
from digitlab.models import store
from digitlab.models.catalogue import catalogue
from digitlab.models.model import Model
from digitlab.web.server.collection_outputs import CollectionOutputs
from digitlab.web.server.priority import Priority
from digitlab.web.server.results import Results

PATIENCE_SECONDS = 0.8  # after this, the wall shows what there is so far
HARDEST_KEPT = 50
PREVIEWED = 200  # a model that is new to a large collection is scored on this many of the newest first


class Score(NamedTuple):
    correct: int
    total: int  # the drawings that it did not learn from
    is_preview: bool = False
    is_unknown: bool = False  # it learned from some of the collection, and nothing says which
    learned: int = 0  # the drawings left out of `total`


class Hard(NamedTuple):
    drawing: int
    fooled: int
    asked: int  # the models that did not learn from it


@dataclass
class Standings:
    """Until the work is done, these are partly of the collection as it was before."""

    scores: dict[Model, Score] = field(default_factory=dict)
    hardest: list[Hard] = field(default_factory=list)  # worst first
    subject: tuple[object, ...] = ()
    work: Future[None] | None = None
    started: float = 0

    @property
    def is_busy(self) -> bool:
        return self.work is not None and not self.work.done()


class Scorer:
    def __init__(self, priority: Priority, results: Results, outputs: CollectionOutputs) -> None:
        self._priority, self._results, self._outputs = priority, results, outputs
        self._standings: dict[tuple[Path, int], Standings] = {}
        self._lock = threading.Lock()

    def standings(self, collection: Collection, models: Sequence[Model]) -> Standings:
        """One piece of work at a time for a collection, however many watch and however fast it changes."""
        subject = collection.revision, *models
        with self._lock:
            standings = self._standings.setdefault((database(), collection.id), Standings())
            if standings.subject != subject and not standings.is_busy:
                standings.subject, standings.started = subject, time.monotonic()
                key = "standings", collection.id, standings.started
                standings.work = self._results.submit(
                    key, lambda: self._update(standings, collection, models)
                )
            work = standings.work
        assert work is not None
        if not work.done():
            with self._priority.waiting():
                wait([work], max(0, standings.started + PATIENCE_SECONDS - time.monotonic()))
        if work.done() and (error := work.exception()):
            standings.subject = ()  # so that the next look tries again
            raise error
        return standings

    def _update(self, standings: Standings, collection: Collection, models: Sequence[Model]) -> None:
        self._preview(standings, collection, models)
        view = data_view(collection_key(collection), may_be_empty=True)
        fooled, asked = np.zeros((2, len(view)), int)
        scores = {}
        for model in models if len(view) else ():
            if may_have_learned(model, collection):
                scores[model] = Score(0, 0, is_unknown=True)
                continue
            # Not by `outputs`, whose cache each new drawing would fill with another copy.
            _, _, places = view.distinct(model.side)
            outputs = self._outputs.distinct_outputs(model, view)[places]
            result = Evaluation(model, view, outputs, store.results(model).learned)
            fooled += ~result.correct & result.unseen
            asked += result.unseen
            scores[model] = _score(result)
            standings.scores = standings.scores | scores  # a new dict, since pages are reading the old one
        worst = np.argsort(fooled, kind="stable")[::-1][:HARDEST_KEPT]  # newer drawings win ties
        standings.hardest = [
            Hard(int(view.ids[row]), int(fooled[row]), int(asked[row])) for row in worst if fooled[row]
        ]
        standings.scores = scores

    def _preview(self, standings: Standings, collection: Collection, models: Sequence[Model]) -> None:
        if count(collection.id, Status.SHOWN) <= 2 * PREVIEWED:
            return
        cold = [
            model
            for model in models
            if not self._outputs.has_seen(model, collection_key(collection))
            and not may_have_learned(model, collection)
        ]
        if not cold:
            return
        view = collection_view(collection, dict(newest(collection.id, PREVIEWED)))
        for model in cold if len(view) else ():
            self._priority.give_way()
            outputs = model.outputs(view.images(model.side))
            score = _score(Evaluation(model, view, outputs, store.results(model).learned))
            standings.scores = standings.scores | {model: score._replace(is_preview=True)}


def _score(result: Evaluation) -> Score:
    unseen = result.unseen
    return Score(int(result.correct[unseen].sum()), int(unseen.sum()), learned=int((~unseen).sum()))


def may_have_learned(model: Model, collection: Collection | None) -> bool:
    """Whether it, or a model that it was fine-tuned from, learned from this collection in format 1.

    Such a card names the collection, but not the drawings.
    """
    if collection is None or collection.format_1_name is None:
        return False
    recorded = f"collection:{collection.format_1_name}".rpartition("/")[2]  # it was taken for a path
    lineage = [model]
    while (base := catalogue().models.get(lineage[-1].card.recipe.get("base", ""))) and base not in lineage:
        lineage.append(base)
    return any(
        same_name(str(each.card.recipe.get("data")), recorded) and not len(store.results(each).learned)
        for each in lineage
    )
