"""Loading an ONNX file that nobody has vouched for, with the weights that lie beside it."""

from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

import onnx
from google.protobuf.message import Message
from onnx.external_data_helper import load_external_data_for_tensor, uses_external_data

from digitlab.errors import InputError
from digitlab.importing import limits
from digitlab.importing.conversion import library_call


def parse(content: bytes) -> onnx.ModelProto:
    with library_call("this ONNX file is damaged"):
        model = onnx.load_model_from_string(content)
    if not model.graph.node:
        raise InputError("this is not an ONNX model: it holds no graph")
    return model


def load_onnx_file(path: Path) -> onnx.ModelProto:
    model = parse(path.read_bytes())
    size = path.stat().st_size
    for tensor in external_tensors(model):
        for entry in tensor.external_data:
            if entry.key == "location":
                data = _data_file(path, entry.value)
                limits.check_bytes(data.stat().st_size)
                entry.value = data.name
        with library_call("the file with its weights cannot be read"):
            load_external_data_for_tensor(tensor, str(path.parent))
        tensor.ClearField("external_data")
        tensor.ClearField("data_location")
        size += len(tensor.raw_data)
        limits.check_bytes(size)
    return model


def external_tensors(model: onnx.ModelProto) -> list[onnx.TensorProto]:
    return [part for part in parts(model) if isinstance(part, onnx.TensorProto) and uses_external_data(part)]


def parts(message: Message) -> Iterator[Message]:
    """Every node, attribute and tensor, including those of subgraphs and functions."""
    yield message
    if isinstance(message, onnx.TensorProto):
        return
    for field, value in message.ListFields():
        if field.message_type:
            for part in [value] if isinstance(value, Message) else value:
                yield from parts(part)


def _data_file(path: Path, location: str) -> Path:
    """Its own, and no other file that it may name. People rename the .onnx, or both files."""
    names = [f"{path.name}.data", f"{path.name}_data", f"{path.stem}.data"]
    is_plain_name = PureWindowsPath(location).name == location and location.endswith(".onnx.data")
    if is_plain_name and not path.with_name(location.removesuffix(".data")).exists():  # or it is another's
        names.append(location)
    for name in names:
        data = path.with_name(name)
        if data.is_file() and not data.is_symlink():
            return data
    raise InputError(f"its weights are in a second file, which must come with it as {names[0]}")
