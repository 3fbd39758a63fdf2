"""Tables with a picture in each row, as Kaggle, pandas and spreadsheets save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import numpy as np

from digitlab.arrays import Array
from digitlab.data.grids import SIDES, units_factor
from digitlab.data.readers.idx import open_unzipped
from digitlab.errors import InputError, TooLargeError
from digitlab.ink.sample import Sample

MAX_LINE = 100_000
MAX_ROWS = 1_000_000
MOST_TITLE_ROWS = 30
ROWS_AT_ONCE = 2000
LABEL_NAMES = {"label", "labels", "class", "target", "digit", "y"}
INDEX_NAMES = {
    "",
    "id",
    "imageid",
    "image_id",
    "image id",
    "index",
    "row",
    "unnamed: 0",
    "#",
    "file",
    "filename",
    "name",
}
NUMBER = re.compile(r"[0-9]{1,9}")

Line = tuple[int, str]  # its number in the file, and its text


@dataclass
class Table:
    separator: str
    header: list[str] | None
    width: int
    picks: list[int] | None = None  # the columns to read, where the header says which matter
    cells: int = 0  # in a whole row, if only some are picked
    blocks: list[Array] = field(default_factory=list)  # the numbers, a few thousand rows at a time
    order: list[int | InputError] = field(default_factory=list)  # each row's line number, or its fault


def read_table(path: Path) -> Iterator[Sample | InputError]:
    """Layout and units are settled for the whole file before any row is given out."""
    table = _parse(path)
    if not table.blocks:
        raise next(
            (item for item in table.order if isinstance(item, InputError)),
            InputError("the table has no rows"),
        )
    pixels, label = _columns(table)
    side = SIDES[pixels.stop - pixels.start]
    lowest = min(block[:, pixels].min() for block in table.blocks)
    factor = units_factor(side, lowest, max(block[:, pixels].max() for block in table.blocks))
    rows = (row for block in table.blocks for row in block)
    for line in table.order:
        if isinstance(line, InputError):
            yield InputError(f"{path.name}: {line}")
            continue
        row = next(rows)
        grid = row[pixels].reshape(side, side)
        if label is not None and not (0 <= row[label] <= 9 and row[label] % 1 == 0):
            yield InputError(f"{path.name}: line {line}: the label {row[label]:g} is not a digit")
            continue
        answer = None if label is None else str(int(row[label]))
        yield Sample(
            grid=grid if factor == 1 else grid * np.float32(factor),
            label=answer,
            source=f"{path.name}:{line}",
        )


def _parse(path: Path) -> Table:
    with open_unzipped(path) as file:
        # Only the digits matter, and they are the same in every code page.
        lines = _lines(io.TextIOWrapper(file, "utf-8-sig", errors="replace"))  # type: ignore[type-var]
        table, waiting = _find_start(lines)
        while chunk := waiting + list(islice(lines, ROWS_AT_ONCE)):
            waiting = []
            _add_rows(table, chunk)
            if len(table.order) > MAX_ROWS:
                raise TooLargeError(f"a table may have at most {MAX_ROWS:,} rows")
    return table


def _lines(text: io.TextIOBase) -> Iterator[Line]:
    for number, line in enumerate(iter(lambda: text.readline(MAX_LINE), ""), 1):
        if len(line) >= MAX_LINE:
            raise TooLargeError(f"line {number} is longer than the limit of {MAX_LINE:,} characters")
        if "\0" in line:
            raise InputError("not UTF-8 text; save the table as “CSV UTF-8”")
        if line.strip(',;|" \t\n') and not line.startswith("# "):
            yield number, line.rstrip(",;| \t\n")


def _find_start(lines: Iterator[Line]) -> tuple[Table, list[Line]]:
    """Pass over titles, to the first line that is wide enough to be a header or a picture."""
    widest = 0
    for number, line in islice(lines, MOST_TITLE_ROWS):
        separator = next((mark for mark in ";\t|," if line.count(mark) >= 63), " ")
        cells = [cell.strip().lower() for cell in _cells(line, separator)]
        if len(cells) >= min(SIDES) and _is_header(cells) and (picks := _picks_by_name(cells)):
            return Table(separator, [cells[n] for n in picks], len(picks), picks, len(cells)), []
        if any(0 <= len(cells) - count <= 2 for count in SIDES):
            if _is_header(cells):
                return Table(separator, cells, len(cells)), []
            return Table(separator, None, len(cells)), [(number, line)]
        widest = max(widest, len(re.split(r"[,;\t|]", line)), len(cells))
    raise InputError(
        f"expected 784 or 64 pixel columns, and at most a label and an index beside them; found {widest}"
    )


def _is_header(cells: list[str]) -> bool:
    """Names, or the column numbers that pandas writes in their place."""
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 9]
    counting = len(numbers) >= 64 and set(np.diff(numbers[1:-1]).tolist()) == {1}
    words = sum(not re.fullmatch(r"[-+\d.,e]*", cell) for cell in cells)
    return counting or words > len(cells) / 2


def _picks_by_name(names: list[str]) -> list[int] | None:
    """The label's column, then the pixels' in the order that their names give: pixel0, 1x1, px_0_0 …"""
    pattern, count = Counter(NUMBER.sub("#", name) for name in names).most_common(1)[0]
    if "#" not in pattern or count not in SIDES:
        return None
    pixels = [n for n, name in enumerate(names) if NUMBER.sub("#", name) == pattern]
    others = [
        n for n, name in enumerate(names) if NUMBER.sub("#", name) != pattern and name not in INDEX_NAMES
    ]
    labels = [n for n in others if names[n] in LABEL_NAMES] or others
    if len(labels) > 1:
        raise InputError("cannot tell which column is the label; head that one, and no other, “label”")
    return labels + sorted(pixels, key=lambda n: [int(part) for part in NUMBER.findall(names[n])])


def _cells(line: str, separator: str) -> list[str]:
    return line.split() if separator == " " else next(csv.reader([line], delimiter=separator))


def _add_rows(table: Table, lines: list[Line]) -> None:
    try:
        block = _numbers([text for _, text in lines], table)
        fault = (
            f"expected {table.width} columns, found {block.shape[1]}" if block.shape[1] != table.width else ""
        )
    except ValueError:
        fault = "a cell is missing, is one too many, or is not a number"
    if not fault:
        whole = block.astype(np.uint8) if 0 <= block.min() <= block.max() <= 255 else block
        table.blocks.append(whole if np.array_equal(whole, block) else block)
        table.order += [number for number, _ in lines]
    elif len(lines) == 1:
        table.order.append(InputError(f"line {lines[0][0]}: {fault}"))
    else:  # halve until the bad lines are alone
        _add_rows(table, lines[: len(lines) // 2])
        _add_rows(table, lines[len(lines) // 2 :])


def _numbers(texts: list[str], table: Table) -> Array:
    separator = table.separator
    longer = (text for text in texts if text.count(separator) >= table.cells)
    if table.picks and any(len(_cells(text, separator)) > table.cells for text in longer):
        raise ValueError  # the picked columns would hold their neighbours' values
    if separator != ",":
        texts = [text.replace(",", ".") for text in texts]
    elif any('"' in text for text in texts):  # decimal commas can only be inside quotes
        texts = [",".join(cell.replace(",", ".") for cell in cells) for cells in csv.reader(texts)]
    delimiter = None if separator == " " else separator
    block = np.loadtxt(texts, np.float32, None, delimiter, usecols=table.picks, quotechar='"', ndmin=2)
    if len(block) != len(texts) or not np.isfinite(block).all():
        raise ValueError
    return block


def _columns(table: Table) -> tuple[slice, int | None]:
    """Which columns are the pixels, and which is the label."""
    count = max(count for count in SIDES if count <= table.width)
    spare, last = table.width - count, table.width - 1
    if not spare:
        return slice(0, count), None
    names = table.header or ["?"] * table.width
    ends = {n: np.concatenate([block[:, n] for block in table.blocks]).astype(float) for n in (0, 1, last)}
    counts_up = len(ends[0]) > 10 and (np.diff(ends[0]) > 0).all()
    if spare == 2 and names[0] in LABEL_NAMES and names[last] in INDEX_NAMES:
        return slice(1, last), 0
    first = int(spare == 2 or names[0] in INDEX_NAMES or (counts_up and names[0] not in LABEL_NAMES))
    if spare == first:
        return slice(1, table.width), None
    label_first, label_last = (slice(first + 1, table.width), first), (slice(first, last), last)
    if (names[first] in LABEL_NAMES) != (names[last] in LABEL_NAMES):
        return label_first if names[first] in LABEL_NAMES else label_last

    # The other end is a corner pixel. The first corner is never inked, and the last hardly ever.
    inked_first, inked_last = ends[first].any(), ends[last].any()
    if inked_first and np.count_nonzero(ends[first]) >= np.count_nonzero(ends[last]):
        return label_first
    if inked_last:
        return label_last
    raise InputError("cannot tell whether the label is the first or the last column; head it “label”")
