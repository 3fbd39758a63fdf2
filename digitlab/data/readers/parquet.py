"""Parquet: a column for each pixel, or one column of pictures as on Hugging Face."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
import orjson

from digitlab.arrays import FULL_INK, Array
from digitlab.data.grids import SIDES
from digitlab.data.readers.columns import LABEL_NAMES, fits, picks_by_name, wrong_width
from digitlab.data.readers.labels import class_label, text_label
from digitlab.data.readers.pictures import embedded_picture
from digitlab.data.readers.pixels import ROWS_AT_ONCE, native_grids
from digitlab.data.readers.source import Item, Source, check_unpacked_size
from digitlab.data.readers.tables import NO_LABEL, Table, check_row_count, compact, table_samples
from digitlab.errors import InputError
from digitlab.ink.sample import Sample

if TYPE_CHECKING:
    from pyarrow.parquet import ParquetFile

PICTURES_AT_ONCE = 64  # they may be photos


def read_parquet(source: Source) -> Iterator[Item]:
    import pyarrow.parquet  # slow to import

    try:
        with pyarrow.parquet.ParquetFile(source.path) as file:
            groups = [file.metadata.row_group(n) for n in range(file.num_row_groups)]
            check_row_count(file.metadata.num_rows)
            check_unpacked_size(sum(group.total_byte_size for group in groups))
            if len(file.schema_arrow) >= min(SIDES):
                yield from table_samples(source, _pixel_columns(file))
            else:
                yield from _picture_column(source, file)
    except pyarrow.ArrowException as error:
        raise InputError(f"not a Parquet file of digits: {error}") from None


def _pixel_columns(file: ParquetFile) -> Table:
    names = [name.strip().lower() for name in file.schema_arrow.names]
    picks = picks_by_name(names) or list(range(len(names)))
    if not fits(len(picks)):
        raise wrong_width(sum(name not in LABEL_NAMES for name in names))
    table = Table([names[n] for n in picks], "row")
    for batch in file.iter_batches(ROWS_AT_ONCE):
        columns = [batch.column(n).cast("float32", safe=False).to_numpy(zero_copy_only=False) for n in picks]
        block = np.column_stack(columns)  # a missing cell is NaN
        if names[picks[0]] in LABEL_NAMES:
            block[np.isnan(block[:, 0]), 0] = NO_LABEL
        is_whole = np.isfinite(block).all(axis=1)
        if is_whole.any():
            table.blocks.append(compact(block[is_whole]))
        for number, whole in enumerate(is_whole.tolist(), len(table.rows) + 1):
            table.rows.append((number, None if whole else "a cell is missing or is not a number"))
    return table


def _picture_column(source: Source, file: ParquetFile) -> Iterator[Item]:
    """Pictures of 28×28 or 8×8 are rows, whose levels are decided together. Others are traced."""
    from pyarrow import types

    columns = [
        field.name
        for field in file.schema_arrow
        if types.is_nested(field.type) or types.is_binary(field.type) or types.is_large_binary(field.type)
        if field.name.lower() not in LABEL_NAMES
    ]
    if len(columns) != 1:
        found = ", ".join(file.schema_arrow.names)
        raise InputError(f"expected 784 or 64 pixel columns, or one column of pictures; found {found}")
    items: list[Item] = []
    batches = file.iter_batches(PICTURES_AT_ONCE, columns=columns)
    cells = (cell for batch in batches for cell in batch.column(0).to_pylist())
    for number, (cell, label) in enumerate(zip(cells, _labels(source, file), strict=True), 1):
        try:
            sample = _sample(cell)
        except InputError as error:
            items.append(source.error(f"row {number}: {error}"))
        else:
            sample.label, sample.source = label, f"{source.name}:{number}"
            items.append(sample)
    if not items:
        raise InputError("the table has no rows")
    samples = [item for item in items if isinstance(item, Sample)]
    for side in FULL_INK:
        rows = [sample for sample in samples if sample.grid is not None and len(sample.grid) == side]
        if rows:
            grids = native_grids([np.array([row.grid for row in rows])], source.say)
            for row, grid in zip(rows, grids, strict=True):
                row.grid = grid
    return iter(items)


def _sample(cell: Any) -> Sample:
    if isinstance(cell, list):
        return Sample(grid=_grid(cell))
    content = cell.get("bytes") if isinstance(cell, dict) else cell
    if not isinstance(content, bytes):
        raise InputError("the picture itself is not in the file")
    return embedded_picture(content)


def _grid(values: list[Any]) -> Array:
    try:
        pixels = np.array(values, np.float32)
    except ValueError, TypeError:
        pixels = np.empty(0, np.float32)
    if pixels.size not in SIDES or not np.isfinite(pixels).all():
        raise InputError("expected a list of 784 or 64 numbers")
    return compact(pixels.reshape(SIDES[pixels.size], -1))


def _labels(source: Source, file: ParquetFile) -> list[str | None]:
    names = [name for name in file.schema_arrow.names if name.lower() in LABEL_NAMES]
    if len(names) > 1:
        raise InputError(f"cannot tell which column is the label: {' or '.join(names)}")
    if not names:
        return [None] * file.metadata.num_rows
    values = file.read(names).column(0).to_pylist()
    classes = _class_names(file, names[0])
    if classes is None:
        return [text_label(value) for value in values]
    labels = {number: class_label(str(name)) for number, name in enumerate(classes)}
    if any(label != str(number) for number, label in labels.items()):
        source.say(
            f"the labels are numbers for the classes {', '.join(map(str, classes[:10]))}, and were read so"
        )
    return [labels.get(value) for value in values]  # -1 marks a row with no label


def _class_names(file: ParquetFile, column: str) -> list[Any] | None:
    """Hugging Face stores a class as its place in a list of names, which need not be 0 to 9."""
    try:
        features = orjson.loads(file.schema_arrow.metadata[b"huggingface"])["info"]["features"]
        return list(features[column]["names"])
    except TypeError, KeyError, ValueError:
        return None
