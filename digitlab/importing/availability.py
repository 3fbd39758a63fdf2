"""TensorFlow has no build for some laptops. Everything that does not need it still works there."""

from importlib.util import find_spec

from digitlab.errors import InputError


def has_tensorflow() -> bool:
    return find_spec("tensorflow") is not None


def require_tensorflow(what: str, instead: str = "") -> None:
    if not has_tensorflow():
        raise InputError(
            f"{what} needs TensorFlow, which is not installed: it has no build for Python 3.15, "
            f"Intel Macs or Windows on Arm. {instead}".strip()
        )
