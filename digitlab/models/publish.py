"""The last step for any new model: check it against its framework, score it and store it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import msgspec
import numpy as np

from digitlab.arrays import Array
from digitlab.data.dataset import are_new
from digitlab.data.shipped import common_test_set, shipped
from digitlab.errors import InputError
from digitlab.models import store
from digitlab.models.estimator import Estimator
from digitlab.models.history import History
from digitlab.models.manage import new_folder
from digitlab.models.model import Model, accuracy

CHECKED_PICTURES = 200
TOLERANCE = 2e-3


def publish(
    model: Model,
    framework_outputs: Callable[[Array], Array],
    destination: Path,
    history: History,
    checkpoints: Sequence[Estimator] = (),
    learned: Array | None = None,
) -> Model:
    test = shipped(model.side, "test")
    outputs = model.outputs(test.images)
    if not np.isfinite(outputs).all():
        raise InputError("this model's outputs are not all finite numbers, so it was not saved")
    pixels = model.scale(test.images[:CHECKED_PICTURES]).reshape(CHECKED_PICTURES, -1)
    ours = outputs[:CHECKED_PICTURES]
    theirs = np.ma.asarray(framework_outputs(pixels))  # masked where there are several right answers
    if ours.shape != theirs.shape or not np.ma.allclose(ours, theirs, rtol=TOLERANCE, atol=TOLERANCE):
        raise InputError(
            "DigitLab's copy of this model does not answer as the original does, so it was not saved"
        )

    results = {"test": outputs.astype(np.float32)}
    if model.side == 8:
        results["common"] = model.outputs(common_test_set(8).images).astype(np.float32)
    is_new = np.ones(len(test), bool)
    if learned is not None:
        results["learned"] = learned
        is_new = are_new(test.images, learned)
    created = datetime.now(UTC).isoformat(timespec="milliseconds")
    # Training always leaves some test digits. An export that has none left keeps the score that it came with.
    score = accuracy(outputs[is_new], test.labels[is_new]) if is_new.any() else model.card.test_accuracy
    card = msgspec.structs.replace(model.card, test_accuracy=score, created=created)
    with new_folder(destination) as folder:
        store.write(folder, replace(model, card=card), history, checkpoints[:-1], results)
        store.read(folder)
    return store.read(destination)
