# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""An export's bytes as pieces of fields. No field is ever whole in memory."""

import codecs
import re
from collections.abc import Iterator
from typing import BinaryIO

from lims.refusals import Refused

BLOCK = 1 << 16
MARKS = ((codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le"), (codecs.BOM_UTF16_BE, "utf-16-be"))
SPECIAL = re.compile(r'[",\n]')


def _decoded(file: BinaryIO) -> Iterator[str]:
    """All the text before an undecodable byte comes out first, so that the fault is met in its place."""
    head = file.read(3)
    mark, encoding = next((known for known in MARKS if head.startswith(known[0])), (b"", "utf-8"))
    file.seek(len(mark))
    decoder = codecs.getincrementaldecoder(encoding)()
    try:
        while block := file.read(BLOCK):
            yield decoder.decode(block)
        decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        yield error.object[: error.start].decode(encoding)
        raise


def _with_plain_endings(blocks: Iterator[str]) -> Iterator[str]:
    after_return = False
    for block in filter(None, blocks):
        text = block.removeprefix("\n") if after_return else block
        after_return = block.endswith("\r")
        if text:
            yield text.replace("\r\n", "\n").replace("\r", "\n")


class Scanner:
    def __init__(self, file: BinaryIO) -> None:
        self.record_line = 1
        self._line = 1
        self._blocks = _with_plain_endings(_decoded(file))
        self._text = ""
        self._place = 0

    def fault(self, word: str = "malformed") -> Refused:
        return Refused(word, self.record_line)

    def _peek(self) -> str:
        """The next character, or nothing at the end of the file."""
        if self._place == len(self._text):
            try:
                self._text, self._place = next(self._blocks, ""), 0
            except UnicodeDecodeError:
                raise self.fault() from None
        return self._text[self._place : self._place + 1]

    def begin_record(self) -> bool:
        while True:
            self.record_line = self._line
            if (character := self._peek()) != "\n":
                return bool(character)
            self._place += 1
            self._line += 1

    def field(self) -> Iterator[str]:
        return self._quoted() if self._peek() == '"' else self._bare()

    def _bare(self) -> Iterator[str]:
        while self._peek():
            special = SPECIAL.search(self._text, self._place)
            start, self._place = self._place, special.start() if special else len(self._text)
            yield self._text[start : self._place]
            if special:
                return

    def _quoted(self) -> Iterator[str]:
        self._place += 1
        while self._peek():
            quote = self._text.find('"', self._place)
            piece = self._text[self._place : quote if quote >= 0 else None]
            self._line += piece.count("\n")
            self._place += len(piece) + (quote >= 0)
            yield piece
            if quote >= 0:
                if self._peek() != '"':
                    return
                self._place += 1
                yield '"'
        raise self.fault()

    def short_field(self) -> str:
        """A field, cut off at a length that no name has."""
        text = ""
        for piece in self.field():
            text = (text + piece[:64])[:64]
        return text

    def more_fields(self) -> bool:
        character = self._peek()
        if character not in (",", "\n", ""):
            raise self.fault()
        self._place += len(character)
        self._line += character == "\n"
        return character == ","
