"""What was measured while a model learned."""

from dataclasses import dataclass, field
from typing import TypedDict


class Point(TypedDict):
    split: str  # "training", "validation", "test", "held-out" or "cross-validation"
    progress: float  # in the history's own unit
    step: int | None
    seconds: float | None
    loss: float | None
    accuracy: float
    examples: int  # how many pictures the point was measured on


@dataclass
class History:
    unit: str = "epoch"  # or "solver iteration", "C", "tree", "training picture", "k", "depth"
    loss: str = "cross-entropy"  # empty for a model that has none
    points: list[Point] = field(default_factory=list)
    snapshots: list[float] = field(default_factory=list)  # the progress at each stored checkpoint
    tries: list[list[Point]] = field(default_factory=list)  # every seed, where the best was kept
