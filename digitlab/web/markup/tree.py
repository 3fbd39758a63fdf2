"""A decision tree, drawn from the root down."""

from collections.abc import Mapping, Sequence

from digitlab.analysis.trees import PlacedNode
from digitlab.web.markup.svg import lines, placed, svg_picture

BRANCH, LIT = "#8a94a3", "#e76300"  # both show on light and on dark


def tree_html(
    nodes: Sequence[PlacedNode], faces: Mapping[int, str], alt: str, style: str, path: Sequence[int] = ()
) -> str:
    """`faces` has the HTML to show at some of the nodes. `style` is a class that sets the size."""
    levels = 1 + max(each.depth for each in nodes)
    places = {each.node: (each.x, (each.depth + 0.5) / levels) for each in nodes}

    def branches(chosen: Sequence[PlacedNode]) -> list[tuple[float, float, float, float]]:
        ends = [(places[each.parent], places[each.node]) for each in chosen if each.parent is not None]
        return [(100 * x, 100 * y, 100 * to_x, 100 * to_y) for (x, y), (to_x, to_y) in ends]

    lit = [each for each in nodes if each.node in path]
    shapes = lines(branches(nodes), BRANCH, 1 if path else 2) + lines(branches(lit), LIT, 4)
    marks = "".join(placed(face, *places[node]) for node, face in faces.items())
    return f'<div class="dl-plot {style}">{svg_picture(shapes, 100, 100, alt, stretch=True)}{marks}</div>'
