"""DigitLab: draw a digit, and every model answers. See docs/api.md."""

from digitlab.api import import_model, read
from digitlab.errors import InputError
from digitlab.models.catalogue import load_model

__all__ = ["InputError", "import_model", "load_model", "read"]
