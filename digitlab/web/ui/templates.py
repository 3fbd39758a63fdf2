"""Weights as HTML: class templates and first-layer units."""

from digitlab.analysis.weights import colour_limit, first_layer_pictures
from digitlab.arrays import Array
from digitlab.models.model import Model
from digitlab.models.network import Network
from digitlab.web.markup.pictures import Tile, signed_legend, signed_url, tiles_html


def legend() -> str:
    return signed_legend("ink counts against", "for")


def class_templates(model: Model, final: Model | None = None) -> str:
    """On the finished model's colour scale, so that earlier templates are seen to grow."""
    pictures = first_layer_pictures(model)[:10]
    limit = colour_limit(first_layer_pictures(final or model))
    biases = model.as_kind(Network).layers[0].bias.tolist()
    tiles = [
        Tile(signed_url(picture, limit), f"Weights for {digit}", f"{digit}\n{biases[digit]:+.2f}")
        for digit, picture in enumerate(pictures)
    ]
    return tiles_html(tiles, 104, columns=10)


def units(pictures: Array, size: int = 64, first: int = 0) -> str:
    """Each on its own colour scale: the pattern matters here, not the size."""
    tiles = (
        Tile(signed_url(picture, colour_limit(picture)), f"Weights of unit {n}", str(n))
        for n, picture in enumerate(pictures, first)
    )
    return tiles_html(tiles, size)
