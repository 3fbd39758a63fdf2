"""What a model costs to ask."""

import time
import timeit

import numpy as np

from digitlab.arrays import Grey
from digitlab.models.model import Model

LARGEST_BATCH = 64
MEASURED_SECONDS = 0.01


def milliseconds_per_digit(model: Model, picture: Grey) -> float:
    """One digit at a time on this machine: the best of five, since the rest is other work."""
    return 1000 * min(timeit.repeat(lambda: model.outputs(picture), number=1, repeat=5))


def cpu_milliseconds(model: Model) -> float:
    """A digit in a batch, by this thread's CPU time, which a busy machine does not inflate."""
    blank = np.zeros((1, model.side, model.side), np.uint8)
    model.outputs(blank)  # the first call may set things up
    started, pictures = time.thread_time(), 0
    while (spent := time.thread_time() - started) < MEASURED_SECONDS:
        batch = min(pictures + 1, LARGEST_BATCH)  # doubles, so that a slow model is soon done with
        model.outputs(blank.repeat(batch, axis=0))
        pictures += batch
    return 1000 * spent / pictures
