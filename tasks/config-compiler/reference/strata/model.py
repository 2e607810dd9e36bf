"""What both formats are read into."""

import re
from typing import NamedTuple, TypeAlias

Key = tuple[str, ...]
NAME = r"[A-Za-z_][A-Za-z0-9_-]*"
KEY = re.compile(rf"{NAME}(?:\.{NAME})*")


class Spot(NamedTuple):
    file: str
    line: int
    column: int


class Fault(Exception):
    def __init__(self, kind: str, spot: Spot | None = None, **more: object) -> None:
        self.report = {"kind": kind, **(spot._asdict() if spot else {}), **more}


class Constant(NamedTuple):
    value: str | int | None


class Reference(NamedTuple):
    dots: int  # 0 starts from the top
    names: Key
    spot: Spot
    owner: Key = ()  # the setting that it helps to define, once the file has its place


class Template(NamedTuple):
    parts: list[str | Reference]


class Items(NamedTuple):
    items: "list[Expression]"


Expression: TypeAlias = Constant | Reference | Template | Items


class Statement(NamedTuple):
    verb: str  # =, +=, open, unset, include or include?
    key: Key  # from the top of its file; for an include, the block in which it stands
    spot: Spot
    operand: Expression = Constant(None)


class Claims:
    """What one file has said so far, in order to find duplicates."""

    def __init__(self, is_value: bool = False) -> None:
        self.is_value = is_value
        self.inner: dict[str, Claims] = {}

    def add(self, statement: Statement) -> None:
        if statement.verb not in ("=", "open", "unset"):
            return
        block = self
        for name in statement.key if statement.verb == "open" else statement.key[:-1]:
            block = block.inner.setdefault(name, Claims())
            if block.is_value:
                raise Fault("duplicate", statement.spot)
        if statement.verb == "unset":
            block.inner.pop(statement.key[-1], None)
        elif statement.verb == "=":
            if statement.key[-1] in block.inner:
                raise Fault("duplicate", statement.spot)
            block.inner[statement.key[-1]] = Claims(not isinstance(statement.operand, Reference))
