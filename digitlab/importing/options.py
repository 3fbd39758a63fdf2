"""What the user may say about a model that they import. Whatever they leave out is worked out."""

import math
from dataclasses import dataclass
from numbers import Real

from digitlab.errors import InputError

HIDDEN_ACTIVATIONS = ("sigmoid", "relu", "tanh", "linear")
# The commonest come first. Each completes "Its pixels are …".
SCALINGS = {
    "0-to-1": "scaled to 0-1",
    "raw": "not scaled",
    "standardised": "standardised by the data set's mean and deviation",
    "plus-minus-1": "scaled from -1 to 1",
    "unit-columns": "scaled to unit length by column, as by keras.utils.normalize(x, axis=1)",
    "per-pixel": "standardised one by one, as by StandardScaler",
    "plus-minus-half": "scaled from -0.5 to 0.5",
    "unit-length": "scaled to unit length",
    "unit-rows": "scaled to unit length by row",
    "over-255": "divided by 255",
    "0-to-255": "scaled to 0-255",
    "inverted-0-to-1": "inverted, and scaled to 0-1",
    "inverted-raw": "inverted",
    "inverted-plus-minus-1": "inverted, and scaled from -1 to 1",
    "inverted-standardised": "inverted, and standardised",
}


@dataclass(frozen=True)
class Options:
    activation: str | None = None  # of the hidden layers of bare arrays
    scaling: str | None = None  # a key of SCALINGS
    divisor: float | None = None  # or any other: (pixels - offset) / divisor
    offset: float | None = None

    def __post_init__(self) -> None:
        for name, choices in (("activation", HIDDEN_ACTIVATIONS), ("scaling", tuple(SCALINGS))):
            if getattr(self, name) not in (None, *choices):
                raise InputError(f"{name}: expected one of {', '.join(choices)}, got {getattr(self, name)!r}")
        if self.divisor is not None and not (_is_number(self.divisor) and self.divisor > 0):
            raise InputError(f"divisor: expected a positive number, got {self.divisor!r}")
        if self.offset is not None and not (_is_number(self.offset) and self.divisor):
            raise InputError("offset: expected a number, and a divisor to go with it")
        if self.scaling and self.divisor:
            raise InputError("give a scaling or a divisor, not both")

    @property
    def sets_scaling(self) -> bool:
        return bool(self.scaling or self.divisor)


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and math.isfinite(value)
