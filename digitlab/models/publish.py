"""The last step for any new model: check it against its framework, score it and store it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from digitlab.arrays import Array
from digitlab.data.shipped import common_test_set, shipped
from digitlab.errors import InputError
from digitlab.models import store
from digitlab.models.catalogue import new_folder
from digitlab.models.history import History
from digitlab.models.model import Estimator, Model, accuracy

CHECKED_PICTURES = 200
TOLERANCE = 2e-3


def publish(
    model: Model,
    framework_outputs: Callable[[Array], Array],
    destination: Path,
    history: History,
    snapshots: Sequence[Estimator] = (),
) -> Model:
    test = shipped(model.side, "test")
    outputs = model.outputs(test.images)
    if not np.isfinite(outputs).all():
        raise InputError("this model's outputs are not all finite numbers, so it was not saved")
    pixels = model.scale(test.images[:CHECKED_PICTURES]).reshape(CHECKED_PICTURES, -1)
    ours, theirs = outputs[:CHECKED_PICTURES], np.asarray(framework_outputs(pixels))
    if ours.shape != theirs.shape or not np.allclose(ours, theirs, TOLERANCE, TOLERANCE):
        raise InputError(
            "DigitLab's copy of this model does not answer as the original does, so it was not saved"
        )

    results = {"test": outputs.astype(np.float32)}
    if model.side == 8:
        results["common"] = model.outputs(common_test_set(8).images).astype(np.float32)
    created = datetime.now(UTC).isoformat(timespec="seconds")
    card = replace(model.card, test_accuracy=accuracy(outputs, test.labels), created=created)
    with new_folder(destination) as folder:
        store.write(folder, replace(model, card=card), history, snapshots[:-1], results)
        store.read(folder)
    return store.read(destination)
