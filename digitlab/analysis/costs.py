"""What a model costs to ask."""

import timeit

from digitlab.arrays import Grey
from digitlab.models.model import Model


def milliseconds_per_digit(model: Model, picture: Grey) -> float:
    """One digit at a time on this machine: the best of five, since the rest is other work."""
    return 1000 * min(timeit.repeat(lambda: model.outputs(picture), number=1, repeat=5))
