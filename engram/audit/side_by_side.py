"""Lining up the two sides of a match, for a person to judge."""

import re
import textwrap
from itertools import zip_longest
from typing import NamedTuple

from rapidfuzz.distance import Indel, Levenshtein

from engram.audit.result import Excerpt, Match
from engram.audit.syntax import KEYWORDS

_NAME = re.compile(r"[^\W\d]\w*")
_PIECE = re.compile(r"\w+|\s+|.", re.DOTALL)


class Cell(NamedTuple):
    number: int | None
    pieces: list[tuple[str, bool]]  # each with whether the other side has it too


class Row(NamedTuple):
    alike: bool  # the same but for names
    suspect: Cell
    protected: Cell


def _shape(line: str) -> str:
    return "".join(_NAME.sub(lambda name: name[0] if name[0] in KEYWORDS else "x", line).split())


def _numbered(excerpt: Excerpt) -> list[tuple[int | None, str]]:
    lines = enumerate(textwrap.dedent(excerpt.text).split("\n"), excerpt.first_line)
    return [(min(number, excerpt.last_line), line) for number, line in lines if line.strip()]


def _row(left: tuple[int | None, str], right: tuple[int | None, str], *, alike: bool) -> Row:
    sides = [_PIECE.findall(text) for _, text in (left, right)]
    shared: tuple[set[int], set[int]] = (set(), set())
    folded = [[piece.lower().strip() for piece in side] for side in sides]
    for block in Levenshtein.editops(*folded).as_matching_blocks():
        shared[0].update(range(block.a, block.a + block.size))
        shared[1].update(range(block.b, block.b + block.size))
    cells = [
        Cell(number, [(piece, place in same or piece.isspace()) for place, piece in enumerate(pieces)])
        for (number, _), pieces, same in zip((left, right), sides, shared, strict=True)
    ]
    return Row(alike, *cells)


def rows(match: Match) -> list[Row]:
    suspect, protected = match.suspect, match.protected
    if match.kind != "code":
        return [_row((suspect.first_line, suspect.text), (protected.first_line, protected.text), alike=True)]
    left, right = _numbered(suspect), _numbered(protected)
    shapes = [[_shape(line) for _, line in side] for side in (left, right)]
    lined_up: list[Row] = []
    done_left = done_right = 0
    # As many like lines as can be: the fewest edits would rather pair unlike ones than skip moved code.
    for block in Indel.opcodes(*shapes).as_matching_blocks():
        unlike = zip_longest(left[done_left : block.a], right[done_right : block.b], fillvalue=(None, ""))
        done_left, done_right = block.a + block.size, block.b + block.size
        like = zip(left[block.a : done_left], right[block.b : done_right], strict=True)
        lined_up += [_row(*pair, alike=False) for pair in unlike]
        lined_up += [_row(*pair, alike=True) for pair in like]
    return lined_up
