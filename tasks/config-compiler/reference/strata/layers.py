"""Follows includes, and lays statements over each other without evaluating anything."""

import os
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from strata import cfg, ini
from strata.model import Constant, Expression, Fault, Items, Key, Reference, Spot, Statement, Template


class Assigned(NamedTuple):
    expression: Expression
    spot: Spot


class Block(NamedTuple):
    base: "Node | None"  # what was there before; None leaves room for something inherited
    members: "dict[str, Node]"


class Extended(NamedTuple):
    base: "Node | None"
    additions: list[Assigned]


class Inherited(NamedTuple):
    original: "Node"
    through: Assigned


class Removed:
    pass


Node: TypeAlias = Expression | Assigned | Block | Extended | Inherited | Removed


def true_name(path: str) -> str:
    return os.path.relpath(os.path.realpath(path))


def statements_of(file: str, asked_at: Spot | None = None) -> list[Statement]:
    is_old = file.lower().endswith(".ini")
    try:
        with open(file, "rb") as stream:
            content = stream.read().removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
        text = content.decode()
    except (OSError, UnicodeDecodeError) as trouble:
        if isinstance(trouble, OSError) or not is_old:
            raise Fault("unreadable", asked_at, **({} if asked_at else {"file": file})) from None
        text = content.decode("latin-1")
    return ini.read(file, text) if is_old else cfg.Reader(file, text).body()


def owned(expression: Expression, key: Key) -> Expression:
    if isinstance(expression, Reference):
        return expression._replace(owner=key)
    if isinstance(expression, Items):
        return Items([owned(item, key) for item in expression.items])
    if isinstance(expression, Template):
        return Template(
            [part if isinstance(part, str) else part._replace(owner=key) for part in expression.parts]
        )
    return expression


class Stack:
    """A file and all that it includes."""

    def __init__(self, path: str) -> None:
        self.top = Block(None, {})
        self.absent: set[str] = set()
        first = true_name(path)
        self.files = {first: statements_of(first)}
        self._applied: set[tuple[str, Key]] = set()
        self._entered: dict[str, tuple[Key, Iterator[Statement]]] = {first: ((), iter(self.files[first]))}
        while self._entered:
            place, remaining = next(reversed(self._entered.values()))
            if (statement := next(remaining, None)) is None:
                self._entered.popitem()
            elif statement.verb.startswith("include"):
                self._include(statement, place + statement.key)
            else:
                self._apply(statement, place + statement.key)

    def _include(self, statement: Statement, place: Key) -> None:
        assert isinstance(statement.operand, Constant)
        if "\0" in (path := str(statement.operand.value)):
            raise Fault("unreadable", statement.spot)
        file = true_name(os.path.join(os.path.dirname(statement.spot.file), path) or ".")
        if file in self._entered:
            chain = list(self._entered)
            raise Fault("include-cycle", statement.spot, chain=chain[chain.index(file) :])
        if statement.verb == "include?" and not os.path.exists(file):
            self.absent.add(file)
        elif (file, place) not in self._applied:
            self._applied.add((file, place))
            if file not in self.files:
                self.files[file] = statements_of(file, statement.spot)
            self._entered[file] = place, iter(self.files[file])

    def _open(self, key: Key) -> dict[str, Node]:
        members = self.top.members
        for name in key:
            if not isinstance(found := members.get(name), Block):
                found = members[name] = Block(found, {})
            members = found.members
        return members

    def _apply(self, statement: Statement, key: Key) -> None:
        members, name = self._open(key[:-1]), key[-1]
        assigned = Assigned(owned(statement.operand, key), statement.spot)
        if statement.verb == "open":
            self._open(key)
        elif statement.verb == "+=":
            if not isinstance(found := members.get(name), Extended):
                found = members[name] = Extended(found, [])
            found.additions.append(assigned)
        else:
            members[name] = assigned if statement.verb == "=" else Removed()
