"""What a model costs to keep and to ask."""

import timeit
from collections.abc import Callable
from functools import lru_cache

from digitlab.data.shipped import shipped
from digitlab.models import store
from digitlab.models.model import Model


@lru_cache(256)
def milliseconds_per_digit(model: Model) -> float:
    """One digit at a time on this machine: the best of five, since the rest is other work."""
    digit = shipped(model.side, "test").images[:1]
    return 1000 * min(timeit.repeat(lambda: model.outputs(digit), number=1, repeat=5))


COSTS: dict[str, Callable[[Model], float | None]] = {
    "Parameters": lambda model: model.estimator.parameters,
    "Size (kB)": lambda model: store.weights_bytes(model) / 1000,
    "Training time (s)": lambda model: model.card.train_seconds,
    "Time per digit (ms)": milliseconds_per_digit,
}
