"""What a piece of code is made of, in five views: hashes, each with the offset where it stands."""

import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engram.audit.forms import UNORDERED
from engram.audit.syntax import Syntax

Hashes = NDArray[np.uint64]
Offsets = NDArray[np.int64]

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_SHIFT = np.uint64(29)
_WORD = re.compile(r"\w+")
EXACT_RUN = 12  # tokens in a row by which starter code is known


RENAMED_RUN = 11  # and by which textbook code is
_PLUMBING = """PRAGMA row_factory isolation_level check_same_thread executescript rollback send_response
    send_header end_headers wfile rfile BaseHTTPRequestHandler HTTPServer ThreadingHTTPServer serve_forever
    log_message urlparse urlsplit parse_qs JSONDecodeError Row"""


class View(IntEnum):
    TOKENS = 0  # runs of tokens, names left out
    SUBTREES = 1  # small subtrees and their nesting, names left out
    FLOW = 2  # the uses that one variable is put to
    LITERALS = 3  # numbers, strings and what is called
    NAMES = 4  # the author's own names: the weakest evidence


class Features(NamedTuple):
    """In order of offset."""

    hashes: Hashes
    offsets: Offsets
    views: NDArray[np.uint8]


_Group = tuple[View, Hashes, Offsets]


@lru_cache(maxsize=2**16)
def _hash(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def _hashes(texts: Iterable[str]) -> Hashes:
    return np.fromiter(map(_hash, texts), np.uint64)


def mix(first: Hashes, *others: Hashes | np.uint64) -> Hashes:
    for other in others:
        first = (first ^ (first >> _SHIFT)) * _MULTIPLIER + other
    return (first ^ (first >> _SHIFT)) * _MULTIPLIER


def _runs(items: Hashes, length: int) -> Hashes:
    count = max(0, len(items) - length + 1)
    return mix(*(items[skip : skip + count] for skip in range(length)))


class Tokens:
    """The tokens of some pieces of code, each placed at its own base offset."""

    def __init__(self, pieces: Sequence[tuple[int, Syntax]]) -> None:
        self.all_offsets = np.array([base + t[0] for base, piece in pieces for t in piece.tokens], np.int64)
        kinds = _hashes([token[1] for _, piece in pieces for token in piece.tokens])
        spoken = kinds != 0
        self.offsets, self.kinds = self.all_offsets[spoken], kinds[spoken]
        self.names = _hashes([token[2] for _, piece in pieces for token in piece.tokens])[spoken]

    def plumbing(self) -> Offsets:
        """The places of the names that open a database or answer over HTTP."""
        return np.flatnonzero(np.isin(self.names, _hashes(_PLUMBING.split())))

    def exact_runs(self) -> Hashes:
        return _runs(self.kinds + self.names, EXACT_RUN)

    def renamed_runs(self) -> Hashes:
        """The same under any names, whatever stands around them."""
        count = max(0, len(self.kinds) - RENAMED_RUN + 1)
        places = range(RENAMED_RUN)
        return mix(*((self.kinds + self._back * (self._back <= n))[n : n + count] for n in places))

    def groups(self) -> Iterator[_Group]:
        yield View.TOKENS, _runs(self.kinds, 5), self.offsets[2:-2]
        yield View.TOKENS, _runs(self.kinds + self._back, 7), self.offsets[3:-3]

    @cached_property
    def _back(self) -> Hashes:
        """How far back a name last stood: it survives renaming, and tells `a[i] = a[j]` from `a[i] = b[k]`"""

        order = np.argsort(self.names, kind="stable")
        repeated = (np.diff(self.names[order]) == 0) & (self.names[order[1:]] != 0)
        back = np.zeros(len(order), np.uint64)
        back[order[1:][repeated]] = np.diff(order)[repeated]
        back[back > 12] = 0
        return back


class _Table:
    """Trees as columns. Row 0 stands above every root."""

    def __init__(self, pieces: Sequence[tuple[int, Syntax]]) -> None:
        rows = [("", "", 0, 0, 0, True, 0)]
        for base, piece in pieces:
            pending = [(node, 0, 0, base) for node in reversed(piece.tree)]
            while pending:
                node, parent, place, scope = pending.pop()
                is_statement, start = node.is_statement, base + node.start
                while not node.label and node.children:  # a variable that was seen through
                    node = node.children[0]
                if not node.label:
                    continue
                row = len(rows)
                rows.append((node.label, node.text, start, parent, place, is_statement, scope))
                if children := node.children:
                    if node.label == "function":
                        scope = start + 1
                    step = node.label not in UNORDERED
                    for index in range(len(children) - 1, -1, -1):
                        pending.append((children[index], row, index * step, scope))
        self.labels, self.texts, *numbers = zip(*rows, strict=True)
        self.offsets, self.parents, places, statements, scopes = np.array(numbers, np.int64)
        self.kinds, self.words = _hashes(self.labels), _hashes(self.texts)
        self.is_statement = statements.astype(bool)
        self.places = np.where(self.is_statement, 9, np.minimum(places, 3)).astype(np.uint64)
        self.scopes = scopes.astype(np.uint64)

    def where(self, *labels: str) -> NDArray[np.bool_]:
        return np.asarray((self.kinds == _hashes(labels)[:, None]).any(axis=0))

    def grown(self, own: Hashes, below: Hashes) -> Hashes:
        """Subtrees one level deeper than `below`, without the bodies of statements."""
        sums = np.zeros(len(own), np.uint64)
        inner = ~self.is_statement
        np.add.at(sums, self.parents[inner], mix(below, self.places)[inner])
        return mix(own, sums)


def _tree_groups(table: _Table) -> Iterator[_Group]:
    kinds, parents, offsets = table.kinds, table.parents, table.offsets
    loose = table.where("loose name", "loose string", "loose number", "")
    is_inner = np.zeros(len(kinds), bool)
    is_inner[parents] = True
    is_inner[0] = False
    one = table.grown(kinds, kinds)
    two = table.grown(kinds, one)
    three = table.grown(kinds, two)
    has_two = np.zeros(len(kinds), bool)
    has_two[parents[is_inner & ~table.is_statement]] = True
    has_two[0] = False
    setting = mix(kinds[parents], table.places, kinds[parents[parents]])
    yield View.SUBTREES, mix(one, setting)[is_inner], offsets[is_inner]
    yield View.SUBTREES, two[has_two], offsets[has_two]
    yield View.SUBTREES, three[has_two], offsets[has_two]
    nested = table.is_statement & ~loose & ~table.where("function", "class")[parents] & (parents > 0)
    yield View.SUBTREES, mix(two, one[parents])[nested], offsets[nested]

    uses = np.flatnonzero(table.where("name"))
    variables = mix(table.words, table.scopes)[uses]
    order = np.argsort(variables, kind="stable")
    uses, variables = uses[order], variables[order]
    use = mix(one[parents], table.places)[uses]
    wide_use = mix(use, table.places[parents[uses]], kinds[parents[parents[uses]]])
    again = np.flatnonzero(np.diff(variables) == 0) + 1
    first = np.searchsorted(variables, variables[again])
    yield View.FLOW, mix(use[again] + use[again - 1]), offsets[uses[again]]
    yield (
        View.FLOW,
        mix(mix(kinds[parents], table.places)[uses[first]], wide_use[again]),
        offsets[uses[again]],
    )
    origin = np.zeros(len(kinds), np.uint64)
    origin[uses[again]] = use[first]
    joined = table.grown(kinds, kinds + origin)
    yield View.FLOW, joined[is_inner & (joined != one)], offsets[is_inner & (joined != one)]

    calls = table.where("call")
    is_own = calls & np.isin(table.words, table.words[table.where("function", "class")])
    literal = table.where("number", "string", "constant", "loose string", "loose number") | (calls & ~is_own)
    naming = table.where("name", "member", "keyword", "function", "class", "loose name") | is_own
    spelled = np.where(naming, kinds, mix(kinds, table.words))
    yield View.LITERALS, spelled[literal], offsets[literal]
    in_place = literal & ~loose
    yield View.LITERALS, mix(spelled, spelled[parents], table.places)[in_place], offsets[in_place]
    spelled_one = table.grown(spelled, spelled)
    yield View.LITERALS, spelled_one[is_inner], offsets[is_inner]
    yield View.NAMES, table.words[naming], offsets[naming]
    yield _phrases(table)


def _phrases(table: _Table) -> _Group:
    """Pairs of words in strings, so that a message or a query that was edited still counts."""
    pairs: list[str] = []
    rows: list[int] = []
    for row in np.flatnonzero(table.where("string")).tolist():
        if " " in table.texts[row]:
            words = _WORD.findall(table.texts[row].lower())[:30]
            pairs += map(str.__add__, words, words[1:])
            rows += [row] * (len(words) - 1)
    return View.LITERALS, _hashes(pairs), table.offsets[np.array(rows, np.int64)]


def features(pieces: Sequence[tuple[int, Syntax]], tokens: Tokens) -> Features:
    groups = [*tokens.groups(), *_tree_groups(_Table(pieces))]
    sizes = [len(hashes) for _, hashes, _ in groups]
    numbers = np.repeat(np.arange(len(groups), dtype=np.uint64), sizes)
    hashes = mix(np.concatenate([hashes for _, hashes, _ in groups]), numbers)
    offsets = np.concatenate([offsets for _, _, offsets in groups])
    views = np.repeat(np.array([view for view, _, _ in groups], np.uint8), sizes)
    order = np.argsort(offsets, kind="stable")
    return Features(hashes[order], offsets[order], views[order])
