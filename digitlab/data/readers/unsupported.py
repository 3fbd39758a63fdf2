"""Files that people take for data which DigitLab reads: say what they are, and what to do."""

import re

from digitlab.errors import InputError

CONVERT = "save its pictures as CSV, Parquet or .npz"
REPACK = "unpack it, and give the folder or a zip of it"
# What it starts with, its usual endings, and the message.
KINDS: tuple[tuple[bytes | None, tuple[str, ...], str], ...] = (
    (rb"version https://git-lfs", (), "a Git LFS pointer, not the data; fetch that with `git lfs pull`"),
    (rb"(?i)\s*(<!doctype html|<html)", (), "a web page, not the data; download the raw file"),
    (rb"MATLAB \d", ("mat",), f"a MATLAB .mat file; {CONVERT}"),
    (rb"\x89HDF", ("h5", "hdf5", "hdf"), f"an HDF5 file; {CONVERT} (a model goes to `digitlab import`)"),
    (rb"(?i)(%[^\n]*\n|\s)*@relation", ("arff",), f"an ARFF file; {CONVERT}"),
    (rb"\x80[\x02-\x05]", ("pkl", "pickle", "pt", "pth"), f"a pickle, which is unsafe to open; {CONVERT}"),
    (rb"ARROW1", ("arrow", "feather"), f"an Arrow file; {CONVERT}"),
    (None, ("tfrecord", "tfrecords"), f"a TFRecord file; {CONVERT}"),
    (rb"SQLite format 3", (), "an SQLite database; name a collection as collection:NAME"),
    (rb"%PDF-", (), "a PDF; save its page as PNG or JPEG"),
    (None, ("svg",), "an SVG drawing; save it as PNG"),
    (rb"(?s).{257}ustar", (), f"a tar archive; {REPACK}"),
    (rb"7z\xbc\xaf|Rar!\x1a|BZh\d1AY|\xfd7zXZ", (), f"a 7z, RAR, bzip2 or xz archive; {REPACK}"),
    (rb"\xff\xfe|\xfe\xff", (), "UTF-16 text; save it as UTF-8 (in a spreadsheet, “CSV UTF-8”)"),
)


def refuse_unsupported(start: bytes, ending: str) -> None:
    """What is in a file counts before its name."""
    by_content = [message for pattern, _, message in KINDS if pattern and re.match(pattern, start)]
    by_name = [message for _, endings, message in KINDS if ending in endings]
    for message in by_content + by_name:
        raise InputError(f"this is {message}")
