"""Ink in, every model's answer out. The page, socket, HTTP, CLI and Python all come through here."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import batched, islice
from typing import Any, NamedTuple

import numpy as np

from digitlab.arrays import Array
from digitlab.data.grids import to_hex
from digitlab.errors import InputError
from digitlab.ink.sample import Sample
from digitlab.models.catalogue import catalogue, is_shipped, load_model
from digitlab.models.model import Model, scores_from
from digitlab.reading.parts import Part
from digitlab.reading.rejection import Prediction, is_rejected, outputs_for, predict
from digitlab.reading.segmentation import segment
from digitlab.reading.text import symbol, text_of

type Reading = dict[str, Any]
BATCH = 256
DECIMALS = 3  # of a coordinate


class ModelSet(NamedTuple):
    """The models that answer, and the one among them whose answer is the lab's."""

    models: Sequence[Model]
    primary: Model


def choose_models(ids: Iterable[str] = ()) -> ModelSet:
    """The named models, or all of them."""
    models = [load_model(model_id) for model_id in dict.fromkeys(ids)] or list(catalogue().models.values())
    return ModelSet(models, primary_of(models))


def primary_of(models: list[Model]) -> Model:
    if not models:
        raise InputError("no model can be opened: install DigitLab again")
    return max(models, key=lambda model: is_shipped(model) and model.can_refuse)


def read_samples(samples: Sequence[Sample], model_set: ModelSet, with_inputs: bool = False) -> list[Reading]:
    """A reading for each sample. Many at once cost little more than one."""
    inked = [sample for sample in samples if not sample.is_blank]
    readings = dict(zip(inked, _read_inked(inked, model_set, with_inputs), strict=True)) if inked else {}
    return [readings.get(sample) or {"text": None, "reason": "blank", "models": {}} for sample in samples]


def read_stream(
    items: Iterable[Sample | InputError], model_set: ModelSet
) -> Iterator[tuple[Sample, Reading] | InputError]:
    """Read any number of samples in bounded memory. Errors keep their place in the order."""
    for batch in batched(items, BATCH, strict=False):
        readings = iter(read_samples([item for item in batch if isinstance(item, Sample)], model_set))
        for item in batch:
            yield (item, next(readings)) if isinstance(item, Sample) else item


def _read_inked(samples: list[Sample], model_set: ModelSet, with_inputs: bool) -> list[Reading]:
    primary = model_set.primary
    wholes = predict(primary, samples)
    parts_of = [segment(whole, primary) if primary.can_refuse else [] for whole in wholes]
    digits_of = [[part.as_digit for part in parts if part.as_digit] for parts in parts_of]
    asked = [each for whole, digits in zip(wholes, digits_of, strict=True) for each in (whole, *digits)]
    answered = iter(_read_as_digits(asked, model_set, with_inputs))
    readings = []
    for whole, parts, digits in zip(wholes, parts_of, digits_of, strict=True):
        reading = next(answered)
        if parts:
            reading = _with_parts(reading, parts, list(islice(answered, len(digits))), with_inputs)
        elif primary.can_refuse and is_rejected(whole):
            reading |= {"text": None, "reason": "not a digit"}
        readings.append(reading)
    return readings


def _with_parts(whole: Reading, parts: list[Part], digits: list[Reading], with_inputs: bool) -> Reading:
    text = text_of(parts)
    described = [
        {"kind": part.kind, "text": symbol(part), "box": _box(part), "row": part.row, "strokes": part.strokes}
        for part in parts
    ]
    if len(text) == 1:  # one digit, and strays
        return digits[0] | {"parts": described}
    for digit, part in zip(digits, (part for part in parts if part.kind == "digit"), strict=True):
        digit["box"] = _box(part)
        if with_inputs and part.prediction:
            digit["strokes"] = [stroke.round(DECIMALS).tolist() for stroke in part.prediction.sample.strokes]
    return whole | {"text": text, "digits": digits, "parts": described}


def _box(part: Part) -> list[float]:
    return [round(edge, DECIMALS) for edge in part.box]


def _read_as_digits(predictions: list[Prediction], model_set: ModelSet, with_inputs: bool) -> list[Reading]:
    """Readings that take each sample as one digit. The primary model has seen them already."""
    samples, known = [each.sample for each in predictions], np.array([each.outputs for each in predictions])
    answers = {
        model.id: _answers(model, known if model is model_set.primary else outputs_for(model, samples))
        for model in model_set.models
    }
    readings = []
    for n, digit in enumerate(scores_from(known).argmax(axis=1).tolist()):
        reading: Reading = {"text": str(digit)}
        reading["models"] = {model_id: each[n] for model_id, each in answers.items()}
        if with_inputs:
            reading["inputs"] = {str(side): to_hex(samples[n].input(side)) for side in (28, 8)}
        readings.append(reading)
    return readings


def _answers(model: Model, outputs: Array) -> list[dict[str, Any]]:
    outputs = outputs.astype(np.float64)
    scores = scores_from(outputs)
    answers = [
        {"digit": digit, "scores": row}
        for digit, row in zip(scores.argmax(axis=1).tolist(), scores.round(6).tolist(), strict=True)
    ]
    extra = "value" if model.card.output == "value" else "not_a_digit" if model.can_refuse else None
    if extra:
        for answer, number in zip(answers, outputs[:, -1].round(6).tolist(), strict=True):
            answer[extra] = number
    return answers
