"""An ONNX model as one of our networks if it is a plain stack, or else as it is."""

import math
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import onnx

from digitlab.arrays import Array
from digitlab.errors import InputError
from digitlab.importing import conversion, limits
from digitlab.importing.classes import digits_of
from digitlab.importing.conversion import ALL_DIGITS, Conversion, Forward, NotPlainError
from digitlab.importing.onnx_files import load_onnx_file, parts
from digitlab.importing.onnx_stack import network_from_onnx
from digitlab.models.model import Output
from digitlab.models.onnx import INPUT_TYPES, Onnx, Signature, runtime_errors

CLASS_ATTRIBUTES = ("classlabels_ints", "classlabels_int64s", "classlabels_strings")
ROUNDING = 0.01  # in a sum of probabilities, which may be in half precision


def from_onnx(
    model: onnx.ModelProto, classes: Sequence[Any] = (), may_give_logits: bool = True
) -> list[Conversion]:
    """`classes` are the labels of the output's columns, where the graph does not hold them."""
    classes = list(classes) or _classes(model)
    _remove_zip_map(model)
    _replace_erfc(model)
    limits.check_bytes(model.ByteSize())
    unwired = Onnx(model.SerializeToString(), Signature((), 0), _parameters(model))
    labels = dict(zip(map(str, classes), digits_of(classes), strict=True))
    conversions = []
    for side, feeding in _inputs(unwired.session).items():
        # scikit-learn's graphs, which name their classes, give margins where they give no probabilities.
        estimator, output = _wired(
            unwired.with_signature(**feeding, classes=labels), side, may_give_logits and not labels
        )
        found = Conversion(estimator, side, output, digits=tuple(labels.values()) or ALL_DIGITS)
        if not labels and estimator.signature.scores:
            with suppress(NotPlainError):
                network = network_from_onnx(model, estimator.signature, side)
                found = conversion.from_stack(network, side, estimator.logits)
                limits.check_weights(network.parameters)
        conversions.append(found)
    return conversions


def from_exporter(path: Path, original: Forward) -> Conversion:
    """The file that a framework has just written, to be checked later against the framework itself."""
    (found,) = from_onnx(load_onnx_file(path))
    return found._replace(original=lambda pixels: original(pixels).reshape(len(pixels), -1))


def _inputs(session: Any) -> dict[int, dict[str, Any]]:
    """For each side that it takes, how to give it pictures."""
    inputs = session.get_inputs()
    if len(inputs) != 1 or inputs[0].type not in INPUT_TYPES:
        found = ", ".join(f"{entry.name}: {entry.type}" for entry in inputs)[:200]
        raise InputError(f"expected a model whose one input is the pixels, found {found or 'none'}")
    declared = [length if isinstance(length, int) and length > 0 else None for length in inputs[0].shape]
    if shapes := conversion.picture_shapes(declared[1:]):
        return {side: {"picture": shape, "batch": declared[0] or 0} for side, shape in shapes.items()}
    if None not in declared and (shapes := conversion.picture_shapes(declared)):
        return {side: {"picture": shape, "batch": 1, "batch_axis": False} for side, shape in shapes.items()}
    raise conversion.wrong_input(declared[1:] or declared)


def _wired(model: Onnx, side: int, may_give_logits: bool) -> tuple[Onnx, Output]:
    """Find out, by running it, which outputs are its answer, what they are, and how many it can take."""
    pixels = conversion.probes(side)
    model = model.with_signature(**_answer_names(model, pixels[:1]))
    scorer = model.with_signature(label=None) if model.signature.scores else model  # the label adjusts them
    one_by_one = np.concatenate([scorer(picture[None]) for picture in pixels])
    if not model.signature.batch:  # some declare a free batch size, but reshape to one picture
        try:
            takes_batches = conversion.are_close(scorer(pixels), one_by_one)
        except InputError:
            takes_batches = False
        model = model if takes_batches else model.with_signature(batch=1)
    if model.signature.scores is None:
        return model, "scores"
    taught = list(model.signature.classes.values())
    output = _output_of(one_by_one[:, taught] if taught else one_by_one)
    if output is None and may_give_logits:
        return model.with_signature(gives_logits=True), "probabilities"
    return model.with_signature(gives_probabilities=output == "probabilities"), output or "scores"


def _answer_names(model: Onnx, picture: Array) -> dict[str, Any]:
    signature = model.signature
    with runtime_errors():
        outputs = model.run(picture)
    widths = {name: np.size(each) // (signature.batch or 1) for name, each in outputs.items()}
    is_float = {name: np.asarray(each).dtype.kind == "f" for name, each in outputs.items()}

    def first(floats: bool, width: int) -> str | None:
        return next((name for name in outputs if (is_float[name], widths[name]) == (floats, width)), None)

    scores, label = first(True, len(signature.classes) or 10), first(False, 1)
    if label and (signature.classes or not scores):
        classes = signature.classes or {str(digit): digit for digit in ALL_DIGITS}
        return {"scores": scores, "label": label, "classes": classes}
    if scores := scores or first(True, 1):
        return {"scores": scores}
    raise conversion.wrong_outputs(" and ".join(map(str, widths.values())))


def _output_of(outputs: Array) -> Output | None:
    """None for numbers without bounds: logits, log-probabilities or margins."""
    if outputs.shape[1] == 1:
        return "value"
    if outputs.min() < 0 or outputs.max() > 1 + ROUNDING:
        return None
    return "probabilities" if np.allclose(outputs.sum(axis=1), 1, atol=ROUNDING) else "scores"


def _classes(model: onnx.ModelProto) -> list[Any]:
    """As skl2onnx records them: in its last node that names any, or as a constant."""
    named = [each for node in model.graph.node for each in node.attribute if each.name in CLASS_ATTRIBUTES]
    constants = [each for each in model.graph.initializer if each.name == "classes"]
    if constants:
        return onnx.numpy_helper.to_array(constants[0]).ravel().tolist()
    labels = onnx.helper.get_attribute_value(named[-1]) if named else []
    return [label.decode(errors="replace") if isinstance(label, bytes) else label for label in labels]


def _remove_zip_map(model: onnx.ModelProto) -> None:
    """skl2onnx ends by turning its array of scores into dictionaries. We want the array."""
    for node in [node for node in model.graph.node if node.op_type == "ZipMap"]:
        for output in model.graph.output:
            if output.name in node.output:
                output.CopyFrom(onnx.helper.make_empty_tensor_value_info(node.input[0]))
        model.graph.node.remove(node)


def _replace_erfc(model: onnx.ModelProto) -> None:
    """Keras exports GELU with an Erfc, which ONNX does not have. It is 1 - erf(x)."""
    nodes = model.graph.node
    for place in reversed([place for place, node in enumerate(nodes) if node.op_type == "Erfc"]):
        node = nodes.pop(place)
        erf, one = f"{node.output[0]}/erf", f"{node.output[0]}/one"
        model.graph.initializer.append(onnx.numpy_helper.from_array(np.ones((), np.float32), one))
        nodes.insert(place, onnx.helper.make_node("Erf", node.input, [erf]))
        nodes.insert(place + 1, onnx.helper.make_node("Sub", [one, erf], node.output))


def _parameters(model: onnx.ModelProto) -> int:
    count = 0
    for part in parts(model):
        if isinstance(part, onnx.TensorProto) and part.data_type != onnx.TensorProto.INT64:  # not a shape
            count += math.prod(part.dims)
        elif isinstance(part, onnx.AttributeProto):  # where trees and SVMs keep theirs
            count += len(part.floats)
    return count
