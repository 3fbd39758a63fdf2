"""The one owner of the server's caches, workers and limits. Importing it starts nothing."""

import asyncio
import threading
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import cache

from digitlab.training.jobs.queue import JobQueue
from digitlab.web.server.access import Tickets
from digitlab.web.server.assets import Assets
from digitlab.web.server.classroom import Classroom
from digitlab.web.server.collection_outputs import CollectionOutputs
from digitlab.web.server.learning import Learning
from digitlab.web.server.pen import Pen
from digitlab.web.server.priority import Priority
from digitlab.web.server.rates import RateLimits
from digitlab.web.server.reader import Reader
from digitlab.web.server.results import Results
from digitlab.web.server.standings import Scorer

MOST_SOCKETS = 2000
MOST_WAITING_PICTURES = 64


class Services:
    def __init__(self) -> None:
        self.priority = Priority()
        self.reader = Reader(self.priority)
        self.results = Results(self.priority)
        self.assets = Assets()
        self.jobs = JobQueue()
        self.learning = Learning()
        self.classroom = Classroom()
        self.collection_outputs = CollectionOutputs(self.priority, self.results)
        self.scorer = Scorer(self.priority, self.results, self.collection_outputs)
        self.pen = Pen()
        self.tickets = Tickets()
        self.rates = RateLimits()
        self.picture_decoder = ThreadPoolExecutor(1, "pictures")  # one large picture in memory at a time
        self.picture_slots = asyncio.Semaphore(MOST_WAITING_PICTURES)
        self.socket_slots = asyncio.Semaphore(MOST_SOCKETS)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        reading = asyncio.create_task(self.reader.run())
        try:
            yield
        finally:
            reading.cancel()
            self.results.close()
            self.learning.close()
            self.picture_decoder.shutdown(wait=False, cancel_futures=True)


_creating = threading.Lock()
_only_instance = cache(Services)


def services() -> Services:
    """This process's services, made when first asked for."""
    with _creating:
        return _only_instance()
