"""The likeliest parts of one row: digits, points, minus signs, and whatever cannot be read.

Every stroke ends up in a part. Scores are log probabilities.
"""

import math
from typing import Literal, NamedTuple

from digitlab.arrays import Array
from digitlab.ink.rows import Row
from digitlab.ink.sample import Sample
from digitlab.ink.split import SPECK, Candidate, best_split, split_row
from digitlab.ink.strokes import Box
from digitlab.models.model import Model
from digitlab.reading.rejection import (
    Prediction,
    is_rejected_among_digits,
    predict,
)

type Kind = Literal["digit", "point", "minus", "unread", "stray"]

UNREAD_SCORE, SCRAP_SCORE = -3.5, -5.5  # ink too small or flat for a digit is more often a piece of one
LOST_SPECK_COST = 2.0  # a digit's picture leaves out a dot beside it, which may be a decimal point
USUAL_STROKES, STROKE_COST = 3, 1.0
WORST_MARK, CLEAR_POINT = -3.0, -1.0


class Part(NamedTuple):
    kind: Kind
    strokes: list[int]  # places in the sample's strokes
    box: Box
    score: float = 0  # for what it is
    split: float = 0  # for its parting from the ink before it
    prediction: Prediction | None = None
    row: int = 0

    @property
    def as_digit(self) -> Prediction | None:
        return self.prediction if self.kind == "digit" else None


def read_row(whole: Prediction, boxes: Array, row: Row, model: Model) -> list[Part]:
    drawn = whole.sample.drawn or []
    candidates, strays = split_row(drawn, boxes, row)
    samples = {
        place: Sample([drawn[n] for n in each.strokes], traced=whole.sample.traced)
        for place, each in enumerate(candidates)
        if each.box.height and len(each.strokes) < len(drawn)
        if each.as_digit > -math.inf or (whole.sample.traced and each.box.height > row.height / 2)
    }
    predictions = dict(zip(samples, predict(model, list(samples.values())), strict=True))
    options = [
        _likeliest(each, whole if len(each.strokes) == len(drawn) else predictions.get(place))
        for place, each in enumerate(candidates)
    ]
    parts = [options[place] for place in best_split(candidates, [each.score for each in options])]
    parts += [Part("stray", [n], Box(*boxes[n].tolist())) for n in strays]
    return [
        part._replace(kind="stray") if part.kind == "unread" and part.box.size < SPECK * row.height else part
        for part in parts
    ]


def _likeliest(candidate: Candidate, prediction: Prediction | None) -> Part:
    scores: dict[Kind, float] = {"unread": UNREAD_SCORE if prediction else SCRAP_SCORE}
    if prediction and not is_rejected_among_digits(prediction):
        scores["digit"] = candidate.as_digit + digit_score(prediction)
    if candidate.as_point > CLEAR_POINT:  # whatever the model says: to it, a comma is a 1
        scores.pop("digit", None)
    if candidate.as_point > WORST_MARK:
        scores["point"] = candidate.as_point
    if candidate.as_dash > WORST_MARK:
        scores["minus" if candidate.begins_number else "unread"] = candidate.as_dash
    kind = max(scores, key=lambda each: scores[each])
    return Part(kind, candidate.strokes, candidate.box, scores[kind], candidate.split, prediction)


def digit_score(prediction: Prediction) -> float:
    lost_specks = len(prediction.sample.specks)
    extra_strokes = max(0, prediction.sample.pen_strokes - USUAL_STROKES)
    return math.log(prediction.confidence) - LOST_SPECK_COST * lost_specks - STROKE_COST * extra_strokes
