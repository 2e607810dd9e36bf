"""A part of a document with its code found and weighed, ready for either side of a comparison."""

from bisect import bisect_right
from dataclasses import dataclass

from engram.audit.blocks import Block, find_code
from engram.audit.documents import Document
from engram.audit.features import Hashes
from engram.audit.prints import Prints, bases, take_prints
from engram.audit.result import Excerpt
from engram.audit.syntax import Span, Syntax

_EXCERPT_CHARACTERS = 12_000


@dataclass(frozen=True)
class Prepared:
    part: Document
    blocks: list[Block]  # without their trees
    notes: list[Span]  # where the text has long strings
    prints: Prints
    token_only: bool
    problem: str | None

    def code_at(self, span: Span) -> Excerpt:
        starts = bases(self.blocks)
        number = bisect_right(starts, span[0]) - 1
        block = self.blocks[number]
        text = block.source.decode(errors="replace")
        start, end = (
            len(block.source[: offset - starts[number]].decode(errors="replace")) for offset in span
        )
        excerpt = _lines(text, start, end, block.line)
        return Excerpt(block.line, block.line, excerpt.text) if block.in_one_line else excerpt

    def text_at(self, span: Span) -> Excerpt:
        start, end = span
        first = self.part.line + self.part.text.count("\n", 0, start)
        text = self.part.text[start:end]
        return Excerpt(first, first + text.count("\n"), text[:_EXCERPT_CHARACTERS])


def _lines(text: str, start: int, end: int, first_line: int) -> Excerpt:
    """The whole lines around a span, unless they are very long."""
    start = max(text.rfind("\n", 0, start) + 1, start - 200)
    end = min((text + "\n").find("\n", max(start, end - 1)), end + 200)
    excerpt = text[start:end].strip("\n")
    first = first_line + text.count("\n", 0, start + text[start:end].find(excerpt))
    return Excerpt(first, first + excerpt.count("\n"), excerpt[:_EXCERPT_CHARACTERS])


def prepare(part: Document, starter: Hashes) -> Prepared:
    contents = find_code(part.path, part.text, part.line)
    notes: list[Span] = []
    if contents.is_program:
        source = contents.blocks[0].source
        for start, end in contents.blocks[0].syntax.notes:
            note = source[start:end].decode(errors="replace")
            if (found := part.text.find(note, notes[-1][1] if notes else 0)) >= 0:
                notes.append((found, found + len(note)))
    blocks = [block._replace(syntax=Syntax()) for block in contents.blocks]
    return Prepared(
        part, blocks, notes, take_prints(contents, starter), contents.token_only, contents.problem
    )
