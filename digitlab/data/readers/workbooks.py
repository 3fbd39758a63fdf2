"""Excel and OpenDocument workbooks. Each sheet is read as its CSV would be."""

import re
import zipfile
from collections.abc import Iterable, Iterator

from digitlab.data.readers.delimited import NoTableError, parse_lines
from digitlab.data.readers.source import Item, Source, check_archive, listed
from digitlab.data.readers.tables import Table, table_samples
from digitlab.errors import InputError

NOT_IN_A_CELL = re.compile(r'[\t\r\n;|"]')


def read_workbook(source: Source) -> Iterator[Item]:
    tables = _tables(source)
    for sheet in source.without_test_split(list(tables)):
        part = source._replace(name=f"{source.name}:{sheet}") if len(tables) > 1 else source
        try:
            yield from table_samples(part, tables[sheet])
        except InputError as error:
            yield part.error(error)


def _tables(source: Source) -> dict[str, Table]:
    from python_calamine import CalamineError, CalamineWorkbook

    tables, refusals = {}, {}
    try:
        if zipfile.is_zipfile(source.path):
            check_archive(source.path)
        with CalamineWorkbook.from_path(source.path) as workbook:
            for name in workbook.sheet_names:
                sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
                if not sheet.height:
                    continue
                try:
                    tables[name] = parse_lines(map(_line, sheet.iter_rows()), "row")
                except NoTableError as error:
                    refusals[name] = error
    except CalamineError, zipfile.BadZipFile:
        raise InputError("the workbook is damaged or has a password") from None
    if not tables:
        raise next(iter(refusals.values()), InputError("the workbook is empty"))
    if refusals:
        source.say(f"passed over the sheets that hold no pictures ({listed(list(refusals))})")
    return tables


def _line(cells: Iterable[object]) -> str:
    return "\t".join(
        f"{cell:g}" if isinstance(cell, float) else NOT_IN_A_CELL.sub(" ", str(cell)) for cell in cells
    )
