"""DigitLab: draw a digit, and every model answers. See docs/api.md."""

from digitlab.api import adversarial_example, import_model, load_data, read
from digitlab.errors import InputError
from digitlab.models.catalogue import load_model

__all__ = ["InputError", "adversarial_example", "import_model", "load_data", "load_model", "read"]
