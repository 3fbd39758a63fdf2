"""CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

NEGATIVE_NUMBER = re.compile(r"-([0-9]+\.?[0-9]*|\.[0-9]+)")


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [f"'{cell}" if looks_like_formula(cell) else cell for cell in row] for row in rows
    )
    return text.getvalue()


def looks_like_formula(cell: object) -> bool:
    """A spreadsheet would run text such as =HYPERLINK(…)."""
    if not isinstance(cell, str) or NEGATIVE_NUMBER.fullmatch(cell):
        return False
    return cell.lstrip(" ").startswith(("=", "+", "-", "@", "\t", "\r"))
