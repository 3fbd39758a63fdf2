"""How a model is shown everywhere: its colour, its name, and the number behind its answer."""

import colorsys
import math
from html import escape
from typing import NamedTuple

from digitlab.arrays import NOT_A_DIGIT, Array
from digitlab.models.catalogue import is_shipped
from digitlab.models.model import Model, Output, scores_from

# From Petroff's, Tol's and Okabe and Ito's palettes, which were designed for colour-blind readers.
SHIPPED_COLOURS = (
    "#3f90da", "#ffa90e", "#d1341a", "#009e73", "#9b4fd0", "#a96b59", "#e76300", "#b9ac70",
    "#56c4d0", "#717581", "#e377b8", "#5a5fd0", "#b0306a", "#8fb31d", "#2b7f8c",
)  # fmt: skip
USER_COLOURS = ("#ee3377", "#999933", "#8f9bf0", "#44aa99", "#cc6677", "#aa4499", "#2f9e44", "#94a4a2")
GOLDEN_ANGLE = 0.381966  # of a turn: hues this far apart never repeat


class NumberFormat(NamedTuple):
    """How a kind of output is written. It is data, so that the board's JavaScript can follow it too."""

    template: str = "{number}"  # may also hold {total}, the sum of the ten scores
    decimals: int = 2
    scale: int = 1
    signed: bool = False
    ceiling: int | None = None  # nothing less is rounded up to this
    is_share: bool = False  # the ten scores share out a whole

    def __call__(self, value: float, total: float = 1) -> str:
        scaled = value * self.scale
        number = f"{scaled:{'+' if self.signed else ''}.{self.decimals}f}"
        if float(number) == self.ceiling and scaled < self.ceiling:
            number = f">{self.ceiling - 1}"
        return self.template.format(number=number, total=round(total))


NUMBER_FORMATS: dict[Output, NumberFormat] = {
    "probabilities": NumberFormat("{number}%", decimals=0, scale=100, ceiling=100, is_share=True),
    "votes": NumberFormat("{number} of {total}", decimals=0, is_share=True),
    "margins": NumberFormat(decimals=1, signed=True),
    "scores": NumberFormat(),
    "value": NumberFormat(),
}


def colour(model: Model) -> str:
    palette = SHIPPED_COLOURS if is_shipped(model) else USER_COLOURS
    if model.place < len(palette):
        return palette[model.place]
    lightness = (0.42, 0.6)[model.place % 2]
    channels = colorsys.hls_to_rgb(model.place * GOLDEN_ANGLE % 1, lightness, 0.6)
    return "#" + bytes(round(255 * channel) for channel in channels).hex()


def model_label(model: Model) -> str:
    return f'<span class="dl-model"><i style="background: {colour(model)}"></i>{escape(model.name)}</span>'


def confidence(model: Model, outputs: Array) -> str:
    """The number behind a model's answer to one picture, shown as the kind of number it is."""
    numbers = scores_from(outputs[None]) if model.card.output == "probabilities" else outputs
    return NUMBER_FORMATS[model.card.output](float(numbers.max()), float(numbers.sum()))


def output_names(count: int) -> list[str]:
    """A model has one output for the digit's value, one for each digit, or those and one more to refuse."""
    if count == 1:
        return ["value"]
    return ["no digit" if output == NOT_A_DIGIT else str(output) for output in range(count)]


def quantity(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def percent(share: float) -> str:
    return NUMBER_FORMATS["probabilities"](share)


def score(accuracy: float) -> str:
    """NaN is the accuracy on no digits at all."""
    return "no score" if math.isnan(accuracy) else f"{accuracy:.2%}"
