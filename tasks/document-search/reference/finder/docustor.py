"""Streams DocuStor's export."""

import re
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from finder.documents import ApiError, Document

BLOCK, LONGEST_TAG = 1 << 16, 320
# No element that could make a valid document is anywhere near this long.
LONGEST_ELEMENT = 2_000_000
MARKUP = re.compile(rb"<(doc)(?:\s[^<>]{0,300})?>|<(/doc|/?(?:title|text|tags|scan))>", re.IGNORECASE)
ATTRIBUTE = re.compile(r"""([^\s=]+)=(?:"([^"]*)"|'([^']*)'|(\S*))""")
ENTITY = re.compile(r"&(?:(amp|lt|gt|quot)|#0*([0-9]{1,7})|#x0*([0-9a-fA-F]{1,6}));")
NAMED = {"amp": "&", "lt": "<", "gt": ">", "quot": '"'}


class Problem(NamedTuple):
    line: int
    problem: str


def pieces(source: BinaryIO) -> Iterator[tuple[str, bytes]]:
    """Tags by name, and the text between them under the empty name."""
    pending = b""
    while block := source.read(BLOCK):
        pending, done = pending + block, 0
        for tag in MARKUP.finditer(pending):
            yield "", pending[done : tag.start()]
            yield (tag[1] or tag[2]).decode().lower(), tag[0]
            done = tag.end()
        safe = max(done, len(pending) - LONGEST_TAG)
        yield "", pending[done:safe]
        pending = pending[safe:]
    yield "", pending


def character(entity: re.Match[str]) -> str:
    if entity[1]:
        return NAMED[entity[1]]
    code = int(entity[2]) if entity[2] else int(entity[3], 16)
    return chr(code) if 0 < code < 0xD800 or 0xDFFF < code <= 0x10FFFF else entity[0]


class Record:
    def __init__(self, line: int, opening: bytes) -> None:
        self.line, self.opening = line, opening
        self.inside = "doc"
        self.elements: dict[str, bytearray] = {}

    def accepts(self, name: str, raw: bytes) -> bool:
        if not name:
            if self.inside not in ("doc", "scan") and len(self.elements[self.inside]) <= LONGEST_ELEMENT:
                self.elements[self.inside] += raw
        elif name == f"/{self.inside}":
            self.inside = "doc"
        elif name[0] != "/" and self.inside == "doc" and name not in self.elements:
            self.inside, self.elements[name] = name, bytearray()
        else:
            return False
        return True

    def text(self, name: str) -> str:
        raw = self.elements.get(name, b"")
        if len(raw) > LONGEST_ELEMENT:
            raise ApiError
        return raw.decode().replace("\r\n", "\n").strip()

    def finished(self) -> tuple[str, Document] | Problem:
        pairs = ATTRIBUTE.findall(self.opening[4:-1].decode("latin-1"))
        attributes = {name.lower(): "".join(value) for name, *value in pairs}
        key, year = attributes.get("id", ""), attributes.get("year", "")
        try:
            given = {
                "title": ENTITY.sub(character, self.text("title")),
                "body": ENTITY.sub(character, self.text("text")),
                "tags": [tag.strip() for tag in self.text("tags").lower().split(",") if tag.strip()],
                "year": int(year) if year.isdecimal() else year or None,
            }
            return key, Document.checked(key, given)
        except (ApiError, UnicodeDecodeError):
            return Problem(self.line, "invalid")


def records(source: BinaryIO) -> Iterator[tuple[str, Document] | Problem]:
    line, record = 1, None
    for name, raw in pieces(source):
        if name == "doc":
            if record:
                yield Problem(record.line, "unclosed")
            record = Record(line, raw)
        elif record and not record.accepts(name, raw):
            yield Problem(line, "misplaced")
            record = None
        elif record and name == "/doc":
            yield record.finished()
            record = None
        line += raw.count(b"\n")
    if record:
        yield Problem(record.line, "unclosed")
