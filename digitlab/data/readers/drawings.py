"""Drawings files: JSON Lines, a JSON array of drawings, or one drawing set out over many lines."""

from collections.abc import Iterator
from io import BufferedIOBase

import msgspec

from digitlab.data.readers.labels import text_label
from digitlab.data.readers.source import BYTE_ORDER_MARK, Item, Source, open_unzipped
from digitlab.errors import InputError, TooLargeError
from digitlab.ink.sample import Sample
from digitlab.ink.strokes import MAX_DRAWING_BYTES, SHAPE, check_strokes, parse_drawing

MAX_DOCUMENT_BYTES = 200_000_000  # unlike lines, a document is held in memory
LINES_SNIFFED = 20


def read_drawings(source: Source) -> Iterator[Item]:
    with open_unzipped(source.path) as file:
        is_document = _is_one_document(file)
        file.seek(0)
        unit, texts = ("drawing", _document_items(file)) if is_document else ("line", _lines(file))
        for number, text in texts:
            try:
                drawing = parse_drawing(text)
                strokes = check_strokes(drawing.get("strokes"))
            except InputError as error:
                yield source.error(f"{unit} {number}: {error}")
            else:
                label, traced = text_label(drawing.get("label")), drawing.get("traced") is True
                yield Sample(strokes, label=label, source=f"{source.name}:{number}", traced=traced)


def _is_one_document(file: BufferedIOBase) -> bool:
    """JSON Lines has whole objects on its lines, though some lines may be bad."""
    lines = [line.strip() for _, (_, line) in zip(range(LINES_SNIFFED), _lines(file), strict=False)]
    if not lines:
        raise InputError("the file is empty")
    opens_document = lines[0].startswith((b"[", b"{")) and not _is_json(lines[0])
    if lines[0].startswith(b"[") and (opens_document or not any(line.startswith(b"{") for line in lines)):
        return True
    has_drawings = any(line.startswith(b"{") and _is_json(line) for line in lines)
    return opens_document and (lines[0] == b"{" or (len(lines) > 1 and not has_drawings))


def _is_json(text: bytes) -> bool:
    try:
        msgspec.json.decode(text, type=msgspec.Raw)
    except msgspec.DecodeError, RecursionError:
        return False
    return True


def _lines(file: BufferedIOBase) -> Iterator[tuple[int, bytes]]:
    """Those that are not blank. One that is too long is cut short, just past the limit."""
    for number, line in enumerate(iter(lambda: file.readline(MAX_DRAWING_BYTES + 1), b""), 1):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = file.readline(MAX_DRAWING_BYTES)
        line = line.removeprefix(BYTE_ORDER_MARK)
        if line.strip():
            yield number, line


def _document_items(file: BufferedIOBase) -> Iterator[tuple[int, bytes]]:
    content = file.read(MAX_DOCUMENT_BYTES + 1)
    if len(content) > MAX_DOCUMENT_BYTES:
        raise TooLargeError(f"JSON may take at most {MAX_DOCUMENT_BYTES // 10**6} MB; write a drawing a line")
    content = content.removeprefix(BYTE_ORDER_MARK).lstrip()
    if not content.startswith(b"["):
        return enumerate([content], 1)
    try:
        items = msgspec.json.decode(content, type=list[msgspec.Raw])
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"this starts as a JSON array, but is not a valid one: {error}") from None
    if not any(b'"strokes"' in bytes(item) for item in items):
        raise InputError(f"this is a JSON array, but not of drawings like {SHAPE}")
    return enumerate(map(bytes, items), 1)
