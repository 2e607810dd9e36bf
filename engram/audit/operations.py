"""What a whole program computes: its operations, and which of them feeds which.

Branches, loops, variables and the program's own functions are seen through, so this is what is left of a
copy whose control flow was rewritten.
"""

import re
from collections import defaultdict
from collections.abc import Container, Iterator
from functools import cached_property
from itertools import combinations, pairwise
from statistics import fmean
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from engram.audit.forms import UNORDERED
from engram.audit.scores import Agreement
from engram.audit.tree import Node

_STRUCTURE = frozenset(
    ["", "if", "loop", "function", "class", "return", "yield", "parameters", "and", "or", "assign"]
)
_PRINTS = frozenset(["print", "println", "printf"])
_WORD = re.compile(r"\w+")
_PLACEHOLDER = re.compile(r"\\[nt]|%[-\d.]{0,8}[sdfn]")
_MOST_HOPS = 40  # from an operand back to what made it
_MOST_USES = 16  # of one value, since they are taken in pairs

Keys = NDArray[np.uint32]
_Variable = tuple[str, str]  # its function, and its name

# What stands for a value that no operation of the program made.
_ITEM, _PART, _GIVEN = (Node(label, 0, []) for label in ("item", "part", "given"))


class Operations(NamedTuple):
    """Sorted sets of hashes."""

    kinds: Keys
    feeds: Keys  # an operation, with one that makes an operand of it
    siblings: Keys  # two operations on one value
    strings: Keys

    def agreement(self, other: "Operations") -> Agreement:
        """The mean of Dice's coefficients, in which a kind that both lack has no say."""
        shares = [
            2 * len(np.intersect1d(ours, theirs, assume_unique=True)) / (len(ours) + len(theirs) + 1)
            for ours, theirs in zip(self, other, strict=True)
            if len(ours) or len(theirs)
        ]
        return Agreement(fmean(shares or [0]), (len(self.feeds) * len(other.feeds)) ** 0.5)


def _targets(node: Node) -> list[Node]:
    """The variables that an assignment or a loop sets."""
    head = [child for child in node.children if node.label == "assign" or not child.is_statement]
    counts_from_a_number = node.label == "loop" and len(head) > 2 and head[-1].label == "number"
    return [child for child in head[: 1 if counts_from_a_number else -1] if child.label == "name"]


def _parameters(function: Node) -> list[str]:
    lists = [child for child in function.children if child.label == "parameters"]
    return [each.text for parameters in lists for each in parameters.children if each.label == "name"]


class _Flow:
    """Where each value comes from, whatever the order of the statements."""

    def __init__(self, tree: list[Node]) -> None:
        self.scopes: dict[Node, str] = {}
        pending = [(node, "") for node in tree]
        while pending:
            node, scope = pending.pop()
            if node not in self.scopes:
                self.scopes[node] = scope
                pending += [
                    (each, node.text if node.label == "function" else scope) for each in node.children
                ]
        self.functions = {node.text: node for node in self.scopes if node.label == "function" and node.text}
        # A string that picks a field out of a record is a name, and as easily changed.
        keys = [node.children[1] for node in self.scopes if node.label == "index" and len(node.children) == 2]
        self._fields = {key.text for key in keys if key.label == "string" and key.text.isidentifier()}
        self._origins: dict[Node | _Variable, list[Node]] = {}

    @cached_property
    def _locals(self) -> set[_Variable]:
        found = {(name, each) for name, function in self.functions.items() for each in _parameters(function)}
        for node, scope in self.scopes.items():
            if node.label in ("assign", "loop"):
                found.update((scope, target.text) for target in _targets(node))
        return found

    def _variable(self, name: Node) -> _Variable:
        local = self.scopes[name], name.text
        return local if local in self._locals else ("", name.text)

    @cached_property
    def _values(self) -> dict[_Variable, list[Node]]:
        """All that each variable is given. A function's results stand under the name `return`."""
        values = defaultdict(list)
        for node, scope in self.scopes.items():
            if node.label in ("assign", "loop"):
                value = (
                    _ITEM if node.label == "loop" else node.children[1] if len(node.children) == 2 else _PART
                )
                for target in _targets(node):
                    values[self._variable(target)].append(value)
            elif node.label.startswith("update ") and node.children and node.children[0].label == "name":
                values[self._variable(node.children[0])].append(node)
            elif node.label == "return" and len(node.children) == 1:
                values[scope, "return"].append(node.children[0])
            elif node.label == "call" and node.text in self.functions:
                names = _parameters(self.functions[node.text])
                for name, argument in zip(reversed(names), reversed(node.children), strict=False):
                    values[node.text, name].append(argument)
        return values

    def _passes_on(self, node: Node) -> list[Node] | None:
        if node.label == "name":
            return self._values.get(self._variable(node), [_GIVEN])
        if node.label == "call" and node.text in self.functions:
            return self._values.get((node.text, "return"), [])
        if node.label == "if":
            return node.children[1:]
        return node.children[-1:] if node.label in ("", "assign") else None

    def origins(self, operand: Node) -> list[Node]:
        """The operations and literals whose value it may be."""
        key = self._variable(operand) if operand.label == "name" else operand
        if key not in self._origins:
            found, reached = [], [operand]
            for node in reached:
                if (sources := self._passes_on(node)) is None:
                    found.append(node)
                elif len(reached) < _MOST_HOPS:
                    reached += dict.fromkeys(each for each in sources[:_MOST_HOPS] if each not in reached)
            self._origins[key] = found
        return self._origins[key]

    def is_literal(self, node: Node) -> bool:
        return (
            node.text not in self._fields if node.label == "string" else node.label in ("number", "constant")
        )

    def literal(self, operand: Node) -> str:
        """Its spelling if it can be one literal only."""
        origins = self.origins(operand)
        if origins and all(map(self.is_literal, origins)):
            spellings = set(map(_spelling, origins))
            return spellings.pop() if len(spellings) == 1 else ""
        return ""


