"""One thing to be read, whatever it came from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from digitlab.arrays import Grey, Strokes
from digitlab.ink.normalise import normalise
from digitlab.ink.strokes import without_specks
from digitlab.ink.trace import trace_grid


@dataclass(eq=False)
class Sample:
    """Strokes from a pen or a traced picture, or else a data-set row in its native form."""

    drawn: Strokes | None = None
    grid: Grey | None = None
    label: str | None = None
    source: str = ""
    traced: bool = False  # the strokes follow the ink of a picture, and no pen made them

    @cached_property
    def strokes(self) -> Strokes:
        return without_specks(self.drawn or []) if self.grid is None else trace_grid(self.grid)

    @cached_property
    def specks(self) -> list[int]:
        """The places among the drawn strokes of those that `strokes` leaves out."""
        if not self.drawn:
            return []
        kept = set(map(id, self.strokes))
        return [n for n, stroke in enumerate(self.drawn) if id(stroke) not in kept]

    @property
    def is_blank(self) -> bool:
        return not self.drawn if self.grid is None else not np.count_nonzero(self.grid)

    @property
    def pen_strokes(self) -> int:
        """How often the pen came down. A picture tells nothing of that."""
        return 0 if self.traced or self.grid is not None else len(self.strokes)

    def input(self, side: int) -> Grey:
        """What a model of this side gets. A row of that side reaches it unchanged."""
        if self.grid is not None and len(self.grid) == side:
            return self.grid
        if side not in self._normalised:
            self._normalised[side] = normalise(self.strokes, side)
        return self._normalised[side]

    @cached_property
    def _normalised(self) -> dict[int, Grey]:
        return {}
