"""Ink in, every model's answer out. The page, socket, HTTP, CLI and Python all come through here."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar

import numpy as np

from digitlab.arrays import Array
from digitlab.data.grids import to_hex
from digitlab.errors import InputError
from digitlab.ink.sample import Sample
from digitlab.ink.strokes import bounds
from digitlab.models.catalogue import catalogue, is_shipped, load_model
from digitlab.models.model import Model, scores_from
from digitlab.reading.segmentation import Judged, digits_in, judge, outputs_for

Reading = dict[str, Any]
Item = TypeVar("Item")
BATCH = 256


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
    for batch in batches(items, BATCH):
        readings = iter(read_samples([item for item in batch if isinstance(item, Sample)], model_set))
        for item in batch:
            yield (item, next(readings)) if isinstance(item, Sample) else item


def batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def _read_inked(samples: list[Sample], model_set: ModelSet, with_inputs: bool) -> list[Reading]:
    wholes = judge(model_set.primary, samples)
    numbers = [
        digits_in(whole, model_set.primary) if model_set.primary.can_refuse else [] for whole in wholes
    ]
    readings = _read_whole([*wholes, *chain.from_iterable(numbers)], model_set, with_inputs)
    of_digits = iter(readings[len(wholes) :])
    for reading, digits in zip(readings, numbers, strict=False):
        if digits:
            boxes = [[round(edge, 3) for edge in bounds(each.sample.drawn or [])] for each in digits]
            reading["digits"] = [next(of_digits) | {"box": box} for box in boxes]
            reading["text"] = "".join(each["text"] for each in reading["digits"])
            reading.pop("reason", None)
    return readings[: len(wholes)]


def _read_whole(judged: list[Judged], model_set: ModelSet, with_inputs: bool) -> list[Reading]:
    """Readings that take each sample as one digit. The primary model has seen them already."""
    samples, verdicts = [each.sample for each in judged], np.array([each.outputs for each in judged])
    answers = {
        model.id: _answers(model, verdicts if model is model_set.primary else outputs_for(model, samples))
        for model in model_set.models
    }
    readings = []
    for n, digit in enumerate(scores_from(verdicts).argmax(axis=1).tolist()):
        reading: Reading = {"text": str(digit)}
        if model_set.primary.can_refuse and judged[n].is_refused:
            reading = {"text": None, "reason": "not a digit"}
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
