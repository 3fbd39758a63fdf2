"""Labels that are kept in a file of their own, as y_test.npy is beside x_test.npy."""

import re
from itertools import islice
from pathlib import Path

PICTURES_WORD = re.compile(r"((?<![a-zA-Z])(x|images)|(?<![A-Z])X)(?![a-z])")  # in the name of a file
LABELS_WORDS = {"x": ("y",), "X": ("Y", "y"), "images": ("labels",)}
SEPARATORS = re.compile(r"[,;|\t]")
MOST_COLUMNS = 2  # an index, then the label


def labels_file(pictures: Path) -> Path | None:
    word = PICTURES_WORD.search(pictures.stem)
    if not word or pictures.suffix.lower() not in (".npy", ".csv", ".tsv"):
        return None
    stems = (PICTURES_WORD.sub(each, pictures.stem, count=1) for each in LABELS_WORDS[word[0]])
    return next((path for path in map(pictures.with_stem, stems) if path.is_file()), None)


def read_labels(path: Path, count: int, has_header: bool) -> list[int] | None:
    """The labels for a table of `count` rows, or None if the file is not that.

    pandas heads a nameless column 0, which is taken for a header only if the table has one too.
    """
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        filled = (line for line in file if line.strip(',;|" \t\n'))
        rows = [SEPARATORS.split(line, MOST_COLUMNS) for line in islice(filled, count + 2)]
    labels = [_digit(row[-1]) if len(row) <= MOST_COLUMNS else None for row in rows]
    if len(labels) == count + 1 and (labels[0] is None or (has_header and labels[0] == 0)):
        del labels[0]
    digits = [label for label in labels if label is not None]
    return digits if len(digits) == len(labels) == count else None


def _digit(cell: str) -> int | None:
    try:
        number = float(cell.strip('" \n'))
    except ValueError:
        return None
    return int(number) if number in range(10) else None
