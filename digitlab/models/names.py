"""A model's name, which may be any text, and its id, which is safe in a path or a link."""

import re
import unicodedata

from digitlab.errors import InputError

MAX_NAME = 60
WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


def slug(name: str) -> str:
    """A name made safe for a folder and a link, on any system."""
    plain = unicodedata.normalize("NFKD", name.replace("×", "x")).encode("ascii", "ignore").decode()
    words = "-".join(re.findall(r"[a-z0-9]+", plain.lower()))[:MAX_NAME].strip("-")
    return f"{words}-model" if WINDOWS_DEVICES.fullmatch(words) else words


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME or any(unicodedata.category(c) in ("Cc", "Cs") for c in name):
        raise InputError(f"a name needs 1 to {MAX_NAME} printable characters")
    return name


def comparable(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
