"""Reads spends, payments and refunds, and divides them in their own currency."""

import re
from datetime import date
from fractions import Fraction

from kitty.book import Book, Entry
from kitty.money import divide
from kitty.sums import units_of
from kitty.words import NAME, NUMBER, Line, Word

DAY = "[0-9]{4}-[0-9]{2}-[0-9]{2}"
LABEL = "#[A-Za-z0-9_-]+"
SHARER = rf"({NAME})(?:\*0*([1-9][0-9]{{0,2}})|=({NUMBER})(%?))?"
Shares = dict[str, Fraction]


def take_day(line: Line) -> Word:
    word = line.take(DAY)
    try:
        date.fromisoformat(word.text)
    except ValueError:
        raise word.fault("date") from None
    return word


def member(book: Book, word: Word) -> str:
    name = re.split("[*=]", word.text)[0].lower()
    if name not in book.people:
        raise word.fault("unknown")
    return name


class EntryReader:
    """Leaves the book alone, and takes from `following` the item lines that it uses."""

    def __init__(self, book: Book, line: Line, following: list[Line], entry: Entry) -> None:
        self.book, self.line, self.following, self.entry = book, line, following, entry

    def units(self, word: Word) -> int:
        return units_of(word, self.book.decimals[self.entry["currency"]])

    def price(self) -> int:
        figure = self.line.take()
        if re.fullmatch("[A-Z]{3}", self.line.ahead):
            code = self.line.take()
            if code.text not in self.book.decimals:
                raise code.fault("unknown")
            if self.book.cents_per_unit(code.text, self.entry["date"]) is None:
                raise code.fault("no-rate")
            self.entry["currency"] = code.text
        self.entry["amount"] = self.units(figure)
        return self.entry["amount"]

    def shares(self, line: Line, opener: Word, amount: int) -> Shares:
        exact: Shares = {}
        weights: dict[str, int] = {}
        while not (exact or weights) or line.ahead[:1] not in ("", '"'):
            word = line.take(SHARER)
            name = member(self.book, word)
            if name in exact or name in weights:
                raise word.fault("duplicate")
            _, weight, figure, percent = re.findall(SHARER, word.text)[0]
            if percent:
                exact[name] = amount * Fraction(figure) / 100
            elif figure:
                exact[name] = Fraction(self.units(word._replace(text=figure)))
            else:
                weights[name] = int(weight or 1)
            if line.ahead == "for":
                break
        rest = amount - sum(exact.values(), Fraction())
        if rest < 0 or (rest and not weights):
            raise opener.fault("split")
        return exact | {name: rest * weight / sum(weights.values()) for name, weight in weights.items()}

    def items(self) -> Shares:
        keyword = self.line.take()
        if not self.following:
            raise keyword.fault("split")
        consumed: Shares = {}
        while self.following:
            item = self.following.pop(0)
            item.check_encoding()
            item.take()
            cost = self.units(item.take())
            for name, share in self.shares(item, item.take("for"), cost).items():
                consumed[name] = consumed.get(name, 0) + share
            item.finish_with_note()
        return consumed

    def spend(self) -> None:
        amount, line = self.price(), self.line
        payers = self.shares(line, line.take("by"), amount)
        opener = line.take("for")
        sharers = self.items() if line.ahead == "items" else self.shares(line, opener, amount)
        self.entry["paid"] = divide(amount, payers, self.book.people)
        self.entry["owed"] = divide(amount, sharers, self.book.people)

    def pay(self) -> None:
        amount = self.price()
        self.line.take("from")
        self.entry["paid"] = {member(self.book, self.line.take(NAME)): amount}
        self.line.take("to")
        receiver = self.line.take(NAME)
        self.entry["owed"] = {member(self.book, receiver): amount}
        if self.entry["owed"] == self.entry["paid"]:
            raise receiver.fault("duplicate")

    def refund(self) -> None:
        figure = self.line.take()
        self.line.take("of")
        target = self.line.take(LABEL)
        label = self.entry["of"] = target.text[1:]
        spend = self.book.entries.get(label)
        if spend is None or spend["kind"] != "spend":
            raise target.fault("unknown")
        self.entry["currency"] = spend["currency"]
        self.entry["amount"] = self.units(figure)
        if self.entry["amount"] > spend["amount"] - sum(self.book.refunds(label).values()):
            raise figure.fault("too-much")
