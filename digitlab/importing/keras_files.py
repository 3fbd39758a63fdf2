"""Loading a .keras or .h5 file that nobody has vouched for."""

import io
import json
import math
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import h5py

from digitlab.errors import InputError
from digitlab.importing import limits, remedies
from digitlab.importing.conversion import library_call

LAYERS_WITH_CODE = {"Lambda", "TFSMLayer", "TorchModuleWrapper", "JaxLayer", "FlaxLayer"}
ZIPPED_WEIGHTS = "model.weights.h5"


def load_keras_file(path: Path) -> Any:
    """Everything is looked over first, which also spares a refusal the wait for TensorFlow."""
    is_zip = zipfile.is_zipfile(path)
    with library_call("this Keras file is damaged"):
        config, version = _inspect_zip(path) if is_zip else _inspect_h5(path)
    for part in _parts(config):
        if part.get("class_name") in LAYERS_WITH_CODE:
            raise InputError(remedies.LAYER_WITH_CODE.format(layer=part["class_name"]))
        if isinstance(part.get("vocabulary"), str):
            raise InputError("one of its layers reads another file, which a model may not do")

    from digitlab.importing.quiet_tensorflow import keras

    known = {"softmax_v2": keras.activations.softmax}  # the name under which tf.nn.softmax is saved
    try:
        with (
            tempfile.TemporaryDirectory() as scratch,
            library_call("Keras cannot load it", remedies.OWN_LAYERS),
        ):
            copy = shutil.copy(
                path, Path(scratch, "model.keras" if is_zip else "model.h5")
            )  # it goes by name
            return keras.saving.load_model(copy, known, compile=False, safe_mode=True)
    except InputError as error:
        if version.startswith(("1.", "2.")):
            raise InputError(remedies.OLD_KERAS.format(version=version[:20])) from error
        raise


def _inspect_zip(path: Path) -> tuple[Any, str]:
    with zipfile.ZipFile(path) as archive:
        _check_arrays(h5py.File(io.BytesIO(archive.read(ZIPPED_WEIGHTS))))
        version = json.loads(archive.read("metadata.json")).get("keras_version", "")
        return json.loads(archive.read("config.json")), str(version)


def _inspect_h5(path: Path) -> tuple[Any, str]:
    with h5py.File(path) as file:
        if "model_config" not in file.attrs:
            is_weights = {"layer_names", "layers", "vars"} & {*file.attrs, *file}
            raise InputError(remedies.WEIGHTS_ONLY if is_weights else "this HDF5 file holds no Keras model")
        _check_arrays(file)
        version = file.attrs.get("keras_version", "")
        return json.loads(file.attrs["model_config"]), version.decode() if isinstance(
            version, bytes
        ) else version


def _check_arrays(file: h5py.File) -> None:
    """HDF5 can point into other files, and can hold far more than its size."""
    links: dict[str, Any] = {}
    file.visititems_links(links.__setitem__)
    if not all(isinstance(link, h5py.HardLink) for link in links.values()):
        raise InputError("it links to other files, which a model may not do")
    arrays = [file[name] for name in links if isinstance(file[name], h5py.Dataset)]
    if any(array.external or array.is_virtual for array in arrays):
        raise InputError("it keeps its weights in other files, which a model may not do")
    limits.check_bytes(sum(math.prod(array.shape or ()) * array.dtype.itemsize for array in arrays))


def _parts(config: Any) -> Iterator[dict[str, Any]]:
    """Every dictionary in it, at any depth."""
    if isinstance(config, dict):
        yield config
    if isinstance(config, dict | list):
        for value in config.values() if isinstance(config, dict) else config:
            yield from _parts(value)
