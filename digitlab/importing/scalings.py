"""The usual ways of scaling pixels."""

import re
from functools import cache
from itertools import product
from typing import Any

import numpy as np

from digitlab.arrays import FULL_INK
from digitlab.data.shipped import shipped
from digitlab.errors import InputError
from digitlab.importing.options import SCALINGS
from digitlab.models.scaling import Scaling

PER_PIXEL = "per-pixel"
MEAN_AND_DEVIATION = {28: (0.1307, 0.3081), 8: (0.3053, 0.376)}  # of all pixels, as shares of full ink
NUMBER = r"\d+(\.\d+)?(e[-+]\d+)?"
PLAIN_FORMULA = re.compile(rf"(pixels|\(pixels - (?P<offset>-?{NUMBER})\)) / (?P<divisor>{NUMBER})")


@cache
def usual_scaling(name: str, side: int) -> Scaling:
    full = FULL_INK[side]
    if name == PER_PIXEL:  # as StandardScaler does it
        pixels = shipped(side, "train").images.reshape(-1, side**2)
        means = pixels.mean(axis=0)
        deviations = np.sqrt(np.einsum("ij,ij->j", pixels, pixels, dtype=float) / len(pixels) - means**2)
        deviations[deviations == 0] = 1
        return Scaling(
            1, means=tuple(means.round(5).tolist()), deviations=tuple(deviations.round(5).tolist())
        )
    if name.startswith("inverted-"):
        upright = usual_scaling(name.removeprefix("inverted-"), side)
        return Scaling(-upright.divisor, full - upright.offset)
    mean, deviation = MEAN_AND_DEVIATION[side]
    return {
        "0-to-1": Scaling(full),
        "raw": Scaling(1),
        "standardised": Scaling(deviation * full, mean * full),
        "plus-minus-1": Scaling(full / 2, full / 2),
        "plus-minus-half": Scaling(full, full / 2),
        "over-255": Scaling(255),
        "0-to-255": Scaling(full / 255),
        "unit-columns": Scaling(1, unit_length="columns"),
        "unit-rows": Scaling(1, unit_length="rows"),
        "unit-length": Scaling(1, unit_length="picture"),
    }[name]


def name_of(scaling: Scaling, side: int) -> str:
    """Its usual name if it has one, or else its formula."""
    if scaling.means:
        return PER_PIXEL
    names = (name for name in SCALINGS if name != PER_PIXEL and usual_scaling(name, side) == scaling)
    return next(names, scaling.formula())


def stated(formula: str) -> dict[str, Any]:
    """The options for what `Scaling.formula` wrote. The text is matched, never run."""
    formula = formula.removeprefix("x = ")
    if plain := PLAIN_FORMULA.fullmatch(formula):
        return {"offset": float(plain["offset"] or 0), "divisor": float(plain["divisor"])}
    for name, side in product(SCALINGS, FULL_INK):
        if usual_scaling(name, side).formula() == formula:
            return {"scaling": name}
    raise InputError(f"scaling: “{formula[:60]}” is not one that DigitLab knows; set the scaling yourself")
