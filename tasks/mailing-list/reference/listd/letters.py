"""Reading one message: its fields, author, subject and ids."""

import binascii
import hashlib
import re
from collections.abc import Iterator

ADDRESS = r"[A-Za-z0-9._+'-]+@[A-Za-z0-9.-]+"
FIELD_START = re.compile(rb"([!-9;-~]+):(.*)", re.S)
ENCODED_WORD = re.compile(r"(=\?[^?\s]+\?[BbQq]\?[^?\s]*\?=)")
CRLF = b"\r\n"


class Malformed(Exception):
    def __init__(self, line: int) -> None:
        self.line = line


class Header:
    """The fields at the top of `raw`, the lines at fault among them, and the body below."""

    def __init__(self, raw: bytes) -> None:
        top, _, self.body = (CRLF + raw).partition(CRLF * 2)
        self.faults: list[int] = []
        self._fields: list[tuple[str, int, bytearray]] = []
        for number, line in enumerate(top.removesuffix(CRLF).split(CRLF)[1:], 1):
            if b"\r" in line or b"\n" in line:
                self.faults.append(number)
            if start := FIELD_START.match(line):
                self._fields.append((start[1].decode().lower(), number, bytearray(start[2])))
            elif self._fields and line.startswith((b" ", b"\t")):
                self._fields[-1][2].extend(line)
            else:
                self.faults.append(number)

    def lines_of(self, wanted: str) -> list[int]:
        return [number for name, number, _ in self._fields if name == wanted]

    def __getitem__(self, wanted: str) -> str:
        value = next((value for name, _, value in self._fields if name == wanted), bytearray()).strip(b" \t")
        try:
            return value.decode()
        except UnicodeDecodeError:
            return value.decode("latin-1")


def outside(value: str) -> tuple[str, bool]:
    """The value with comments as blanks and quoted strings as `"`, and whether all were closed."""
    kept, depth, quoted = [], 0, False
    characters = iter(value)
    for character in characters:
        if character == "\\" and (depth or quoted):
            next(characters, None)
        elif quoted:
            quoted = character != '"'
        elif character == "(":
            depth += 1
            kept.append(" ")
        elif depth:
            depth -= character == ")"
        else:
            quoted = character == '"'
            kept.append(character)
    return "".join(kept), not (depth or quoted)


def author_in(value: str, disguised: bool) -> str | None:
    text, closed = outside(value)
    if disguised and "@" not in text:
        text = "@".join(text.rsplit(" at ", 1))
    shape = re.fullmatch(rf"({ADDRESS})|(?![^<]*@[^<]*,)[^<>]*<({ADDRESS})>", text.strip(" \t"))
    return (shape[1] or shape[2]).lower() if shape and closed else None


def ids_in(value: str) -> list[str]:
    return re.findall(r"<([^<> \t]+)>", outside(value)[0])


def _decoded(word: str) -> str | None:
    _, charset, encoding, text, _ = word.split("?")
    try:
        if encoding in "Bb":
            return binascii.a2b_base64(text, strict_mode=True).decode(charset)
        return binascii.a2b_qp(text, header=True).decode(charset)
    except (ValueError, LookupError):
        return None


def _subject_pieces(value: str) -> Iterator[str]:
    pieces = ENCODED_WORD.split(value)
    after_word = False
    for gap, word in zip(pieces[::2], pieces[1::2], strict=False):
        text = _decoded(word)
        if not (after_word and text is not None and not gap.strip(" \t")):
            yield gap
        yield word if text is None else text
        after_word = text is not None
    yield pieces[-1]


class Letter:
    """A well-formed message."""

    def __init__(self, raw: bytes, disguised: bool = False) -> None:
        header = Header(raw)
        author = author_in(header["from"], disguised)
        faults = header.faults + header.lines_of("from")[1 if author else 0 :]
        if faults or author is None:
            raise Malformed(min(faults, default=0))
        self.raw, self.author = raw, author
        self.subject = re.sub(r"[ \t]+", " ", "".join(_subject_pieces(header["subject"]))).strip(" ")
        self.sha256 = hashlib.sha256(header.body).hexdigest()
        self.id = next(iter(ids_in(header["message-id"])), None)
        self.candidates = ids_in(header["in-reply-to"])[:1] + ids_in(header["references"])[::-1]
        self.identity = self.id or repr((author, self.subject, header["date"], self.sha256))
