"""Ink in, every model's answer out. The page, socket, HTTP, CLI and Python all come through here."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple, TypeVar

import numpy as np

from digitlab.arrays import NOT_A_DIGIT, Array
from digitlab.data.grids import to_hex
from digitlab.errors import InputError
from digitlab.ink.sample import Sample
from digitlab.ink.split import Part, best_split, candidate_parts
from digitlab.models.catalogue import catalogue, is_shipped, load_model
from digitlab.models.model import Model, scores_from

Reading = dict[str, Any]
Item = TypeVar("Item")
# The probability of "not a digit" that is too much, by the number of strokes. A model cannot see
# those, yet few digits take more than two and most doodles do.
REFUSE_ABOVE = (0.6, 0.6, 0.6, 0.25, 0.1)
WORST_SPLIT = -2.0  # below this score, a K is a K and not two digits
BATCH = 256


class Panel(NamedTuple):
    """The models that answer, and the one among them whose answer is the lab's."""

    models: Sequence[Model]
    lead: Model


def panel(ids: Iterable[str] = ()) -> Panel:
    """The named models, or all of them."""
    models = [load_model(model_id) for model_id in dict.fromkeys(ids)] or list(catalogue().models.values())
    return Panel(models, _lead(models))


def board_panel() -> Panel:
    """The models on the Draw page. The lead gives the lab's answer even while it is hidden."""
    found = catalogue()
    return Panel(found.on_board, _lead(list(found.models.values())))


def _lead(models: list[Model]) -> Model:
    if not models:
        raise InputError("no model can be opened: install DigitLab again")
    return max(models, key=lambda model: is_shipped(model) and model.can_refuse)


def read_samples(samples: Sequence[Sample], judges: Panel, with_inputs: bool = False) -> list[Reading]:
    """A reading for each sample. Many at once cost little more than one."""
    inked = [sample for sample in samples if not sample.is_blank]
    readings = dict(zip(inked, _read_inked(inked, judges, with_inputs), strict=True)) if inked else {}
    return [readings.get(sample) or {"text": None, "reason": "blank", "models": {}} for sample in samples]


def read_stream(
    items: Iterable[Sample | InputError], judges: Panel
) -> Iterator[tuple[Sample, Reading] | InputError]:
    """Read any number of samples in bounded memory. Errors keep their place in the order."""
    for batch in batches(items, BATCH):
        readings = iter(read_samples([item for item in batch if isinstance(item, Sample)], judges))
        for item in batch:
            yield (item, next(readings)) if isinstance(item, Sample) else item


def batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def _read_inked(samples: list[Sample], judges: Panel, with_inputs: bool) -> list[Reading]:
    verdicts = _outputs(judges.lead, samples)
    readings = _read_whole(samples, judges, verdicts, with_inputs)
    if not judges.lead.can_refuse:
        return readings

    candidates = [candidate_parts(sample.strokes) if sample.grid is None else [] for sample in samples]
    pieces = [Sample(part.strokes) for parts in candidates for part in parts]
    if not pieces:
        return readings
    piece_verdicts = _outputs(judges.lead, pieces)
    chosen: list[tuple[Reading, Part, int]] = []
    first = 0
    for reading, parts, whole in zip(readings, candidates, _log_is_digit(verdicts), strict=True):
        if parts:
            own = piece_verdicts[first : first + len(parts)]
            score, split = best_split(parts, _log_is_digit(own))
            if score > max(whole, WORST_SPLIT) and not any(
                _is_refused(pieces[first + n], own[n]) for n in split
            ):
                chosen += [(reading, parts[n], first + n) for n in split]
        first += len(parts)
    if chosen:
        rows = [row for _, _, row in chosen]
        digits = _read_whole([pieces[row] for row in rows], judges, piece_verdicts[rows], with_inputs)
        for (reading, part, _), digit in zip(chosen, digits, strict=True):
            reading.pop("reason", None)
            reading.setdefault("digits", []).append(digit | {"box": [round(edge, 3) for edge in part.box]})
            reading["text"] = "".join(each["text"] for each in reading["digits"])
    return readings


def _read_whole(samples: list[Sample], judges: Panel, verdicts: Array, with_inputs: bool) -> list[Reading]:
    """Readings that take each sample as one digit. `verdicts` are the lead's outputs for them."""
    answers = {
        model.id: _answers(model, verdicts if model is judges.lead else _outputs(model, samples))
        for model in judges.models
    }
    readings = []
    for n, (sample, digit) in enumerate(
        zip(samples, scores_from(verdicts).argmax(axis=1).tolist(), strict=True)
    ):
        reading: Reading = {"text": str(digit)}
        if judges.lead.can_refuse and _is_refused(sample, verdicts[n]):
            reading = {"text": None, "reason": "not a digit"}
        reading["models"] = {model_id: each[n] for model_id, each in answers.items()}
        if with_inputs:
            reading["inputs"] = {str(side): to_hex(sample.input(side)) for side in (28, 8)}
        readings.append(reading)
    return readings


def _is_refused(sample: Sample, verdict: Array) -> bool:
    limit = REFUSE_ABOVE[min(sample.pen_strokes, len(REFUSE_ABOVE) - 1)]
    return bool(verdict[NOT_A_DIGIT] > limit) or sample.is_dots


def _outputs(model: Model, samples: list[Sample]) -> Array:
    return model.outputs(np.array([sample.input(model.side) for sample in samples]))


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


def _log_is_digit(verdicts: Array) -> list[float]:
    return np.log(verdicts[:, :NOT_A_DIGIT].max(axis=1) + 1e-9).tolist()
