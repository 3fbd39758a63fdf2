"""Which of a table's columns are the pixels, and which is the label."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from digitlab.arrays import Array
from digitlab.data.grids import SIDES
from digitlab.data.readers.labels import is_digit
from digitlab.errors import InputError

LABEL_NAMES = {"label", "labels", "class", "target", "digit", "y"}
INDEX_NAMES = {
    "", "#", "id", "imageid", "image_id", "image id", "index", "row", "unnamed: 0", "__index_level_0__",
    "file", "filename", "name",
}  # fmt: skip
NUMBER = re.compile(r"[0-9]{1,9}")
MOST_SPARE_COLUMNS = 2  # an index and a label
FEWEST_TO_COUNT = 11  # rows that must rise before a column is taken for an index, since ten labels can
FEWEST_TO_SUSPECT = 4


def wrong_width(found: int) -> InputError:
    return InputError(f"expected 784 or 64 pixel columns, found {found:,}")


def fits(width: int) -> bool:
    return any(0 <= width - pixels <= MOST_SPARE_COLUMNS for pixels in SIDES)


def picks_by_name(names: list[str]) -> list[int] | None:
    """The label's column, then the pixels' in the order that their names give: pixel0, 1x1, px_0_0 …"""
    patterns = [NUMBER.sub("#", name) for name in names]
    pattern, count = Counter(patterns).most_common(1)[0]
    if "#" not in pattern or count < len(names) / 2:
        return None
    pixels = [n for n, each in enumerate(patterns) if each == pattern]
    others = [n for n, each in enumerate(patterns) if each != pattern and names[n] not in INDEX_NAMES]
    labels = [n for n in others if names[n] in LABEL_NAMES]
    if count not in SIDES:
        if labels and labels == others:  # so no numbered column can be the label
            raise wrong_width(count)
        return None
    labels = labels or others
    if len(labels) > 1:
        raise InputError("cannot tell which column is the label; head that one, and no other, “label”")
    return labels + sorted(pixels, key=lambda n: [int(part) for part in NUMBER.findall(names[n])])


def layout(header: list[str] | None, blocks: Sequence[Array]) -> tuple[slice, int | None]:
    """The pixels' columns and the label's, in a table whose width `fits`."""
    width = blocks[0].shape[1]
    names = header or ["?"] * width
    count = max(count for count in SIDES if count <= width)
    spare, last = width - count, width - 1
    named = [n for n in (0, 1, last) if names[n] in LABEL_NAMES or (names[n] and names[n] in INDEX_NAMES)]
    if len(named) > spare:
        raise wrong_width(width - len(named))

    def column(n: int) -> Array:
        return np.concatenate([block[:, n] for block in blocks]).astype(float)

    if spare == 2 and names[0] in LABEL_NAMES and names[last] in INDEX_NAMES:
        return slice(1, last), 0
    counts_up = len(column(0)) >= FEWEST_TO_COUNT and (np.diff(column(0)) > 0).all()
    has_index = spare == 2 or names[0] in INDEX_NAMES or (counts_up and names[0] not in LABEL_NAMES)
    first = int(bool(spare) and has_index)
    label_first, label_last = (slice(first + 1, width), first), (slice(first, last), last)
    if (names[first] in LABEL_NAMES) != (names[last] in LABEL_NAMES):
        return label_first if names[first] in LABEL_NAMES else label_last

    # An end that is not the label is a corner pixel, which is paper, as the pictures' margins are.
    margins = blocks[0][:, first + SIDES[count] :: SIDES[count]][:, : SIDES[count] - 1]
    values, counts = np.unique(margins, return_counts=True)
    paper = values[counts.argmax()]
    marks = {n: column(n)[column(n) != paper] for n in (first, last)}
    if spare == first:
        rows = len(column(0))
        holds_labels = any(is_digit(each).sum() > rows / 2 and len(set(each)) > 2 for each in marks.values())
        if holds_labels and header is None and rows >= FEWEST_TO_SUSPECT and np.mean(margins == paper) > 0.9:
            raise InputError(f"{wrong_width(count - 1)} beside a column of labels")
        return slice(first, width), None
    if not len(marks[first]) and not len(marks[last]):
        raise InputError("cannot tell whether the label is the first or the last column; head it “label”")
    likeliest = max(marks, key=lambda n: (is_digit(marks[n]).sum(), len(marks[n])))
    return label_first if likeliest == first else label_last
