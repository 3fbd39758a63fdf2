"""The views of each family of models, in a file named after the family's id.

A file may have `inside(subject, model)`, for the Inside page, and `weights(models)`, for the Weights page.
"""

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from typing import Literal

from digitlab.models.estimator import Family


def view_of(family: Family, page: Literal["inside", "weights"]) -> Callable[..., None] | None:
    name = f"{__name__}.{family.id.replace('-', '_')}"
    return getattr(import_module(name), page, None) if find_spec(name) else None
