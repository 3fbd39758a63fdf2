"""The files in web/browser: their text, their addresses, and what each module imports."""

import hashlib
import posixpath
import re
from functools import cache
from pathlib import Path

BROWSER = Path(__file__).parents[1] / "browser"
PAD_STYLES = ("base.css", "canvas.css", "answer.css", "pad.css")
IMPORT = re.compile(r'\bfrom "(\.[\w./-]+)";$', re.MULTILINE)


@cache
def browser_text(*names: str) -> str:
    return "\n".join((BROWSER / name).read_text("utf-8") for name in names)


@cache
def version() -> str:
    """Changes when any script does, so a browser may keep what it has fetched for ever."""
    scripts = [path.read_bytes() for path in sorted(BROWSER.rglob("*.js"))]
    return hashlib.sha256(b"".join(scripts)).hexdigest()[:10]


def browser_url(name: str) -> str:
    """Relative to a page, so that it also works under a proxy's sub-path."""
    return f"browser/{version()}/{name}"


def module_urls(entry: str) -> list[str]:
    """Asking for them all together saves a round trip for each level of imports."""
    return [browser_url(name) for name in module_names(entry)]


@cache
def module_names(entry: str) -> list[str]:
    """A module, then all that it imports."""
    names = [entry]
    for name in names:  # the list grows as it is read
        for relative in IMPORT.findall(browser_text(name)):
            imported = posixpath.normpath(posixpath.join(posixpath.dirname(name), relative))
            if imported not in names:
                names.append(imported)
    return names
