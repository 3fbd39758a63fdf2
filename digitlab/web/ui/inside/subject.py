"""The digit that the page follows."""

from typing import NamedTuple

import streamlit as st

from digitlab.ink.sample import Sample
from digitlab.ink.strokes import Box, bounds
from digitlab.reading.readings import choose_models, read_samples
from digitlab.web.server.reader import sample_from
from digitlab.web.ui.look import say
from digitlab.web.ui.pad import FIRST_SIZES, PEN, pad

TRACED_GRID = Box(0, 0, 56, 56)


class Subject(NamedTuple):
    sample: Sample
    pad: Box  # what it was drawn on, in the units of its strokes
    pen: float
    digit: int  # the lab's best guess


def subject_on_pad() -> Subject | None:
    drawing = pad("inside")
    if drawing is None:  # the pad is about to say what it holds
        st.stop()
    sample = sample_from(drawing)
    if sample.is_blank or not sample.strokes:
        return None
    primary = choose_models().primary
    (reading,) = read_samples([sample], choose_models([primary.id]))
    digit = reading["models"][primary.id]["digit"]
    if "digits" in reading:
        say(f"The lab reads {reading['text']}. These steps take all the ink as one digit, so try one alone.")
    else:
        say(
            f"The lab reads this as {digit}."
            if reading["text"]
            else "That does not look like a digit, but every model must still pick one."
        )
    if sample.grid is not None:
        return Subject(sample, TRACED_GRID, PEN / 3, digit)
    width, height = drawing.get("width"), drawing.get("height")
    if not (
        isinstance(width, int)
        and isinstance(height, int)
        and 0 < min(width, height) <= max(width, height) < 10**4
    ):
        width, height = FIRST_SIZES["inside"]
    ink = bounds(sample.strokes)  # a stroke may run off the pad
    return Subject(
        sample,
        Box(min(0, ink.left), min(0, ink.top), max(width, ink.right), max(height, ink.bottom)),
        PEN,
        digit,
    )
