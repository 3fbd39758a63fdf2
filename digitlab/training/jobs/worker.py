"""The training process: orders come in on stdin and news goes out on stdout, a JSON line each."""

import contextlib
import importlib
import os
import queue
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

import orjson
import psutil

from digitlab.analysis.weights import first_layer_pictures
from digitlab.errors import InputError
from digitlab.importing.importer import import_any
from digitlab.models.history import History
from digitlab.places import user_models
from digitlab.training.monitor import Progress
from digitlab.training.presets import Preset
from digitlab.training.recipe import Recipe
from digitlab.training.train import train

SHOWN_UNITS = 20


def main() -> None:
    # The pipes are moved out of the libraries' way: they print, and on Windows loading one
    # can hang while a thread is reading standard input.
    inbox, pipe = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    def tell(**news: Any) -> None:
        pipe.write(orjson.dumps(news, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE))
        pipe.flush()

    with contextlib.suppress(psutil.Error):  # drawing comes first
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))
    orders: queue.Queue[bytes] = queue.Queue()
    threading.Thread(target=_listen, args=(inbox, orders), daemon=True).start()
    for framework in ("keras_network", "linear"):
        if orders.empty():  # get ready while the form is being filled in
            importlib.import_module(f"digitlab.training.trainers.{framework}")
    while True:
        try:
            _carry_out(orjson.loads(orders.get()), tell)
            tell(state="finished", done=1)
        except InputError as error:
            tell(state="failed", message=str(error))
        except MemoryError:
            tell(state="failed", message="The machine ran out of memory.")


def _listen(inbox: BinaryIO, orders: queue.Queue[bytes]) -> None:
    for line in inbox:
        orders.put(line)
    os._exit(0)  # the pipe closes when the app ends, however it ends


def _carry_out(order: dict[str, Any], tell: Callable[..., None]) -> None:
    destination = user_models() / order["id"]
    if "file" in order:
        import_any(Path(order["file"]), destination, order["name"], order["activation"], order["divisor"])
        return

    def report(progress: Progress) -> None:
        if progress.model is None:
            tell(done=progress.done)
            return
        history = progress.history
        pictures = first_layer_pictures(progress.model)[:SHOWN_UNITS].astype(float).round(5).tolist()
        tell(
            done=progress.done, history=History(history.unit, history.loss, history.points), pictures=pictures
        )

    train(Preset(order["name"], "", Recipe(**order["recipe"])), destination, report)


if __name__ == "__main__":
    main()
