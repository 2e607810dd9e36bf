"""How a command or a feed is turned down, and the rules for values."""

import re
from collections import namedtuple

Item = namedtuple("Item", "sku title cents stock")
PATTERNS = {
    "sku": re.compile("[A-Za-z0-9._-]{1,40}"),
    "title": re.compile(".{1,2000}", re.DOTALL),
    "price": re.compile(r"(?=.*[1-9])[0-9]{1,7}(\.[0-9]{1,2})?"),
    "stock": re.compile("[0-9]{1,7}"),
}
SHOWN = 20


class Declined(Exception):
    def __init__(self, word: str, **details: object) -> None:
        self.answer = {"error": word, **details}


class Halt(Exception):
    """A problem that ends the reading: its line and its kind."""


class Problems:
    def __init__(self) -> None:
        self.count = 0
        self.first: list[dict[str, object]] = []

    def add(self, line: int, kind: str, **where: str) -> None:
        self.count += 1
        if self.count <= SHOWN:
            self.first.append({"line": line, "kind": kind, **where})

    def accept(self, line: int, row: dict[str, str], patterns: dict[str, re.Pattern[str]]) -> bool:
        before = self.count
        for field, pattern in patterns.items():
            if not pattern.fullmatch(row[field]):
                self.add(line, "value", field=field)
        return self.count == before

    def item(self, line: int, row: dict[str, str]) -> Item | None:
        if not self.accept(line, row, PATTERNS):
            return None
        units, _, fraction = row["price"].partition(".")
        return Item(row["sku"].upper(), row["title"], int(units + fraction.ljust(2, "0")), int(row["stock"]))

    def conclude(self) -> None:
        if self.count:
            raise Declined("rejected", count=self.count, problems=self.first[:SHOWN])
