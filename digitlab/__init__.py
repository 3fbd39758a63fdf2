"""DigitLab: draw a digit, and every model answers. See docs/api.md."""

from digitlab.api import adversarial_example, import_model, load_data, load_model, read
from digitlab.errors import InputError

__all__ = ["InputError", "adversarial_example", "import_model", "load_data", "load_model", "read"]
