"""A table with a picture in each row, whatever kind of file it came from."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import repeat

import numpy as np

from digitlab.arrays import Array
from digitlab.data.readers.columns import layout
from digitlab.data.readers.label_files import labels_file, read_labels
from digitlab.data.readers.pixels import native_grids
from digitlab.data.readers.source import Item, Source
from digitlab.errors import InputError, TooLargeError
from digitlab.ink.sample import Sample

MAX_ROWS = 1_000_000
NO_LABEL = -1  # as Hugging Face marks a row that has none


@dataclass
class Table:
    header: list[str] | None
    unit: str  # what its user calls a row: "line" or "row"
    blocks: list[Array] = field(default_factory=list)  # the numbers, a few thousand rows at a time
    rows: list[tuple[int, str | None]] = field(default_factory=list)  # each one's number, and its fault

    def add(self, numbers: list[int], block: Array) -> None:
        self.blocks.append(compact(block))
        self.rows += [(number, None) for number in numbers]

    def add_fault(self, number: int, fault: str) -> None:
        self.rows.append((number, fault))


def check_row_count(count: int) -> None:
    if count > MAX_ROWS:
        raise TooLargeError(f"a table may have at most {MAX_ROWS:,} rows")


def compact(block: Array) -> Array:
    """As bytes, if that loses nothing."""
    if not 0 <= block.min() <= block.max() <= np.iinfo(np.uint8).max:
        return block
    whole = block.astype(np.uint8)
    return whole if np.array_equal(whole, block) else block


def table_samples(source: Source, table: Table) -> Iterator[Item]:
    """Layout and units are settled for the whole table before any row is given out."""
    if not table.blocks:
        faults = (f"{table.unit} {number}: {fault}" for number, fault in table.rows)
        raise InputError(next(faults, "the table has no rows"))
    pixels, label_column = layout(table.header, table.blocks)
    grids = native_grids([block[:, pixels] for block in table.blocks], source.say)
    labels = _labels(source, table, label_column)
    for number, fault in table.rows:
        if fault:
            yield source.error(f"{table.unit} {number}: {fault}")
            continue
        grid, label = next(grids), next(labels)
        if label == NO_LABEL:
            yield Sample(grid=grid, source=f"{source.name}:{number}")
        elif label in range(10):
            yield Sample(grid=grid, label=str(int(label)), source=f"{source.name}:{number}")
        else:
            yield source.error(f"{table.unit} {number}: the label {label:g} is not a digit")


def _labels(source: Source, table: Table, column: int | None) -> Iterator[float]:
    """One for each row that has no fault."""
    beside, count = labels_file(source.path), len(table.rows)
    if column is not None:
        if beside:
            source.say(f"passed over {beside.name}, since it has labels of its own")
        return (label for block in table.blocks for label in block[:, column].tolist())
    if not beside:
        return repeat(NO_LABEL)
    labels = read_labels(beside, count, has_header=table.header is not None)
    if labels is None:
        source.say(f"took no labels from {beside.name}, which is not one column of {count:,} digits")
        return repeat(NO_LABEL)
    source.say(f"took its labels from {beside.name}")
    return (label for label, (_, fault) in zip(labels, table.rows, strict=True) if not fault)
