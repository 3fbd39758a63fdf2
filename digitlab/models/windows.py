"""The small squares that convolution and pooling look through."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import as_strided

from digitlab.arrays import Array


class Windows(NamedTuple):
    side: int  # of the picture
    size: int  # of a window
    stride: int
    before: int  # rows, and columns, of padding
    after: int

    def cut(self, x: Array, padding: float = 0) -> Array:
        """From pictures (n, side, side, channels) to a view (n, rows, columns, size, size, channels)."""
        n, _, _, channels = x.shape
        if self.before + self.after:
            padded = np.full((n, self._padded_side, self._padded_side, channels), padding, x.dtype)
            padded[:, self._inside, self._inside] = x
            x = padded
        steps = (self._padded_side - self.size) // self.stride + 1
        each, down, across, deep = x.strides
        strides = (each, down * self.stride, across * self.stride, down, across, deep)
        return as_strided(x, (n, steps, steps, self.size, self.size, channels), strides, writeable=False)

    def add_up(self, windows: Array) -> Array:
        """The way back, known as col2im: each pixel gets the sum of its places in all the windows."""
        n, steps, _, _, _, channels = windows.shape
        padded = np.zeros((n, self._padded_side, self._padded_side, channels), windows.dtype)
        span = steps * self.stride
        for i, j in np.ndindex(self.size, self.size):
            padded[:, i : i + span : self.stride, j : j + span : self.stride] += windows[:, :, :, i, j]
        return padded[:, self._inside, self._inside]

    @property
    def _padded_side(self) -> int:
        return self.before + self.side + self.after

    @property
    def _inside(self) -> slice:
        return slice(self.before, self.before + self.side)
