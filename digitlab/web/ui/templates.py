"""Weights as HTML: class templates and first-layer units."""

from digitlab.analysis.weights import colour_limit, first_layer_pictures
from digitlab.arrays import Array
from digitlab.models.model import Model
from digitlab.models.network import Network
from digitlab.web.markup.labels import output_names
from digitlab.web.markup.pictures import Tile, signed_legend, signed_url, tiles_html


def legend(inverted: bool = False) -> str:
    return signed_legend(f"{'paper' if inverted else 'ink'} counts against", "for")


def class_templates(model: Model, final: Model | None = None) -> str:
    """On the finished model's colour scale, so that earlier templates are seen to grow."""
    pictures = first_layer_pictures(model)[:10]
    limit = colour_limit(first_layer_pictures(final or model))
    biases = model.as_kind(Network).layers[0].bias.tolist()
    tiles = [
        Tile(signed_url(pictures[n], limit), f"Weights for {name}", f"{name}\n{biases[n]:+z.2f}")
        for n, name in enumerate(output_names(len(pictures)))
    ]
    own_legend = legend(inverted=True) if model.card.scaling.inverts else ""
    return tiles_html(tiles, 104, columns=10) + own_legend


def units(pictures: Array, size: int = 64, first: int = 0) -> str:
    """Each on its own colour scale: the pattern matters here, not the size."""
    is_alone = len(pictures) == 1 and not first  # as a tree's is, where a 0 would be taken for the digit
    tiles = (
        Tile(signed_url(picture, colour_limit(picture)), f"Weights of unit {n}", "" if is_alone else str(n))
        for n, picture in enumerate(pictures, first)
    )
    return tiles_html(tiles, size)
