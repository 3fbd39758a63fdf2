"""What a model costs to ask."""

import time
import timeit

import numpy as np

from digitlab.arrays import Grey
from digitlab.models.model import Model

BATCH = 8
MEASURED_SECONDS = 0.01


def milliseconds_per_digit(model: Model, picture: Grey) -> float:
    """One digit at a time on this machine: the best of five, since the rest is other work."""
    return 1000 * min(timeit.repeat(lambda: model.outputs(picture), number=1, repeat=5))


def cpu_milliseconds(model: Model) -> float:
    """A digit in a small batch, by this thread's CPU time, which a busy machine does not inflate."""
    pictures = np.zeros((BATCH, model.side, model.side), np.uint8)
    model.outputs(pictures[:1])  # the first call may set things up
    started, batches = time.thread_time(), 0
    while (spent := time.thread_time() - started) < MEASURED_SECONDS:
        model.outputs(pictures)
        batches += 1
    return 1000 * spent / (batches * BATCH)
