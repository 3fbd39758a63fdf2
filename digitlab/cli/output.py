"""How commands write: JSON lines, aligned columns and progress bars."""

import sys
from collections.abc import Iterable, Sequence
from typing import Any

import click
import orjson

json_flag = click.option("--json", "as_json", is_flag=True, help="Write JSON.")


def write_json(value: Any) -> None:
    sys.stdout.write(orjson.dumps(value).decode() + "\n")


def write_note(sentence: str) -> None:
    """On standard error, so that the results stay fit for a pipe."""
    click.echo(f"Note: {printable(sentence)}", err=True)


def write_columns(rows: Sequence[Sequence[str]], left: int) -> None:
    """The first `left` columns are text, and the rest are figures."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (cell.ljust(widths[n]) if n < left else cell.rjust(widths[n]) for n, cell in enumerate(row))
        click.echo("  ".join(cells).rstrip())


def printable(text: str) -> str:
    """A file's name must not be able to move the cursor or start a new line."""
    return "".join(c if c.isprintable() else "?" for c in text)


def counted[Item](items: Iterable[Item], quiet: bool = False) -> Iterable[Item]:
    """With a running count, when someone is watching."""
    if quiet or not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    return tqdm(items, unit=" read", delay=0.5, leave=False)
