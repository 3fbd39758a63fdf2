"""A PyTorch module, through the ONNX exporter of the user's own PyTorch."""

import copy
import sys
import tempfile
from pathlib import Path
from typing import Any

from digitlab.arrays import FULL_INK, Array
from digitlab.errors import InputError, first_line
from digitlab.importing import conversion, limits
from digitlab.importing.conversion import Conversion, Shape


def is_torch_module(source: Any) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(source, torch.nn.Module)


def from_torch(module: Any) -> list[Conversion]:
    limits.check_weights(sum(weights.numel() for weights in module.parameters()))
    with conversion.library_call("this PyTorch module cannot be exported"):
        module = getattr(module, "_orig_mod", module)  # from under torch.compile
        module = copy.deepcopy(module).cpu().float().eval()  # the user's own stays as it is
        return [_export(module, shape) for shape in _input_shapes(module)]


def _input_shapes(module: Any) -> list[Shape]:
    """A module does not say what it takes, so each usual shape is tried: one for each side that works."""
    found: list[Shape] = []
    causes = []
    for side in FULL_INK:
        pixels = conversion.probes(side)
        for shape in ((1, side, side), (side**2,), (side, side), (3, side, side), (side, side, 1)):
            try:
                outputs = _forward(module, pixels, shape)
            except Exception as error:  # whatever the user's own `forward` raises
                causes.append(first_line(error))
                continue
            if len(outputs) == len(pixels) and outputs[0].size in (1, 10):
                found.append(shape)
                break
            causes.append(f"it gave outputs of shape {outputs.shape[1:]}")
    if not found:
        cause = next((each for each in causes if each.startswith("it gave")), causes[0])
        raise InputError(f"expected a module from 28×28 or 8×8 pixels to ten outputs or one; {cause}")
    return found


def _forward(module: Any, pixels: Array, shape: Shape) -> Array:
    import torch

    with torch.no_grad():
        outputs = module(torch.from_numpy(conversion.shaped(pixels, shape)))
    several = outputs.values() if isinstance(outputs, dict) else outputs
    tensors = [outputs] if torch.is_tensor(outputs) else list(several)
    return next((each for each in tensors if each.shape[-1] == 10), tensors[0]).numpy()


def _export(module: Any, shape: Shape) -> Conversion:
    import torch

    from digitlab.importing.from_onnx import from_exporter

    example = (torch.zeros(2, *shape),)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "model.onnx")
        try:  # the tracing exporter is many times quicker, and needs no further package
            free_batch = {"pixels": {0: "batch"}}
            torch.onnx.export(
                module, example, str(path), input_names=["pixels"], dynamic_axes=free_batch, dynamo=False
            )
        except Exception:
            torch.onnx.export(module, example, str(path), dynamo=True)
        return from_exporter(path, lambda pixels: _forward(module, pixels, shape))
