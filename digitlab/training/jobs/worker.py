"""The process that trains for the app. Its events carry the progress, the curves and the first layer."""

from pathlib import Path

from digitlab.analysis.weights import first_layer_pictures
from digitlab.child_process import Message, Send, serve
from digitlab.importing.availability import has_tensorflow
from digitlab.models.history import History
from digitlab.training.monitor import Progress
from digitlab.training.presets import Preset
from digitlab.training.recipe import Recipe
from digitlab.training.train import train

SHOWN_UNITS = 20


def _handle(request: Message, send: Send) -> None:
    def report(progress: Progress) -> None:
        event: Message = {"done": progress.done}
        if progress.model:
            history = progress.history
            pictures = first_layer_pictures(progress.model)[:SHOWN_UNITS]
            event["history"] = History(history.unit, history.loss, history.points)
            event["pictures"] = pictures.astype(float).round(5).tolist()
        send(event)

    train(Preset(request["name"], "", Recipe(**request["recipe"])), Path(request["folder"]), report)


if __name__ == "__main__":
    # The frameworks load while the form is being filled in.
    trainers = ("keras_network", "linear") if has_tensorflow() else ("linear",)
    serve(_handle, preload=[f"digitlab.training.trainers.{name}" for name in trainers])
