"""What the book's entries come to, at the rates known now."""

from fractions import Fraction
from typing import NamedTuple

from kitty.book import Book, Entry, Statement
from kitty.money import Table, added, divide, negated, spelt


class Sides(NamedTuple):
    paid: Table
    owed: Table

    def scaled(self, amount: int, seniority: list[str]) -> "Sides":
        return Sides(*(divide(amount, side, seniority) for side in self))


class Valuation:
    def __init__(self, book: Book) -> None:
        self.book = book
        self.original: dict[str, Sides] = {}
        self.euros: dict[str, Sides] = {}
        left: dict[str, tuple[Sides, Sides]] = {}
        for label, entry in book.entries.items():
            if "of" in entry:
                own, euros = left[entry["of"]]
                part = Fraction(entry["amount"], sum(own.paid.values()))
                value = round(part * sum(euros.paid.values()))
                self.original[label], own = self.give_back(entry["amount"], own)
                self.euros[label], euros = self.give_back(value, euros)
                left[entry["of"]] = own, euros
            else:
                left[label] = self.original[label], self.euros[label] = self.convert(entry)

    def convert(self, entry: Entry) -> tuple[Sides, Sides]:
        rate = self.book.cents_per_unit(entry["currency"], entry["date"])
        assert rate is not None  # checked on entry, and rates are never taken away
        own = Sides(entry["paid"], entry["owed"])
        return own, own.scaled(round(entry["amount"] * rate), self.book.people)

    def give_back(self, amount: int, remaining: Sides) -> tuple[Sides, Sides]:
        """The refund's figures, and what remains after it."""
        back = Sides(*map(negated, remaining.scaled(amount, self.book.people)))
        return back, Sides(*map(added, zip(remaining, back, strict=True)))

    def net(self, after: str = "", through: str = "9999-12-31") -> Table:
        dates = {label: entry["date"] for label, entry in self.book.entries.items()}
        chosen = [sides for label, sides in self.euros.items() if after < dates[label] <= through]
        return self.book.joined(added(side for paid, owed in chosen for side in (paid, negated(owed))))

    def pending(self) -> Table:
        if not self.book.statements:
            return {}
        sent = self.book.statements[-1]
        return self.book.joined(added([self.net(through=sent["through"]), negated(sent["balances"])]))

    def statement(self, day: str) -> Statement:
        previous = self.book.statements[-1]["through"] if self.book.statements else ""
        return Statement(
            through=day,
            balances=self.net(through=day),
            period=self.net(previous, day),
            carried=self.pending(),
        )

    def report(self) -> dict[str, object]:
        book, net = self.book, self.net()

        def shown(table: Table, decimals: int = 2) -> dict[str, str]:
            return {name: spelt(units, decimals) for name, units in table.items()}

        def both(sides: Sides, decimals: int) -> dict[str, object]:
            return {key: shown(book.joined(side), decimals) for key, side in sides._asdict().items()}

        entries = {}
        for label, entry in book.entries.items():
            original = both(self.original[label], book.decimals[entry["currency"]])
            entries[label] = both(self.euros[label], 2) | {
                "date": entry["date"],
                "note": entry["note"],
                "original": original | {"currency": entry["currency"]},
            }
        statements = [
            {key: shown(part) if isinstance(part, dict) else part for key, part in sent.items()}
            for sent in book.statements
        ]
        return {
            "balances": shown(
                {name: net.get(name, 0) for name in book.people if name not in book.successors}
            ),
            "entries": entries,
            "statements": statements,
            "pending": shown(self.pending()),
        }
