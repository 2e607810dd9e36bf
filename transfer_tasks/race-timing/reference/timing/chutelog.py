# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
"""Follows the log of the old chute program, reading only what is new where that is safe."""

import re
from pathlib import Path
from typing import BinaryIO

DIAL = rb"\d\d:[0-5]\d\.\d"
LINE = re.compile(rb"((?:T|IT \d+) %b|(?:B|IB \d+) \d{1,6}|(?:XT|XB|E) \d+|U)\*([0-9A-F]{2})\r*" % DIAL)
FULL_TURN = 100 * 60_000


def words_of(line: bytes) -> list[str]:
    """No words for a line that the old program would pass over."""
    match = LINE.fullmatch(line)
    return match[1].decode().split() if match and sum(match[1]) % 251 == int(match[2], 16) else []


def open_log(folder: Path) -> BinaryIO | None:
    # The third try is for a `tidy` that renames between the first two.
    for name in ("CHUTE.LOG", "CHUTE.NEW", "CHUTE.LOG"):
        try:
            return (folder / name).open("rb")
        except FileNotFoundError:
            continue
    return None


class ChuteLog:
    def __init__(self) -> None:
        self._heading = b""
        self._consumed = 0
        self._whole = False
        self._columns: dict[str, list[int]] = {"T": [], "B": []}
        self._undo: list[tuple[list[int], int, int | None]] = []
        self._paired = self._turns = 0

    def goes_on_in(self, file: BinaryIO) -> bool:
        """Every `tidy` writes a new first line. A line with no ending may yet be spoilt by the next."""
        return self._whole and file.readline() == self._heading

    def read(self, file: BinaryIO) -> tuple[dict[int, int], bool]:
        """Ticks by bib, and whether they are all of them or only the news."""
        complete = self._consumed == 0
        file.seek(self._consumed)
        text = file.read()
        if complete:
            self._heading = text[: text.find(b"\n") + 1]
        self._consumed += len(text)
        self._whole = not text or text.endswith(b"\n")
        for words in filter(None, map(words_of, text.split(b"\n"))):
            self._replay(words)
            complete |= words[0] not in self._columns
        if complete:
            self._paired = self._turns = 0
        return self._pair_on(), complete

    def _replay(self, words: list[str]) -> None:
        match words:
            case ["E", _]:
                self._undo.clear()
            case ["U"]:
                if self._undo:
                    column, index, removed = self._undo.pop()
                    column[index : index + (removed is None)] = [] if removed is None else [removed]
            case ["XT" | "XB" as code, position]:
                column, index = self._columns[code[1]], int(position) - 1
                if index in range(len(column)):
                    self._undo.append((column, index, column.pop(index)))
            case [code, value]:
                self._put(code, len(self._columns[code]), value)
            case [code, position, value] if int(position):
                self._put(code[1], int(position) - 1, value)

    def _put(self, code: str, index: int, value: str) -> None:
        column = self._columns[code]
        index = min(index, len(column))
        if code == "T":
            minutes, seconds, tenths = map(int, re.split("[:.]", value))
            column.insert(index, minutes * 60_000 + seconds * 1000 + tenths * 100)
        else:
            column.insert(index, int(value))
        self._undo.append((column, index, None))

    def _pair_on(self) -> dict[int, int]:
        dials, bibs = self._columns["T"], self._columns["B"]
        ticks = {}
        for index in range(self._paired, min(len(dials), len(bibs))):
            if index and dials[index - 1] - dials[index] > FULL_TURN // 2:
                self._turns += 1
            ticks[bibs[index]] = self._turns * FULL_TURN + dials[index]
            self._paired = index + 1
        ticks.pop(0, None)
        return ticks