def _spelling(node: Node) -> str:
    if node.label == "string":
        return "string " + (" ".join(_WORD.findall(_PLACEHOLDER.sub(" ", node.text).lower())) or node.text)
    if node.label in ("number", "constant", "call"):
        return f"{node.label} {node.text}"
    return node.label.removeprefix("update ")


def _only_words_it(node: Node) -> bool:
    """Output can be put together in any number of ways."""
    while node.label == "+" and node.children and all(each.label != "string" for each in node.children):
        node = node.children[0]
    return (
        node.label in ("string", "+") or (node.label == "call" and node.text in _PRINTS) or _is_stream(node)
    )


def _is_stream(node: Node) -> bool:
    return node.label == "member" and node.text in ("in", "out")


def _applications(flow: _Flow, left_out: Container[int]) -> Iterator[tuple[str, list[Node]]]:
    """Each operation with its operands. `a < b < c` is two."""
    for node in flow.scopes:
        is_operation = node.text not in flow.functions if node.label == "call" else bool(node.children)
        if is_operation and not (node.label in _STRUCTURE or node.start in left_out or _only_words_it(node)):
            operands = [child for child in node.children if not _is_stream(child)]
            for group in map(list, pairwise(operands)) if node.label == "<" else [operands]:
                yield _spelling(node), group


def _keys(texts: set[str]) -> Keys:
    return np.unique(np.array([crc32(text.encode(errors="replace")) for text in texts], np.uint32))


def find_operations(tree: list[Node], left_out: Container[int]) -> Operations:
    """`left_out` holds the offsets of code that the author was given, or that everyone writes alike."""
    flow = _Flow(tree)
    shapes: dict[Node, str] = {}
    kinds, feeds = set(), set()
    uses: defaultdict[Node | frozenset[Node], set[str]] = defaultdict(set)
    for kind, operands in _applications(flow, left_out):
        fixed = [flow.literal(operand) for operand in operands]
        shape = f"{kind}{(sorted(fixed) if kind in UNORDERED else fixed)[:_MOST_USES]}"
        kinds.add(kind)
        for place, (operand, literal) in enumerate(zip(operands, fixed, strict=True)):
            origins = flow.origins(operand)
            for origin in origins:
                if origin.children:
                    if origin not in shapes:
                        inner = sorted(flow.literal(each) for each in origin.children if not _is_stream(each))
                        shapes[origin] = f"{_spelling(origin)}{inner[:_MOST_USES]}"
                    feeds.add(shape + shapes[origin])
                    uses[origin].add(f"{shape}{0 if kind in UNORDERED else place}")
            if operand.label == "name" and not literal:
                uses[frozenset(origins)].add(f"{shape}0")
    siblings = {a + b for each in uses.values() for a, b in combinations(sorted(each)[:_MOST_USES], 2)}
    literals = [node for node in flow.scopes if flow.is_literal(node) and node.start not in left_out]
    strings = {_spelling(node) for node in literals if node.label == "string"}
    return Operations(*map(_keys, (kinds, feeds, siblings, strings)))
