"""What `import digitlab` offers."""

import os
import warnings
from collections.abc import Iterable, Sequence
from itertools import islice
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import numpy as np

from digitlab.analysis import adversarial
from digitlab.arrays import FULL_INK, Array
from digitlab.data.grids import SIDES, side_of
from digitlab.data.readers.files import COLLECTION, load_dataset, read_source
from digitlab.data.readers.pixels import native_grids
from digitlab.data.readers.source import Note
from digitlab.data.shipped import shipped
from digitlab.data.splits import SHIPPED_NAMES, hold_out
from digitlab.errors import InputError
from digitlab.ink.sample import Sample
from digitlab.ink.strokes import check_strokes
from digitlab.models import catalogue
from digitlab.models.claims import Claim
from digitlab.models.model import Model
from digitlab.reading.readings import Reading, choose_models, read_samples


def read(source: Any, models: str | Model | Iterable[str | Model] = ()) -> Reading:
    """Read strokes, a drawing, a picture (Pillow's, or its bytes), a path or an array.

    If anything had to be decided about the input, such as which value is paper, `notes` says what.
    """
    notes: list[str] = []
    sample = _sample(source, notes.append)
    ids = map(_id_of, [models] if isinstance(models, str | Model) else models)
    reading = read_samples([sample], choose_models(ids))[0]
    return reading | {"notes": notes} if notes else reading


def load_model(model_id: str | Model) -> Model:
    """One model, by the id that `digitlab models` lists."""
    return catalogue.load_model(_id_of(model_id))


def load_data(
    source: str | os.PathLike[str], side: int = 28, seed: int = 0
) -> tuple[tuple[Array, Array], tuple[Array, Array]]:
    """(x_train, y_train), (x_test, y_test) of "mnist" or "8x8", in the data set's own units.

    Any other source is read as `digitlab train --data` reads it, at this side, with a fifth held out.
    """
    sides = {name: each for each, name in SHIPPED_NAMES.items()}
    if shipped_side := sides.get(str(source).lower().replace("×", "x")):
        if side not in (28, shipped_side):  # the first is the default, so it asks for nothing
            raise InputError(
                f'side: "{source}" is {shipped_side}×{shipped_side}; only your own data has a choice'
            )
        train, test = shipped(shipped_side, "train"), shipped(shipped_side, "test")
    elif side not in FULL_INK:
        raise InputError(f"side: expected 28 or 8, got {side!r}")
    elif not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"seed: expected a whole number from 0, got {seed!r}")
    elif not str(source).startswith(COLLECTION) and not Path(str(source)).expanduser().exists():
        raise InputError(f'expected "mnist", "8x8", collection:NAME or a file, got {str(source)!r}')
    else:
        notes: list[str] = []
        train, test = hold_out(load_dataset(str(source), side, note=notes.append), seed)
        for note in notes[1:]:  # the first only counts the digits
            warnings.warn(note, stacklevel=2)
    # Copies, since the lab keeps using its own.
    return (train.images.copy(), train.labels.copy()), (test.images.copy(), test.labels.copy())


def import_model(
    source: Any,
    name: str | None = None,
    *,
    activation: str | None = None,
    scaling: str | None = None,
    divisor: float | None = None,
    offset: float | None = None,
    group: str | None = None,
) -> Model:
    """Add a PyTorch, Keras, ONNX or scikit-learn model, a dict of arrays, or a model file.

    `scaling` names how the model's pixels were scaled, or they were (pixels - offset) / divisor.
    `activation` is for bare arrays. Those left out are worked out from how well it reads training digits.
    """
    from digitlab.importing.batch import import_one_file
    from digitlab.importing.importer import Destination, import_object
    from digitlab.importing.options import Options

    options = Options(activation, scaling, divisor, offset)
    group = catalogue.group_named(group) if group else ""
    if isinstance(source, str | os.PathLike):
        return import_one_file(Path(source), name, group, options)
    with Claim(name, type(source).__name__) as claim:
        return import_object(source, Destination(claim.folder, claim.name, group), options)


