"""Names for the arrays that travel through the lab."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]
type Grey = Array  # (height, width); 0 is paper, more is ink
type Images = Array  # (n, side, side), in the data set's own units
type Stroke = Array  # (points, 2) as x, y with y down
type Strokes = list[Stroke]
type Random = np.random.Generator

FULL_INK = {28: 255, 8: 16}  # the largest pixel value, by the side of the picture
NOT_A_DIGIT = 10  # the eleventh class, for models that can refuse
