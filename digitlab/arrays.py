"""Names for the arrays that travel through the lab."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Grey: TypeAlias = Array  # (height, width); 0 is paper, more is ink
Images: TypeAlias = Array  # (n, side, side), in the data set's own units
Stroke: TypeAlias = Array  # (points, 2) as x, y with y down
Strokes: TypeAlias = list[Stroke]
Random: TypeAlias = np.random.Generator

FULL_INK = {28: 255, 8: 16}  # the largest pixel value, by the side of the picture
NOT_A_DIGIT = 10  # the eleventh class, for models that can refuse
