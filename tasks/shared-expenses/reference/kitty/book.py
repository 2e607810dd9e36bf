"""What is kept. Only facts as they were typed are stored; euro values are worked out on demand."""

import json
from fractions import Fraction
from pathlib import Path
from typing import NotRequired, TypedDict

from kitty.money import Table, added


class Entry(TypedDict):
    kind: str
    date: str
    note: str
    currency: str
    amount: int
    paid: Table  # empty in a refund, like `owed`: they follow from its spend
    owed: Table
    of: NotRequired[str]


class Statement(TypedDict):
    through: str
    balances: Table
    period: Table
    carried: Table


class AppRow(TypedDict):
    date: str
    note: str
    currency: str
    figures: Table


class Book:
    def __init__(self, path: Path) -> None:
        self.people: list[str] = []
        self.successors: dict[str, str] = {}
        self.decimals = {"EUR": 2}
        self.rates: dict[str, dict[str, str]] = {}
        self.entries: dict[str, Entry] = {}
        self.voided: list[str] = []
        self.statements: list[Statement] = []
        self.imported: list[AppRow] = []
        if path.exists():
            vars(self).update(json.loads(path.read_bytes()))

    def save(self, path: Path) -> None:
        fresh = path.with_suffix(".next")
        fresh.write_text(json.dumps(vars(self)))
        fresh.replace(path)

    def welcome(self, names: list[str]) -> None:
        self.people = list(dict.fromkeys(self.people + names))

    def current(self, name: str) -> str:
        while name in self.successors:
            name = self.successors[name]
        return name

    def joined(self, table: Table) -> Table:
        """Under current names, and without zeros."""
        total = added({self.current(name): units} for name, units in table.items())
        return {name: units for name, units in total.items() if units}

    def in_use(self, label: str) -> bool:
        return label in self.entries or label in self.voided

    def refunds(self, label: str) -> Table:
        return {key: entry["amount"] for key, entry in self.entries.items() if entry.get("of") == label}

    def cents_per_unit(self, currency: str, day: str) -> Fraction | None:
        if currency == "EUR":
            return Fraction(1)
        quotes = self.rates.get(currency, {})
        since = max((start for start in quotes if start <= day), default=None)
        return None if since is None else Fraction(quotes[since]) * 100 / int(10 ** self.decimals[currency])
