"""How a model is shown everywhere: its colour, its name, and the number behind its answer."""

import colorsys
import math
from html import escape

from digitlab.arrays import Array
from digitlab.models.catalogue import is_shipped
from digitlab.models.model import Model, scores_from

# From Petroff's, Tol's and Okabe and Ito's palettes, which were designed for colour-blind readers.
SHIPPED_COLOURS = (
    "#3f90da", "#ffa90e", "#d1341a", "#009e73", "#9b4fd0", "#a96b59", "#e76300", "#b9ac70",
    "#56c4d0", "#717581", "#e377b8", "#5a5fd0", "#b0306a", "#8fb31d", "#2b7f8c",
)  # fmt: skip
USER_COLOURS = ("#ee3377", "#999933", "#8f9bf0", "#44aa99", "#cc6677", "#aa4499", "#2f9e44", "#94a4a2")
GOLDEN_ANGLE = 0.381966  # of a turn: hues this far apart never repeat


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
    match model.card.output:
        case "probabilities":
            return percent(float(scores_from(outputs[None]).max()))
        case "votes":
            return f"{outputs.max():.0f} of {outputs.sum():.0f}"
        case "margins":
            return f"{outputs.max():+.2f}"
    return f"{outputs.max():.2f}"


def percent(share: float) -> str:
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def score(accuracy: float) -> str:
    """NaN is the accuracy on no digits at all."""
    return "no score" if math.isnan(accuracy) else f"{accuracy:.2%}"
