"""Any imported model that is not one of our own kinds: an ONNX graph, run by onnxruntime."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from types import ModuleType
from typing import Annotated, Any, Self

import msgspec
import numpy as np

from digitlab.arrays import Array
from digitlab.errors import InputError, first_line
from digitlab.models.estimator import Arrays, Estimator, Family
from digitlab.models.network import softmax

IMPORTED = Family("imported", "Other imported models")
COLOUR_CHANNELS = 3
ABSENT = -1e4  # the score of a digit that a model never saw
JUST_AHEAD = 1e-3
MOST_SECONDS_A_RUN = 20
LONGEST_CAUSE = 200
FATAL_ONLY = 4  # onnxruntime's log level; its errors reach us as exceptions
INPUT_TYPES = {
    "tensor(float)": "float32", "tensor(double)": "float64", "tensor(float16)": "float16",
    "tensor(uint8)": "uint8", "tensor(int32)": "int32", "tensor(int64)": "int64",
}  # fmt: skip

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or onnxruntime reports to Microsoft, whichever library loads it


class Signature(msgspec.Struct, frozen=True):
    """How pictures go into a graph, and how its answers come out."""

    picture: tuple[int, ...]  # the shape of one, such as (784,), (1, 28, 28) or (8, 8, 3)
    batch: Annotated[int, msgspec.Meta(ge=0)]  # the fixed number of pictures in a run, or 0 for any
    batch_axis: bool = True
    scores: str | None = None  # the name of the output with a column for each class
    label: str | None = None  # and of the one with the class that it chose
    classes: dict[str, Annotated[int, msgspec.Meta(ge=0, le=9)]] = {}  # each column's label, and its digit
    gives_logits: bool = False
    gives_probabilities: bool = False


@dataclass(frozen=True, eq=False)
class Onnx(Estimator):
    graph: bytes
    signature: Signature
    learned_numbers: int

    kind = "onnx"
    family = IMPORTED

    @cached_property
    def session(self) -> Any:
        return open_session(self.graph)

    def __call__(self, pixels: Array) -> Array:
        scores = self.logits(pixels)
        return softmax(scores) if self.signature.gives_logits else scores

    def logits(self, pixels: Array) -> Array:
        step = self.signature.batch or len(pixels)
        with runtime_errors():
            runs = [self._scores(pixels[start : start + step]) for start in range(0, len(pixels), step)]
        return np.nan_to_num(np.concatenate(runs))  # some graphs divide by the ink of a blank picture

    def with_signature(self, **changes: Any) -> Self:
        changed = replace(self, signature=msgspec.structs.replace(self.signature, **changes))
        vars(changed)["session"] = self.session  # the graph is the same, and may be slow to load
        return changed

    def run(self, pixels: Array) -> dict[str, Array]:
        """All of the graph's outputs, by name, for at most one batch."""
        names = [output.name for output in self.session.get_outputs()]
        with self._deadline() as options:
            return dict(zip(names, self.session.run(names, self._feed(pixels), options), strict=True))

    @cached_property
    def _may_loop(self) -> bool:
        return b"Loop" in self.graph  # the one operator that can run for ever; a false alarm costs little

    @contextmanager
    def _deadline(self) -> Iterator[Any]:
        """A loop that ended on every digit when the model was imported may not end on some drawing."""
        if not self._may_loop:
            yield None
            return
        options = _runtime().RunOptions()
        timer = threading.Timer(MOST_SECONDS_A_RUN, setattr, (options, "terminate", True))
        timer.start()
        try:
            yield options
        finally:
            timer.cancel()

    def _scores(self, pixels: Array) -> Array:
        signature, n, outputs = self.signature, len(pixels), self.run(pixels)
        fed = signature.batch or n
        if signature.scores is None:
            scores = np.zeros((n, 10), np.float32)
        else:
            scores = outputs[signature.scores].reshape(fed, -1)[:n].astype(np.float32)
            if signature.classes:
                by_digit = np.full((n, 10), 0 if signature.gives_probabilities else ABSENT, np.float32)
                by_digit[:, list(signature.classes.values())] = scores
                scores = by_digit
        if signature.label:
            chosen = [signature.classes[str(label)] for label in outputs[signature.label].reshape(fed)[:n]]
            self._put_first(scores, np.array(chosen))
        return scores

    def _put_first(self, scores: Array, chosen: Array) -> None:
        """An SVC's choice is not always its highest score, and it is the choice that was marked at home."""
        rows = np.flatnonzero(scores.argmax(axis=1) != chosen) if self.signature.scores else slice(None)
        highest = scores[rows].max(axis=1)
        lead = JUST_AHEAD * np.maximum(np.abs(highest), 1) if self.signature.scores else 1
        scores[np.arange(len(scores))[rows], chosen[rows]] = highest + lead
        if self.signature.gives_probabilities:
            scores[rows] /= scores[rows].sum(axis=1, keepdims=True)

    def _feed(self, pixels: Array) -> dict[str, Array]:
        signature, (entry,) = self.signature, self.session.get_inputs()
        grey = [1 if length == COLOUR_CHANNELS else length for length in signature.picture]
        x = np.zeros((signature.batch or len(pixels), *signature.picture), INPUT_TYPES[entry.type])
        if x.dtype.kind != "f":
            pixels = np.rint(pixels).clip(np.iinfo(x.dtype).min, None)
        x[: len(pixels)] = pixels.reshape(-1, *grey)
        return {entry.name: x if signature.batch_axis else x[0]}

    @property
    def parameters(self) -> int:
        return self.learned_numbers

    @property
    def batch_size(self) -> int:
        return max(self.signature.batch, 64)

    def arrays(self) -> dict[str, Array]:
        return {"graph": np.frombuffer(self.graph, np.uint8)}

    def settings(self) -> dict[str, Any]:
        return {"signature": msgspec.to_builtins(self.signature), "parameters": self.learned_numbers}

    @classmethod
    def restore(cls, settings: dict[str, Any], arrays: Arrays, side: int) -> Self:
        signature = msgspec.convert(settings["signature"], Signature)
        return cls(arrays["graph"].tobytes(), signature, msgspec.convert(settings["parameters"], int))


