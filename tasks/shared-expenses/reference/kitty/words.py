"""Cuts a line of slips into words that know where they stand."""

import re
from typing import NamedTuple

NUMBER = r"[0-9]+(?:\.[0-9]+)?"
NAME = r"(?!(?ai:by|for|from|to|of|into|items)\b)[A-Za-z][A-Za-z0-9_]*"
PIECE = re.compile(r';.*|"(?P<inside>(?:[^"\\]|\\.?)*)(?P<shut>"?)|[^ \t;]+', re.DOTALL)


class Fault(Exception):
    def __init__(self, line: int, column: int, code: str) -> None:
        self.place = {"line": line, "column": column, "code": code}


class Word(NamedTuple):
    text: str
    line: int
    column: int

    def fault(self, code: str, offset: int = 0) -> Fault:
        return Fault(self.line, self.column + offset, code)


class Line:
    def __init__(self, number: int, text: str) -> None:
        self.number, self.text = number, text
        self.pieces = [piece for piece in PIECE.finditer(text) if piece[0][0] != ";"]
        self.position = 0
        self.undecodable = re.search("[\udc80-\udcff]", text)

    @property
    def ahead(self) -> str:
        return self.pieces[self.position][0] if self.position < len(self.pieces) else ""

    def check_encoding(self) -> None:
        if self.undecodable:
            raise Fault(self.number, self.undecodable.start() + 1, "encoding")

    def take(self, shape: str = ".+", code: str = "syntax") -> Word:
        if not self.ahead:
            raise Fault(self.number, self.pieces[-1].end() + 1, "syntax")
        word = Word(self.ahead, self.number, self.pieces[self.position].start() + 1)
        if not re.fullmatch(shape, word.text, re.DOTALL):
            raise word.fault(code)
        self.position += 1
        return word

    def finish(self) -> None:
        if self.ahead:
            raise self.take().fault("syntax")

    def finish_with_note(self) -> str:
        note = ""
        if self.ahead.startswith('"'):
            piece, word = self.pieces[self.position], self.take()
            if not piece["shut"]:
                raise word.fault("syntax")
            for escape in re.finditer(r"\\(.)", word.text):
                if escape[1] not in '"\\':
                    raise word.fault("syntax", escape.start())
            note = re.sub(r"\\(.)", r"\1", piece["inside"])
        self.finish()
        return note


def lines_of(content: bytes) -> list[Line]:
    texts = re.split(r"\r?\n", content.decode("utf-8-sig", "surrogateescape"))
    lines = (Line(number, text) for number, text in enumerate(texts, 1))
    return [line for line in lines if line.pieces or line.undecodable]
