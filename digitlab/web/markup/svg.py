"""Drawings as SVG pictures. In an <img> they run no script, and can be saved like any other picture."""

import base64
from html import escape


def svg_picture(shapes: str, width: float, height: float, alt: str, stretch: bool = False) -> str:
    """A stretched picture takes the shape of its box, and its lines keep their width."""
    fit = ' preserveAspectRatio="none"' if stretch else ""
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}"{fit} '
        f'font-family="sans-serif" text-anchor="middle">{shapes}</svg>'
    )
    return (
        f'<img src="data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}" alt="{escape(alt)}">'
    )


def lines(segments: list[tuple[float, float, float, float]], colour: str, width: float) -> str:
    path = "".join("M{:.2f} {:.2f}L{:.2f} {:.2f}".format(*segment) for segment in segments)
    return (
        f'<path d="{path}" stroke="{colour}" stroke-width="{width}" stroke-linecap="round" '
        'vector-effect="non-scaling-stroke"/>'
    )


def placed(html: str, x: float, y: float, style: str = "") -> str:
    """Centred on a point of a `.dl-plot`, given as shares of its width and height."""
    return f'<div class="dl-placed" style="left: {x:.2%}; top: {y:.2%}; {style}">{html}</div>'
