"""A model's name, which may be any text, and its id, which is safe in a path or a link."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from itertools import count

from digitlab.errors import InputError
from digitlab.models.catalogue import catalogue

MAX_NAME = 60
WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


def slug(name: str) -> str:
    """A name made safe for a folder and a link, on any system."""
    plain = unicodedata.normalize("NFKD", name.replace("×", "x")).encode("ascii", "ignore").decode()
    words = "-".join(re.findall(r"[a-z0-9]+", plain.lower()))[:MAX_NAME].strip("-")
    return f"{words}-model" if WINDOWS_DEVICES.fullmatch(words) else words


def claim(name: str | None, stem: str, reserved: Mapping[str, str] | None = None) -> tuple[str, str]:
    """The id and name for a new model. `reserved` has the names, by id, of models still being made.

    Without a name it is called after `stem`: "mlp-2", or "Unscaled pixels 2" if that is more than an id.
    """
    found, reserved = catalogue(), reserved or {}
    ids = {*found.models, *found.damaged, *reserved}
    names = [*(model.name for model in found.models.values()), *reserved.values()]
    if name is None:
        stem = " ".join("".join(c if c.isprintable() else " " for c in stem).split())[: MAX_NAME - 4]
        if stem in (slug(stem), ""):
            model_id = _first_free(stem or "model", "-", [*ids, *names])
            return model_id, model_id
        name = _first_free(stem, " ", names)
    else:
        # The same word as an id would put `--model NAME` on the wrong model.
        name = checked_name(name, [*names, *ids])
    return _first_free(slug(name) or "model", "-", ids), name


def checked_name(name: str, taken: Iterable[str]) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME or any(unicodedata.category(c) in ("Cc", "Cs") for c in name):
        raise InputError(f"a name needs 1 to {MAX_NAME} printable characters")
    if _comparable(name) in map(_comparable, taken):
        raise InputError(f"the name “{name}” is taken; choose another")
    return name


def _first_free(stem: str, joiner: str, taken: Iterable[str]) -> str:
    used = set(map(_comparable, taken))
    candidates = (f"{stem}{joiner}{n}" if n > 1 else stem for n in count(1))
    return next(each for each in candidates if _comparable(each) not in used)


def _comparable(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
