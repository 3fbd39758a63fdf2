"""CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [f"'{cell}" if looks_like_formula(cell) else cell for cell in row] for row in rows
    )
    return text.getvalue()


def looks_like_formula(cell: object) -> bool:
    """A spreadsheet would run text such as =HYPERLINK(…)."""
    return isinstance(cell, str) and cell.lstrip(" ").startswith(("=", "+", "-", "@", "\t", "\r"))
