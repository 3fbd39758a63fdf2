"""Each model's outputs on a collection. It grows while it is watched, so only new drawings are computed."""

import threading
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from digitlab.arrays import Array, Images
from digitlab.data.views import DataView
from digitlab.models import store
from digitlab.models.model import Model
from digitlab.web.server import disk_cache
from digitlab.web.server.priority import Priority
from digitlab.web.server.results import Results

MOST_BYTES = 128_000_000
PICTURES_AT_ONCE = 64  # between these, live answers go first
MOST_UNSAVED = 100  # so few are quicker to compute again after a restart than to save each time


class Known(NamedTuple):
    """Filed under the pictures themselves, so nothing goes stale when ids or normalisation change."""

    hashes: Array  # sorted
    outputs: Array  # a row for each
    unsaved: int = 0


class CollectionOutputs:
    def __init__(self, priority: Priority, results: Results) -> None:
        self._priority, self._results = priority, results
        self._known: LRUCache[tuple[str, ...], Known] = LRUCache(MOST_BYTES, lambda each: each.outputs.nbytes)
        self._lock = threading.Lock()

    def outputs(self, model: Model, view: DataView) -> Array:
        """A row for each drawing of a view that is not empty."""
        hashes, _, places = view.distinct(model.side)
        key = "distinct_outputs", model, hash(hashes.tobytes())
        return self._results.get(key, lambda: self.distinct_outputs(model, view))[places]

    def distinct_outputs(self, model: Model, view: DataView) -> Array:
        """A row for each of `view.distinct`. It may take long, so call it on a worker."""
        key = _key(model, view.key)
        hashes, first_rows, _ = view.distinct(model.side)
        known = self._recall(key)
        is_known = np.isin(hashes, known.hashes, assume_unique=True) if known else np.zeros(len(hashes), bool)
        images = view.images(model.side)
        outputs = np.repeat(model.outputs(images[:1]), len(hashes), axis=0)
        if known:
            outputs[is_known] = known.outputs[np.searchsorted(known.hashes, hashes[is_known])]
        new = np.flatnonzero(~is_known)
        if len(new):
            outputs[new] = self._compute(model, images[first_rows[new]])
            self._keep(key, Known(hashes, outputs, len(new) + (known.unsaved if known else 0)))
        return outputs

    def has_seen(self, model: Model, view_key: str) -> bool:
        """Whether any of its outputs on that collection are kept."""
        return self._recall(_key(model, view_key)) is not None

    def _compute(self, model: Model, images: Images) -> Array:
        parts = []
        for start in range(0, len(images), PICTURES_AT_ONCE):
            self._priority.give_way()
            parts.append(model.outputs(images[start : start + PICTURES_AT_ONCE]))
        return np.concatenate(parts)

    def _recall(self, key: tuple[str, ...]) -> Known | None:
        with self._lock:
            known = self._known.get(key)
        if known is None and (stored := disk_cache.read(key)):
            known = Known(stored["hashes"], stored["outputs"])
            self._keep(key, known)
        return known

    def _keep(self, key: tuple[str, ...], known: Known) -> None:
        if known.unsaved > MOST_UNSAVED:
            disk_cache.write(key, {"hashes": known.hashes, "outputs": known.outputs})
            known = known._replace(unsaved=0)
        with self._lock:
            self._known[key] = known


def erase_saved(view_key: str) -> None:
    """For a collection that has been deleted."""
    disk_cache.erase(f"outputs-*-{view_key}")


def _key(model: Model, view_key: str) -> tuple[str, ...]:
    return "outputs", store.fingerprint(model), view_key
