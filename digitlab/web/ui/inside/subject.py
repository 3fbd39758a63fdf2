"""The digit that the page follows."""

from typing import Any, NamedTuple

import streamlit as st

from digitlab.ink.sample import Sample
from digitlab.ink.strokes import Box, bounds, check_strokes
from digitlab.reading.readings import Reading, choose_models, read_samples
from digitlab.web.markup.pad import PEN_WIDTH
from digitlab.web.server.reader import sample_from
from digitlab.web.ui.look import say
from digitlab.web.ui.pad import pad

TRACED_GRID = Box(0, 0, 56, 56)
TRACED_GRID_PEN = 4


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
    (whole,) = read_samples([sample], choose_models([primary.id]), with_inputs=True)
    reading = _chosen_digit(whole, drawing.get("chosen"))
    say(_describe(whole, reading))
    digit = reading["models"][primary.id]["digit"]
    if sample.grid is not None:
        return Subject(sample, TRACED_GRID, TRACED_GRID_PEN, digit)
    frame = _frame(sample, drawing.get("frame"))
    if "strokes" in reading:
        sample = Sample(check_strokes(reading["strokes"]), traced=sample.traced)
    return Subject(sample, frame, _pen(drawing.get("pen"), frame), digit)


def _chosen_digit(whole: Reading, chosen: Any) -> Reading:
    """As on the pad, the last digit of a number is followed until another is tapped."""
    digits = whole.get("digits") or [whole]
    return digits[chosen if isinstance(chosen, int) and 0 <= chosen < len(digits) else -1]


def _describe(whole: Reading, chosen: Reading) -> str:
    if not whole["text"]:
        return "That does not look like a digit, but every model must still pick one."
    if chosen is whole:
        return f"The lab reads this as {whole['text']}."
    text = "a sheet" if "\n" in whole["text"] else whole["text"]
    hint = " Tap another box to follow that digit." if len(whole["digits"]) > 1 else ""
    return f"The lab reads {text}. This page follows its {chosen['text']}.{hint}"


def _frame(sample: Sample, reported: Any) -> Box:
    """The pad's edges, widened where a stroke runs off them."""
    corners = check_strokes([[reported[:2], reported[2:]]]) if isinstance(reported, list) else []
    return bounds([*corners, *sample.strokes])


def _pen(reported: Any, frame: Box) -> float:
    is_plausible = isinstance(reported, int | float) and 0 < reported < frame.size
    return reported if is_plausible else min(PEN_WIDTH, frame.size)