def adversarial_example(picture: Any, model_id: str | Model, target: int, epsilon: float) -> Array:
    """The picture, changed a little in the way that most leads the model to read it as `target`.

    Both pictures are in the data set's units. No pixel changes by more than `epsilon`, a share of full ink.
    """
    model = load_model(model_id)
    if not adversarial.has_gradients(model):
        raise InputError(f"“{model.name}” has no gradients to follow; choose a network or a linear model")
    if not isinstance(target, Integral) or target not in range(10):
        raise InputError(f"target: expected a digit from 0 to 9, got {target!r}")
    if not isinstance(epsilon, Real) or not 0 <= epsilon <= 1:
        raise InputError(f"epsilon: expected a share of full ink, from 0 to 1, got {epsilon!r}")
    pixels = _native_picture(picture, model.side)
    images = pixels.reshape(1, model.side, model.side)
    return adversarial.towards(model, images, np.array([target]), epsilon).reshape(pixels.shape)


def _id_of(model: str | Model) -> str:
    return model.id if isinstance(model, Model) else model


def _native_picture(picture: Any, side: int) -> Array:
    expected = f"picture: expected one picture of {side}×{side} numbers"
    try:
        pixels = np.asarray(picture, np.float32)
    except TypeError, ValueError:
        raise InputError(f"{expected}, got {type(picture).__name__}") from None
    if side_of(pixels.shape) != side:
        raise InputError(f"{expected}, got shape {pixels.shape}")
    lowest, highest, full_ink = pixels.min(), pixels.max(), FULL_INK[side]
    if not 0 <= lowest <= highest <= full_ink:
        raise InputError(f"picture: expected values of 0-{full_ink}, found {lowest:g} to {highest:g}")
    if 0 < highest <= 1:
        raise InputError(f"picture: its values are 0-1, and full ink is {full_ink}; multiply them by that")
    return pixels


def _sample(source: Any, note: Note) -> Sample:
    if isinstance(source, dict):
        strokes = source.get("strokes")
        return Sample(check_strokes(strokes.tolist() if isinstance(strokes, np.ndarray) else strokes))
    if isinstance(source, list | tuple):
        if _is_list_of_pixels(source):
            raise InputError("a list is read as strokes; give pixels as a NumPy array")
        return Sample(check_strokes(source))
    if isinstance(source, str | os.PathLike):
        return _only_sample(os.fspath(source), note)
    if isinstance(source, np.ndarray) and _is_data_set_row(source):
        return Sample(grid=next(native_grids([source[None]], note)))

    from PIL.Image import Image

    from digitlab.ink.decoding import Picture
    from digitlab.ink.pictures import read_picture
    from digitlab.ink.rgb import picture_from_array

    if isinstance(source, np.ndarray):
        if source.ndim in (2, 3) and source.shape[-1] == 2:  # one stroke, or several of one length
            return Sample(check_strokes(list(source) if source.ndim == 3 else [source]))
        if source.ndim == 2 and source.shape[1] == 784 and len(source) < 28:
            raise InputError("this looks like several rows of pixels; read them one at a time")
        source = picture_from_array(source)
    if not isinstance(source, bytes | Image):
        raise InputError(f"expected strokes, a picture, a path or an array, got {type(source).__name__}")
    for sentence in Picture(source).notes:
        note(sentence)
    return Sample(read_picture(source).strokes, traced=True)


def _is_list_of_pixels(values: Sequence[Any]) -> bool:
    """Flat or in rows, as `tolist` gives them."""
    row = values[0] if len(values) in FULL_INK else values
    widths = (*FULL_INK, *SIDES)
    return isinstance(row, list | tuple) and len(row) in widths and isinstance(row[0], Real)


def _is_data_set_row(array: Array) -> bool:
    """The right shape, and light ink on a dark ground. Dark on light is read as a picture."""
    if array.dtype.kind not in "biuf":
        raise InputError(f"expected an array of numbers, got {array.dtype}")
    side = side_of(array.shape)
    if side is None:
        return False
    edges = array.reshape(side, side)[:, [0, -1]]
    return array.ndim == 1 or not np.median(edges) > float(array.max()) / 2


def _only_sample(path: str, note: Note) -> Sample:
    items = list(islice(read_source(path, note=note), 2))
    if not items:
        raise InputError(f"{path} holds nothing to read")
    if isinstance(items[0], InputError):
        raise items[0]
    if len(items) > 1:
        name = Path(path).name or path
        raise InputError(f"{name} holds more than one digit or drawing; use `digitlab predict` for it")
    return items[0]
