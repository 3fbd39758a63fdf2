"""The models as the live path sees them: never waiting for the disk, and knowing which are slow."""

import asyncio
import logging
from weakref import WeakKeyDictionary

import numpy as np

from digitlab.analysis.costs import cpu_milliseconds
from digitlab.models.catalogue import Catalogue, catalogue, is_shipped, latest_catalogue
from digitlab.models.model import Model

REFRESH_SECONDS = 0.25
USER_MODELS_MILLISECONDS = 2.0  # a digit, for all of them together; the shipped models take about 1


class LiveModels:
    def __init__(self) -> None:
        self._loaded = asyncio.Event()
        self._milliseconds: WeakKeyDictionary[Model, float] = WeakKeyDictionary()

    async def snapshot(self) -> Catalogue:
        await self._loaded.wait()
        return latest_catalogue()

    def slow(self, found: Catalogue) -> set[Model]:
        """The user's models that do not fit in a live answer's time, the fastest being let in first."""
        costs = {model: self._milliseconds.get(model, np.inf) for model in _user_models(found)}
        slow, spent = set(), 0.0
        for model in sorted(costs, key=lambda model: (model.id in found.hidden, costs[model])):
            spent += costs[model]
            if spent > USER_MODELS_MILLISECONDS:
                slow.add(model)
        return slow

    async def keep_fresh(self) -> None:
        reported = None
        while True:
            try:
                await asyncio.to_thread(catalogue)
            except Exception as error:  # the last snapshot stands, and the next look may go better
                if repr(error) != reported:
                    logging.getLogger(__name__).exception("The models could not be listed")
                reported = repr(error)
            self._loaded.set()
            for model in _user_models(latest_catalogue()):
                if model not in self._milliseconds:
                    self._milliseconds[model] = await asyncio.to_thread(_measure, model)
            await asyncio.sleep(REFRESH_SECONDS)


def _user_models(found: Catalogue) -> list[Model]:
    return [model for model in found.models.values() if not is_shipped(model)]


def _measure(model: Model) -> float:
    try:
        return cpu_milliseconds(model)
    except Exception:  # whoever asks it for an answer gets the error, and the live answers go on
        return np.inf
