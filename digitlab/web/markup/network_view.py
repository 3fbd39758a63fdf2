"""One viewer's live picture of a model: what they ask for, and the frame that answers it."""

from collections.abc import Sequence
from typing import Annotated, Any

import msgspec
import numpy as np

from digitlab.analysis.flow.forward import Unit, forward
from digitlab.analysis.flow.spots import Spot, strongest_spot
from digitlab.arrays import NOT_A_DIGIT, Array, Grey
from digitlab.errors import InputError
from digitlab.models.model import Model, scores_from
from digitlab.models.network import Network
from digitlab.web.markup import network as picture
from digitlab.web.markup.arithmetic import arithmetic
from digitlab.web.markup.labels import confidence, percent
from digitlab.web.markup.network_steps import steps, up_to

MOST_OFF = 1000
LEAST_REFUSAL = 0.0005  # less would be written as 0.0%
type Index = Annotated[int, msgspec.Meta(ge=0)]


class Choice(msgspec.Struct):
    """What is left out is taken to be where the layer fires most."""

    layer: Index
    unit: Index | None = None
    row: Index | None = None
    column: Index | None = None


class View(msgspec.Struct):
    model: str
    moment: Index | None = None  # a checkpoint
    off: Annotated[list[tuple[Index, Index]], msgspec.Meta(max_length=MOST_OFF)] = []
    chosen: Choice | None = None
    step: Index | None = None
    small: bool = False
    repaint: bool = True  # false when only `chosen` has changed


def switched_off(view: View, model: Model) -> frozenset[Unit]:
    units = frozenset(Unit(*pair) for pair in view.off)
    if units:
        hidden = picture.layout(model.as_kind(Network), model.side, picture.SMALL)[1:-1]
        if any(unit.layer >= len(hidden) or unit.number >= hidden[unit.layer]["units"] for unit in units):
            raise InputError("only a unit of a hidden layer can be switched off")
    return units


def view_frame(view: View, model: Model, image: Grey | None) -> bytes:
    """`image` is in the data set's units. Without one the network is dark."""
    network, detail = model.as_kind(Network), picture.SMALL if view.small else picture.LARGE
    if image is None:
        return picture.pack([], layout=picture.layout(network, model.side, detail))
    pixels, off = model.scale(image)[0], switched_off(view, model)
    maps = forward(network, pixels, off)
    columns = picture.columns_of(network, maps, detail)
    extra: dict[str, Any] = {}
    if view.chosen:
        spot = _spot(view.chosen, maps)
        extra["card"] = arithmetic(network, maps, spot, image, columns[spot.layer]["shown"])
    if not view.repaint:
        return picture.pack(**extra)

    outputs = maps[-1].ravel()
    extra |= {"layout": columns, "answer": _answer(model, outputs)}
    if off:
        extra["intact"] = _answer(model, model.outputs(image)[0])
    elif view.moment is None:
        extra["note"] = _against_the_board(outputs)
    connections = picture.drawn_connections(network, maps, columns, detail)
    limits = picture.colour_limits(network)
    if view.step is not None and view.step < len(every_step := steps(network)):
        step = every_step[view.step]
        maps = up_to(step, network, maps)
        extra["note"] = step.caption
        if not step.is_activated:
            limits[step.layer + 1] = None
    # The digit as it was drawn is easier to know than its scaled pixels, which may be negative.
    return picture.pack(
        picture.painted(columns, [image[None], *maps[1:]], connections, limits, detail), **extra
    )


def _spot(choice: Choice, maps: Sequence[Array]) -> Spot:
    wanted = np.array([choice.unit or 0, choice.row or 0, choice.column or 0], dtype=object)
    if choice.layer + 1 >= len(maps) or (wanted >= maps[choice.layer + 1].shape).any():
        raise InputError("this network has no such unit")
    if choice.unit is None or choice.row is None or choice.column is None:
        return strongest_spot(maps, choice.layer, choice.unit)
    return Spot(choice.layer, choice.unit, choice.row, choice.column)


def _answer(model: Model, outputs: Array) -> str:
    """As the picture has it: among all the outputs, "no digit" included."""
    if len(outputs) <= NOT_A_DIGIT:
        return f"{scores_from(outputs[None]).argmax()} ({confidence(model, outputs)})"
    winner = "no digit" if outputs.argmax() == NOT_A_DIGIT else outputs.argmax()
    return f"{winner} ({percent(outputs.max())})"


def _against_the_board(outputs: Array) -> str:
    """The board shares all the probability among the ten digits, so its figure can be higher."""
    if len(outputs) <= NOT_A_DIGIT:
        return ""
    (scores,) = scores_from(outputs[None])
    here, there = percent(outputs[scores.argmax()]), percent(scores.max())
    if here == there or outputs[NOT_A_DIGIT] < LEAST_REFUSAL:
        return ""
    refusal = f"{outputs[NOT_A_DIGIT]:.{0 if outputs[NOT_A_DIGIT] >= 0.01 else 1}%}"
    return f"The board leaves out the {refusal} for “no digit”, so its {scores.argmax()} gets {there}."
