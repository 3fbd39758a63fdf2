"""From a model that was made elsewhere to a stored one: convert it, find its scaling, check it, save it."""

import copy
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from digitlab.data.shipped import shipped
from digitlab.errors import InputError
from digitlab.importing import exports, formats, remedies, scalings, search
from digitlab.importing.availability import require_tensorflow
from digitlab.importing.conversion import Conversion, Forward
from digitlab.importing.from_arrays import from_arrays, read_npz
from digitlab.importing.from_keras import from_keras, is_keras_model
from digitlab.importing.from_torch import from_torch, is_torch_module
from digitlab.importing.options import SCALINGS, Options
from digitlab.importing.search import Choice
from digitlab.models.history import History
from digitlab.models.model import Card, Model, scores_from
from digitlab.models.publish import publish
from digitlab.models.scaling import Scaling

CHECKED_PICTURES = 1000
MOST_ACCURACY_GAP = 0.002
MOST_DISAGREEMENT = 0.01  # rounding may settle a tie the other way


class Destination(NamedTuple):
    folder: Path
    name: str
    group: str = ""


def import_file(path: Path, destination: Destination, options: Options, opened: Callable[[], None]) -> Model:
    """This loads the file, so only the sandbox calls it. `opened` is called once the model has answered."""
    match formats.identify(path):
        case "export":
            if options != Options():
                raise InputError("a .digitlab file records its own scaling and activation, so set neither")
            with exports.opened_export(path) as model:
                opened()
                return exports.publish_export(model, *destination)
        case "npz":
            source = read_npz(path)
        case "keras":
            require_tensorflow("A Keras file", remedies.KERAS_AS_ONNX)
            from digitlab.importing.keras_files import load_keras_file

            source = load_keras_file(path)
        case "onnx":
            from digitlab.importing.onnx_files import load_onnx_file

            source = load_onnx_file(path)
    return import_object(source, destination, options, opened)


def import_object(
    source: Any, destination: Destination, options: Options, opened: Callable[[], None] = lambda: None
) -> Model:
    if isinstance(source, Mapping) and "scaling" in source:  # as the Weights page's downloads have
        source = dict(source)
        formula = str(source.pop("scaling"))
        options = options if options.sets_scaling else replace(options, **scalings.stated(formula))
        if "activation" in source:
            stated = str(source.pop("activation"))
            options = replace(options, activation=options.activation or stated)
    framework, conversions = _convert(source, options)
    opened()
    choice = _choose(conversions, options)
    found = choice.conversion
    how = "as was stated" if options.sets_scaling else "which suits it best of the usual scalings"
    about = f"Imported. Its pixels are {choice.description}, {how}. {found.guess}".strip()
    card = Card(
        destination.name, found.side, choice.scaling, found.output, framework, about, group=destination.group
    )
    model = Model(destination.folder.name, card, found.estimator)
    if found.original:
        _check_against(found.original, model)
    square = (-1, found.side, found.side)
    return publish(model, lambda rows: found.estimator(rows.reshape(square)), destination.folder, History())


def _convert(source: Any, options: Options) -> tuple[str, list[Conversion]]:
    """The framework's name, and the conversions. Each converter's libraries load only if it is needed."""
    if isinstance(source, Mapping):
        if any(hasattr(value, "requires_grad") and "." in str(key) for key, value in source.items()):
            raise InputError("a state dict holds weights but no layers; import the PyTorch module itself")
        return "numpy", from_arrays(source, options.activation)
    if options.activation:
        raise InputError("activation: only bare arrays need one; this model records its own")
    if is_torch_module(source):
        return "pytorch", from_torch(source)
    if is_keras_model(source):
        return "keras", from_keras(source)
    if hasattr(source, "ir_version"):
        from digitlab.importing.from_onnx import from_onnx

        return "onnx", from_onnx(copy.deepcopy(source))
    if hasattr(source, "fit") and hasattr(source, "get_params"):
        from digitlab.importing.sklearn_models import from_sklearn

        return "scikit-learn", from_sklearn(source)
    raise InputError(
        "expected a PyTorch module, a Keras or ONNX model, a scikit-learn estimator, a dict of arrays "
        f"or a path, got {type(source).__name__}"
    )


def _choose(conversions: list[Conversion], options: Options) -> Choice:
    """A fully convolutional model takes either size of picture, so each size has its own search."""
    results = []
    for side in dict.fromkeys(each.side for each in conversions):
        choices = [choice for each in conversions if each.side == side for choice in _choices(each, options)]
        results.append(search.best_choice(choices))
    choice, skill = max(results, key=lambda result: result[1])
    search.check_tells_digits_apart(choice)
    if skill < search.WORKING and not options.sets_scaling:
        raise InputError(
            "it reads training digits poorly under every usual scaling of the pixels, so it was not saved. "
            "If it has another, or is meant to be this weak, import it again with its scaling set."
        )
    return choice


def _choices(found: Conversion, options: Options) -> list[Choice]:
    if options.scaling:
        return [Choice(found, scalings.usual_scaling(options.scaling, found.side), SCALINGS[options.scaling])]
    if options.divisor:
        less = f"lowered by {options.offset:g} and " if options.offset else ""
        scaling = Scaling(float(options.divisor), float(options.offset or 0))
        return [Choice(found, scaling, f"{less}divided by {options.divisor:g}")]
    return search.usual_choices(found)


def _check_against(original: Forward, model: Model) -> None:
    test = shipped(model.side, "test")[:CHECKED_PICTURES]
    ours = model.predict(test.images)
    theirs = scores_from(original(model.scale(test.images))).argmax(axis=1)
    gap = abs((ours == test.labels).mean() - (theirs == test.labels).mean())
    if gap > MOST_ACCURACY_GAP or (ours != theirs).mean() > MOST_DISAGREEMENT:
        raise InputError(
            "DigitLab's copy of this model does not answer as the original does, so it was not saved"
        )
