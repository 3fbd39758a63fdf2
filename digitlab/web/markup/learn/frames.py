"""A run as browser/learn paints it."""

from typing import Any

import numpy as np

from digitlab.analysis.flow.forward import forward
from digitlab.arrays import Array, Grey
from digitlab.training.interactive.curve import Measurement, scaled_test_set
from digitlab.training.interactive.run import Run, Update
from digitlab.web.markup.labels import percent
from digitlab.web.markup.learn.walkthrough import DETAIL, Scene, activation_parts, scenes
from digitlab.web.markup.network import as_bytes, layout, pack

OWN_DIGIT = "Your digit"
STEPS_PER_EXAMPLE = 250  # while the pad is empty, a test digit stands in for so long
WEIGHT_STEP = 16  # weights are sent coarsely, as they are most of the bytes


class Frames:
    """For one connection. Each frame leaves out what the browser already has.

    A frame's columns are those of each of its `scenes` in turn and then, if it has `charts`, the weights.
    """

    def __init__(self, run: Run, is_new: bool) -> None:
        self.run = run
        self._columns = layout(run.network, run.design.side, DETAIL)
        self._introduction = {"layout": self._columns, "isNew": is_new}
        self._sent_measurement: Measurement | None = None

    def of_picture(self, picture: Grey | None, **extra: Any) -> bytes:
        """The network on the visitor's digit or, without one, on a test digit."""
        run = self.run
        if picture is None:
            test = scaled_test_set(run.design.side, run.scaling)
            row = run.steps // STEPS_PER_EXAMPLE % len(test)
            pixels, subject = test.images[row], f"A test {test.labels[row]}"
        else:
            pixels, subject = run.scaling(picture[None])[0], OWN_DIGIT
        maps = forward(run.network, pixels)
        scene = Scene(activation_parts(run.network, maps, self._columns), maps[-1])
        return self._packed([scene], subject, **extra)

    def of_step(self, update: Update, **extra: Any) -> bytes:
        subject = OWN_DIGIT if update.is_by_hand else f"A training {update.labels[0]}"
        return self._packed(scenes(update, self._columns), subject, **extra)

    def _packed(self, shown: list[Scene], subject: str, **extra: Any) -> bytes:
        parts = [part for scene in shown for part in scene.parts]
        if self._sent_measurement is None:
            extra |= self._introduction
        if self._sent_measurement is not self.run.measurement:
            self._sent_measurement = self.run.measurement
            extra["charts"] = _charts(self.run)
            parts.append({"values": _first_layer(self.run)})
        listed = [_listed(scene, subject) for scene in shown]
        return pack(parts, scenes=listed, step=self.run.steps, **extra)


def _listed(scene: Scene, subject: str) -> dict[str, Any]:
    digit, confidence = int(scene.outputs.argmax()), percent(float(scene.outputs.max()))
    answer = {"subject": subject, "digit": digit, "confidence": confidence}
    return {"stage": scene.stage, "html": scene.html, "columns": len(scene.parts), "answer": answer}


def _charts(run: Run) -> dict[str, Any]:
    point, confusion, gradient_sizes = run.measurement
    table = np.array([(step, *training[:2], *test[:2]) for step, training, test in run.curve.points])
    steps, training_loss, training_accuracy, test_loss, test_accuracy = table.T.round(3).tolist()
    return {
        "steps": steps,
        "accuracy": {"training": training_accuracy, "test": test_accuracy},
        "loss": {"training": training_loss, "test": test_loss},
        "marks": [{"step": mark.step, "text": mark.text} for mark in run.curve.marks],
        "testPictures": point.test.pictures,
        "confusion": (confusion / confusion.sum(axis=1, keepdims=True)).round(2).tolist(),
        "gradientSizes": gradient_sizes,
    }


def _first_layer(run: Run) -> Array:
    """Each neuron's weights laid out as the pixels are, on its own colour scale."""
    weights = run.network.layers[0].weights.T  # (units, pixels)
    return as_bytes(weights / np.abs(weights).max(axis=1, keepdims=True), 1, WEIGHT_STEP)
