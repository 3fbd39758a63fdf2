"""Tables as text, as Kaggle, pandas and spreadsheets save them."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from digitlab.arrays import Array
from digitlab.data.grids import SIDES
from digitlab.data.readers.columns import fits, picks_by_name
from digitlab.data.readers.labels import text_label
from digitlab.data.readers.source import Item, Source, open_unzipped
from digitlab.data.readers.tables import NO_LABEL, Table, check_row_count, table_samples
from digitlab.errors import InputError, TooLargeError

MAX_LINE = 100_000
MOST_TITLE_ROWS = 30
MOST_LINES_IN_A_ROW = 100
ROWS_AT_ONCE = 2000
MOST_COLUMNS_IN_A_LIST = 3  # of names and labels, such as Kaggle's sample_submission.csv
FEWEST_CELLS = min(SIDES) - 1  # a header one short is still a header, and gets the better message
UNCONVERTED = re.compile(r"could not convert string '([^'\s][^']{0,29})'")  # as NumPy reports a cell
OPEN_QUOTE = re.compile(r'(^|[,;|\t])"([^"]|"")*+$')
LIST_IN_A_CELL = re.compile(r'["\[] *+(?:[\d.]++[\[\], ]++){63}')
UNKNOWN_LABELS = ("", "?", "na", "nan")
TRAILING = ",;| \t"  # spreadsheets write empty cells after a row's last

type Line = tuple[int, str]  # its number in the file, and its text


class NoTableError(InputError):
    """No line is wide enough to be a picture or its header."""

    def __init__(self, columns: int) -> None:
        super().__init__(
            f"expected 784 or 64 pixel columns, and at most a label and an index beside them; found {columns}"
        )
        self.columns = columns


class Dialect(NamedTuple):
    separator: str
    cells: int  # in a whole row
    header: list[str] | None = None  # of the columns that are read
    picks: list[int] | None = None  # those columns, where the header says which matter


def read_delimited(source: Source) -> Iterator[Item]:
    with open_unzipped(source.path) as file:
        # Only the digits matter, and they are the same in every code page.
        text = io.TextIOWrapper(file, "utf-8-sig", errors="replace")  # type: ignore[type-var]
        try:
            table = parse_lines(iter(lambda: text.readline(MAX_LINE), ""), "line")
        except NoTableError as error:
            if not source.in_folder or error.columns > MOST_COLUMNS_IN_A_LIST:
                raise
            source.say("passed over, since it has too few columns to hold pictures")
            return iter(())
    return table_samples(source, table)


def parse_lines(texts: Iterable[str], unit: str) -> Table:
    dialect, lines = _find_start(_filled(_whole_rows(_checked_lines(texts))))
    table = Table(dialect.header, unit)
    while chunk := list(islice(lines, ROWS_AT_ONCE)):
        _add_rows(table, chunk, dialect)
        check_row_count(len(table.rows))
    return table


def _checked_lines(texts: Iterable[str]) -> Iterator[Line]:
    for number, line in enumerate(texts, 1):
        if len(line) >= MAX_LINE:
            raise TooLargeError(f"line {number} is longer than the limit of {MAX_LINE:,} characters")
        if "\0" in line:
            raise InputError("not UTF-8 text; save the table as “CSV UTF-8”")
        yield number, line.rstrip("\n")


def _whole_rows(lines: Iterator[Line]) -> Iterator[Line]:
    """A quoted cell may hold line breaks. A quote that is never closed spoils only its own line."""
    for number, text in lines:
        if text.count('"') % 2 == 0 or not OPEN_QUOTE.search(text):
            yield number, text
            continue
        parts = [(number, text)]
        for part in islice(lines, MOST_LINES_IN_A_ROW - 1):
            parts.append(part)
            if part[1].count('"') % 2:
                parts = [(number, " ".join(text for _, text in parts))]
                break
        yield from parts


def _filled(lines: Iterator[Line]) -> Iterator[Line]:
    return ((n, text) for n, text in lines if text.strip(',;|" \t') and not text.startswith("# "))


def _find_start(lines: Iterator[Line]) -> tuple[Dialect, Iterator[Line]]:
    """Pass over titles, to the first line that is wide enough to be a header or a picture."""
    widest, has_list = 0, False
    for number, text in islice(lines, MOST_TITLE_ROWS):
        line = text.rstrip(TRAILING)
        separator = next((mark for mark in ";\t|," if line.count(mark) >= FEWEST_CELLS - 1), " ")
        cells = [cell.strip().lower() for cell in _cells(line, separator)]
        is_header = len(cells) >= FEWEST_CELLS and _is_header(cells)
        if is_header and (picks := picks_by_name(cells)):
            return Dialect(separator, len(cells), [cells[n] for n in picks], picks), lines
        if fits(len(cells)) and not (separator == " " and LIST_IN_A_CELL.search(line)):
            if is_header:
                return Dialect(separator, len(cells), cells), lines
            return Dialect(separator, len(cells)), chain([(number, line)], lines)
        widest = max(widest, len(re.split(r"[,;\t|]", line)), len(cells))
        has_list = has_list or bool(LIST_IN_A_CELL.search(line))
    if has_list:
        raise InputError("each picture's pixels are a list in one cell; give each pixel a column of its own")
    raise NoTableError(widest)


def _is_header(cells: list[str]) -> bool:
    """Names, or the column numbers that pandas writes in their place."""
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 9]
    counting = len(numbers) >= FEWEST_CELLS and set(np.diff(numbers[1:-1]).tolist()) == {1}
    words = sum(not re.fullmatch(r"[-+\d.,e]*", cell) for cell in cells)
    return counting or words > len(cells) / 2


def _cells(line: str, separator: str) -> list[str]:
    return line.split() if separator == " " else next(csv.reader([line], delimiter=separator))


def _add_rows(table: Table, lines: list[Line], dialect: Dialect) -> None:
    try:
        table.add([number for number, _ in lines], _numbers([text for _, text in lines], dialect))
    except InputError as fault:
        if len(lines) == 1:
            table.add_fault(lines[0][0], str(fault))
        else:  # halve until the bad lines are alone
            _add_rows(table, lines[: len(lines) // 2], dialect)
            _add_rows(table, lines[len(lines) // 2 :], dialect)


def _numbers(texts: list[str], dialect: Dialect) -> Array:
    bad_cell = InputError("a cell is missing, is one too many, or is not a number")
    separator, picks = dialect.separator, dialect.picks
    trimmed = [text.rstrip(TRAILING) for text in texts]
    longer = (text for text in trimmed if text.count(separator) >= dialect.cells)
    if picks and any(len(_cells(text, separator)) > dialect.cells for text in longer):
        raise bad_cell  # the picked columns would hold their neighbours' values
    delimiter = None if separator == " " else separator
    converters: dict[int | str, Callable[[str], float]] = {}
    if picks and len(picks) not in SIDES:  # the first is the label's, which may be an empty last cell
        converters[picks[0]] = _label_number
    else:
        texts = trimmed
    try:
        if separator != ",":
            texts = [text.replace(",", ".") for text in texts]
        elif any('"' in text for text in texts):  # decimal commas can only be inside quotes
            rows = (_cells(text, separator) for text in texts)
            texts = [",".join(cell.replace(",", ".") for cell in cells) for cells in rows]
        block = np.loadtxt(
            texts, np.float32, None, delimiter, converters, usecols=picks, quotechar='"', ndmin=2
        )
    except ValueError as error:
        word = UNCONVERTED.search(str(error))
        raise InputError(f"“{word[1]}” is not a number") if word else bad_cell from None
    if len(block) != len(texts) or not np.isfinite(block).all():
        raise bad_cell
    if not picks and block.shape[1] != dialect.cells:
        raise InputError(f"expected {dialect.cells} columns, found {block.shape[1]}")
    return block


def _label_number(cell: str) -> float:
    """A table of digits to be read often has a column for their labels, with nothing in it yet."""
    return NO_LABEL if cell.strip().lower() in UNKNOWN_LABELS else float(text_label(cell) or cell)