def open_session(graph: bytes, simplified_path: str | None = None) -> Any:
    """With a path, also writes the graph there with its constants folded and its no-ops removed."""
    runtime = _runtime()
    options = runtime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = False  # or each model would keep the memory of its largest batch
    options.log_severity_level = FATAL_ONLY
    options.add_session_config_entry("session.load_model_format", "ONNX")
    # A graph may name files that hold its weights. Nothing can be found under the null device.
    options.add_session_config_entry("session.model_external_initializers_file_folder_path", os.devnull)
    if simplified_path:
        options.graph_optimization_level = runtime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = simplified_path
    with runtime_errors():
        return runtime.InferenceSession(graph, options, ["CPUExecutionProvider"], enable_fallback=False)


@contextmanager
def runtime_errors() -> Iterator[None]:
    try:
        yield
    except InputError, MemoryError:
        raise
    except Exception as error:  # onnxruntime's errors share no narrower class
        cause = first_line(error, 2000).rpartition(" : ")[2][-LONGEST_CAUSE:]  # the end says most
        raise InputError(f"its ONNX graph cannot be run: {cause}") from error


def _runtime() -> ModuleType:
    try:
        import onnxruntime
    except ModuleNotFoundError:
        raise InputError(
            "it needs onnxruntime, which is not installed: it has no build for Python 3.15 or Intel Macs"
        ) from None

    onnxruntime.disable_telemetry_events()  # for Windows, and for one that was loaded before we were
    onnxruntime.set_default_logger_severity(FATAL_ONLY)
    return onnxruntime
