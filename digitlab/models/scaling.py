"""How a model wants its pixels."""

from typing import Literal

import msgspec
import numpy as np

from digitlab.arrays import Array

AXES = {"picture": (1, 2), "columns": (1,), "rows": (2,)}


class Scaling(msgspec.Struct, frozen=True, omit_defaults=True):
    """(pixels - offset) / divisor. A negative divisor inverts the picture."""

    divisor: float
    offset: float = 0.0
    unit_length: Literal["picture", "columns", "rows"] | None = None  # what is then scaled to a length of 1
    means: tuple[float, ...] = ()  # or of each pixel, which is then standardised
    deviations: tuple[float, ...] = ()

    def __post_init__(self) -> None:
        if not self.divisor:
            raise ValueError("the divisor cannot be zero")
        if len(self.means) != len(self.deviations) or not all(self.deviations):
            raise ValueError("each pixel's mean needs a deviation that is not zero")

    @property
    def inverts(self) -> bool:
        return self.divisor < 0

    def __call__(self, images: Array) -> Array:
        pixels = images.astype(np.float32)  # (n, side, side)
        if self.offset:
            pixels -= np.float32(self.offset)
        pixels /= np.float32(self.divisor)
        if self.means:
            pixels -= np.array(self.means, np.float32).reshape(pixels.shape[-2:])
            pixels /= np.array(self.deviations, np.float32).reshape(pixels.shape[-2:])
        if self.unit_length:
            lengths = np.sqrt(np.square(pixels).sum(axis=AXES[self.unit_length], keepdims=True))
            pixels /= np.where(lengths == 0, 1, lengths)
        return pixels

    def backward(self, images: Array, gradient: Array) -> Array:
        """The chain rule, from a gradient at the scaled pixels to the gradient at `images`."""
        if self.unit_length:
            axes = AXES[self.unit_length]
            pixels = Scaling(self.divisor, self.offset)(images)
            lengths = np.sqrt(np.square(pixels).sum(axis=axes, keepdims=True))
            unit = self(images)
            along = unit * (unit * gradient).sum(axis=axes, keepdims=True)  # this part is scaled away again
            gradient = (gradient - along) / np.where(lengths == 0, 1, lengths)
        if self.means:
            gradient = gradient / np.array(self.deviations, np.float32).reshape(images.shape[-2:])
        return gradient / self.divisor

    def undo(self, pixels: Array) -> Array:
        """Back in the data set's units, apart from any scaling to unit length or pixel by pixel."""
        return pixels * self.divisor + self.offset

    def formula(self) -> str:
        """In NumPy, for one picture called `pixels` of shape (side, side)."""
        shifted = f"(pixels - {self.offset:.7g})" if self.offset else "pixels"
        if self.means:
            means, deviations = (
                f"np.reshape({each}, pixels.shape)" for each in (self.means, self.deviations)
            )
            return f"({shifted} / {self.divisor:.7g} - {means}) / {deviations}"
        if self.unit_length is None:
            return f"{shifted} / {self.divisor:.7g}"
        axis = {"picture": None, "columns": 0, "rows": 1}[self.unit_length]
        sign = "-" if self.inverts else ""
        return f"{sign}{shifted} / np.linalg.norm({shifted}, axis={axis}, keepdims=True).clip(1e-12)"
