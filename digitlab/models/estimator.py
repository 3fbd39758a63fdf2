"""What every kind of model offers. The rest of the lab knows a model only through this."""

from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple, Protocol, Self

from digitlab.arrays import Array

type Arrays = Mapping[str, Array]


class Family(NamedTuple):
    """Models that are grouped on the board, and share the views in `web/ui/families/<id>.py`."""

    id: str
    name: str


class Estimator(Protocol):
    """A kind of model inherits from this, and so gets the methods that have a body."""

    kind: ClassVar[str]  # its key in the registry, and in a model's folder

    def __call__(self, pixels: Array) -> Array:
        """The forward pass, from scaled pixels (n, side, side) to outputs (n, 10), (n, 11) or (n, 1)."""

    @property
    def family(self) -> Family: ...

    @property
    def parameters(self) -> int:
        """How many numbers it learned."""

    def arrays(self) -> dict[str, Array]:
        """Those numbers, as they are stored."""

    @classmethod
    def restore(cls, settings: dict[str, Any], arrays: Arrays, side: int) -> Self:
        """The opposite of `settings` and `arrays`. They come from a file, so they may be unsound."""

    def settings(self) -> dict[str, Any]:
        """Whatever else it needs, as JSON."""
        return {}

    @property
    def batch_size(self) -> int:
        """How many pictures to give it at once."""
        return 512

    def logits(self, pixels: Array) -> Array:
        """The outputs before a softmax, where there is one."""
        return self(pixels)

    def weight_pictures(self, side: int) -> Array | None:
        """What it learned about the pixels, as pictures (n, height, width), if that can be drawn."""
        return None

    def checkpoint_arrays(self) -> dict[str, Array]:
        """What to store of a model that is still learning."""
        return self.arrays()

    def at_checkpoint(self, progress: float, arrays: Arrays, side: int) -> Self:
        """This model earlier in its training, from what `checkpoint_arrays` gave then."""
        return self.restore(self.settings(), arrays, side)
