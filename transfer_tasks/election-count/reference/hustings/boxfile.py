# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
"""Reads what the scanners write, a line at a time."""

from collections.abc import Iterator
from typing import BinaryIO

from hustings.marks import BAR
from hustings.refusal import Refusal
from hustings.words import NAME, NUMBER

LONGEST_LINE = 4000
MOST_READINGS = 4
BYTE_ORDER_MARK = b"\xef\xbb\xbf"
Entry = tuple[str, int, str | None]  # box, serial and marks; no marks takes the paper out


class BoxFile:
    def __init__(self, stream: BinaryIO, marks: dict[str, str], amending: bool) -> None:
        self._stream = stream
        self._marks = marks
        self._amending = amending
        self._line = 0
        self.boxes: set[str] = set()
        self.papers = 0

    def fault(self) -> Refusal:
        """The line that was read last is bad."""
        return Refusal("malformed", line=self._line)

    def entries(self) -> Iterator[Entry]:
        """A repeated serial is left for the caller to notice, since that takes memory or a table."""
        box, held = None, 0
        for words in self._lines():
            if box is None:
                box, held = self._opened(words), 0
            elif words[0] == "end":
                if len(words) != 2 or not NUMBER.fullmatch(words[1]) or int(words[1]) != held:
                    raise self.fault()
                self.papers += held
                box = None
            else:
                held += 1
                yield box, self._serial(words[0]), self._paper(words[1:])
        if box is not None or not self.boxes:
            self._line += 1
            raise self.fault()

    def _lines(self) -> Iterator[list[str]]:
        if self._stream.read(len(BYTE_ORDER_MARK)) != BYTE_ORDER_MARK:
            self._stream.seek(0)
        while raw := self._stream.readline(LONGEST_LINE + len(b"\r\n")):
            self._line += 1
            if raw.endswith(b"\n"):
                raw = raw[:-1].removesuffix(b"\r")
            if len(raw) > LONGEST_LINE:
                raise self.fault()
            try:
                text = raw.decode()
            except UnicodeDecodeError:
                raise self.fault() from None
            if words := list(filter(None, text.partition("#")[0].replace("\t", " ").split(" "))):
                yield words

    def _opened(self, words: list[str]) -> str:
        if len(words) != 2 or words[0] != "box" or not NAME.fullmatch(words[1]) or words[1] in self.boxes:
            raise self.fault()
        self.boxes.add(words[1])
        return words[1]

    def _serial(self, word: str) -> int:
        digits = word[:-1]
        if word[-1] != ":" or not NUMBER.fullmatch(digits) or not int(digits):
            raise self.fault()
        return int(digits)

    def _paper(self, words: list[str]) -> str | None:
        if BAR not in words:
            return None if self._amending and words == ["!"] else self._reading(words)
        written = " ".join(words).split(f" {BAR} ")
        if len(written) > MOST_READINGS:
            raise self.fault()
        return BAR.join(dict.fromkeys(self._reading(reading.split(" ")) for reading in written))

    def _reading(self, words: list[str]) -> str:
        if not words:
            raise self.fault()
        try:
            return "".join(dict.fromkeys(map(self._marks.__getitem__, words)))
        except KeyError:
            return "" if words == ["-"] else self._cut_at_equals(words)

    def _cut_at_equals(self, words: list[str]) -> str:
        if not all(name in self._marks for word in words for name in word.split("=")):
            raise self.fault()
        clear = words[: next(place for place, word in enumerate(words) if "=" in word)]
        return self._reading(clear) if clear else ""
