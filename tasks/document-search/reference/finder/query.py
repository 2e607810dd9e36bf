"""The query language."""

import re
from collections.abc import Sequence
from typing import NamedTuple, NoReturn

from finder.documents import TAG, ApiError, words, year_key

Span = tuple[str, str]  # the first and last of a range of index keys
LEXEME = re.compile(r'(?P<field>[A-Za-z]+:)?(?P<text>[()]|"[^"]*"?|[^\s()"]+|(?<=:))')
DEEPEST = 50


class Leaf(NamedTuple):
    """Consecutive words, each of which may lie in any of its spans."""

    slots: list[list[Span]]
    field: str


class Branch(NamedTuple):
    operator: str
    parts: "list[Leaf | Branch]"


Node = Leaf | Branch


def fail(problem: str, at: int) -> NoReturn:
    raise ApiError(400, "syntax", problem=problem, at=at)


def filter_span(field: str, value: str, at: int) -> Span:
    if field == "tag" and TAG.fullmatch(value.lower()):
        return f"#{value.lower()}", f"#{value.lower()}"
    ends = value.split("..")
    if (
        field == "year"
        and len(ends) < 3
        and any(ends)
        and all(re.fullmatch("[0-9]{0,4}", end) for end in ends)
    ):
        first, last = int(ends[0] or 0), int(ends[-1] or 9999)
        if first <= last:
            return year_key(first), year_key(last)
    fail("bad-value", at)


class Parser:
    def __init__(self, source: str, synonyms: Sequence[Sequence[str]]) -> None:
        self.length = len(source)
        self.ahead = list(LEXEME.finditer(source))[::-1]
        self.groups = [{words(entry)[0] for entry in group} for group in synonyms]

    def whole(self) -> Node:
        tree = self.alternatives("", 0)
        if self.ahead:
            fail("stray-paren", self.ahead[-1].start())
        return tree

    def skip(self, text: str) -> bool:
        return bool(self.ahead and self.ahead[-1][0] == text and self.ahead.pop())

    def alternatives(self, field: str, depth: int) -> Node:
        choices = [[self.negation(field, depth)]]
        while self.ahead and self.ahead[-1][0] != ")":
            if self.skip("OR"):
                choices.append([])
            else:
                self.skip("AND")
            choices[-1].append(self.negation(field, depth))
        options: list[Node] = [Branch("AND", parts) if parts[1:] else parts[0] for parts in choices]
        return Branch("OR", options) if options[1:] else options[0]

    def negation(self, field: str, depth: int) -> Node:
        count = 0
        while self.skip("NOT"):
            count += 1
        node = self.operand(field, depth)
        # An even number matches what the operand does, and still keeps it from scoring.
        return Branch("NOT" if count % 2 else "MUTE", [node]) if count else node

    def operand(self, field: str, depth: int) -> Node:
        if not self.ahead:
            fail("missing-term", self.length)
        lexeme = self.ahead.pop()
        text, at = lexeme["text"], lexeme.start("text")
        if lexeme["field"]:
            field = lexeme["field"][:-1].lower()
            if field in ("tag", "year"):
                return Leaf([[filter_span(field, text, at)]], field)
            if field not in ("title", "body"):
                fail("unknown-field", lexeme.start())
        if text in ("", ")") or lexeme[0] in ("AND", "OR"):
            fail("missing-term", at)
        if text != "(":
            return Leaf(self.slots(text, at), field)
        if depth == DEEPEST:
            fail("too-deep", at)
        inner = self.alternatives(field, depth + 1)
        return inner if self.skip(")") else fail("open-paren", at)

    def slots(self, text: str, at: int) -> list[list[Span]]:
        found, quoted = words(text), text[0] == '"'
        if quoted and text.count('"') == 1:
            fail("open-quote", at)
        if "*" in text and not quoted:
            if text.index("*") < len(text) - 1 or len(found) != 1 or len(found[0]) < 2:
                fail("bad-prefix", at)
            return [[(found[0], found[0] + "\U0010ffff")]]
        if not found:
            fail("no-words", at)
        if quoted or found[1:]:
            return [[(word, word)] for word in found]
        related = set(found).union(*(group for group in self.groups if found[0] in group))
        return [[(word, word) for word in related]]
