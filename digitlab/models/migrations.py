"""What earlier releases stored, brought up to date as it is read. The files are left as they are."""

from typing import Any

import msgspec


class _Format1(msgspec.Struct):
    card: dict[str, Any]
    layers: list[dict[str, Any]] | None


def model_from_format_1(description: dict[str, Any]) -> dict[str, Any]:
    """Format 1 knew two kinds, and scaled pixels only by dividing them."""
    old = msgspec.convert(description, _Format1)
    card = old.card | {"scaling": {"divisor": old.card.get("divisor")}}
    if old.layers is None:
        return {"format": 2, "kind": "forest", "settings": {}, "card": card}
    return {"format": 2, "kind": "network", "settings": {"layers": old.layers}, "card": card}
