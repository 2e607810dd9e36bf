"""The comma-separated format."""

import re
from collections.abc import Iterator

from intake.source import RECORD_LIMIT, Source, chomp
from intake.verdicts import Halt, Problems

Rows = Iterator[tuple[int, dict[str, str]]]
QUOTED_TEXT = re.compile(rb'(?:[^"]++|"")*+')


def _split(text: bytes, source: Source) -> list[bytes]:
    """The fields of the record that starts with this line, reading on while a quote is open."""
    start, size = source.number, len(text)
    fields = []
    while text.startswith(b'"') or b',"' in text:
        if not text.startswith(b'"'):
            plain, _, text = text.partition(b",")
            fields.append(plain)
            continue
        text, pieces = text[1:], []
        while (inside := QUOTED_TEXT.match(text)) and inside.end() == len(text):
            pieces.append(text)
            text = source.line()
            size += len(text)
            if size > RECORD_LIMIT or not text:
                raise Halt(start, "too-long" if text else "quote")
        assert inside is not None
        fields.append(b"".join([*pieces, inside[0]]).replace(b'""', b'"'))
        text = text[inside.end() + 1 :]
        if not chomp(text):
            return fields
        if not text.startswith(b","):
            raise Halt(start, "quote")
        text = text[1:]
    return fields + chomp(text).split(b",")


def _records(source: Source) -> Iterator[tuple[int, list[str] | None]]:
    """None stands for a record that is not UTF-8."""
    for text in iter(source.line, b""):
        start = source.number
        if len(text) > RECORD_LIMIT:
            raise Halt(start, "too-long")
        if start == 1:
            text = text.removeprefix(b"\xef\xbb\xbf")
        if chomp(text):
            try:
                yield start, [field.decode().strip(" ") for field in _split(text, source)]
            except UnicodeDecodeError:
                yield start, None


def rows(source: Source, problems: Problems, *required: str) -> Rows:
    records = _records(source)
    line, header = next(records, (1, None))
    names = [name.lower() for name in header or ()]
    if any(names.count(name) != 1 for name in required):
        raise Halt(line, "header")
    for line, fields in records:
        if fields is None:
            problems.add(line, "encoding")
        elif len(fields) != len(names):
            problems.add(line, "columns")
        else:
            yield line, dict(zip(names, fields, strict=True))
