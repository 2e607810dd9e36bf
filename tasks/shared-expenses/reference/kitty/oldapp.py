"""Exports from the phone app."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from datetime import date
from fractions import Fraction
from itertools import count

from kitty.book import AppRow, Book, Entry
from kitty.money import divide
from kitty.words import NAME, Fault, Word

HEADING = re.compile(r'(?im)^[ "]*date[ "]*([,;])[ "]*description[ "]*\1[ "]*currency[ "]*(?:\1|\r?$)')
FIGURE = r"(?:[0-9]+|[0-9]{1,3}(?:,[0-9]{3})+)(?:\.[0-9]+)?"


def records(text: str, start: int, separator: str) -> Iterator[list[Word]]:
    first = line = text.count("\n", 0, start) + 1
    reader = csv.reader(io.StringIO(text[start:], newline=""), delimiter=separator, skipinitialspace=True)
    for fields in reader:
        if fields and fields[0].strip():
            yield [Word(field.strip(), line, column) for column, field in enumerate(fields, 1)]
        line = first + reader.line_num


def people_in(headings: list[Word]) -> list[str]:
    names = []
    for heading in headings:
        bare = "".join(c for c in unicodedata.normalize("NFD", heading.text) if not unicodedata.combining(c))
        name = "_".join(re.findall("[a-z0-9]+", bare.lower()))
        if name in names or not re.fullmatch(NAME, name):
            raise heading.fault("duplicate" if name in names else "syntax")
        names.append(name)
    return names


def day_in(cell: Word) -> str:
    found = re.fullmatch(r"(?P<y>\d{4})-(?P<m>\d\d)-(?P<d>\d\d)", cell.text) or re.fullmatch(
        r"(?P<d>\d\d?)([./])(?P<m>\d\d?)\2(?P<y>\d{4})", cell.text
    )
    if found is None:
        raise cell.fault("date")
    try:
        return date(*map(int, found.group("y", "m", "d"))).isoformat()
    except ValueError:
        raise cell.fault("date") from None


def figure_in(cell: Word, separator: str, decimals: int) -> int:
    text = cell.text.translate(str.maketrans(",.", ".,")) if separator == ";" else cell.text
    if not re.fullmatch(rf"|-?{FIGURE}|\({FIGURE}\)", text):
        raise cell.fault("amount")
    units = Fraction(text.replace(",", "").replace("(", "-").rstrip(")") or 0) * 10**decimals
    if units.denominator > 1:
        raise cell.fault("amount")
    return int(units)


class Importer:
    def __init__(self, book: Book) -> None:
        self.book = book
        self.counts = {"added": 0, "known": 0}
        self.unmatched = Counter(map(self.likeness, book.imported))
        self.labels = (f"old-{n}" for n in count(1) if not book.in_use(f"old-{n}"))

    def likeness(self, row: AppRow) -> object:
        return row["date"], row["note"], row["currency"], frozenset(self.book.joined(row["figures"]).items())

    def read(self, cells: list[Word], names: list[str], separator: str) -> AppRow:
        cells += [Word("", cells[0].line, column) for column in range(len(cells) + 1, 4)]
        day, code = day_in(cells[0]), cells[2].text.upper() or "EUR"
        if code not in self.book.decimals:
            raise cells[2].fault("unknown")
        for surplus in cells[3 + len(names) :]:
            if surplus.text:
                raise surplus.fault("syntax")
        figures = {
            name: units
            for name, cell in zip(names, cells[3:], strict=False)
            if (units := figure_in(cell, separator, self.book.decimals[code]))
        }
        if figures and self.book.cents_per_unit(code, day) is None:
            raise cells[2].fault("no-rate")
        if len({units > 0 for units in figures.values()}) == 1 or abs(sum(figures.values())) > len(figures):
            raise cells[0].fault("split")
        return AppRow(date=day, note=cells[1].text, currency=code, figures=figures)

    def enter(self, row: AppRow) -> None:
        if self.unmatched[self.likeness(row)] > 0:
            self.unmatched[self.likeness(row)] -= 1
            self.counts["known"] += 1
            return
        owed = {name: -units for name, units in row["figures"].items() if units < 0}
        credit = {name: units for name, units in row["figures"].items() if units > 0}
        amount = sum(owed.values())
        self.book.entries[next(self.labels)] = Entry(
            kind="spend",
            date=row["date"],
            note=row["note"],
            currency=row["currency"],
            amount=amount,
            paid=divide(amount, credit, self.book.people),
            owed=owed,
        )
        self.book.imported.append(row)
        self.counts["added"] += 1

    def load(self, content: bytes) -> list[Fault]:
        try:
            text = content.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = content.decode("cp1252", "replace")
        heading = HEADING.search(text)
        if heading is None:
            return [Fault(1, 1, "syntax")]
        rows = records(text, heading.start(), heading[1])
        try:
            names = people_in(next(rows)[3:])
        except Fault as fault:
            return [fault]
        self.book.welcome(names)
        faults = []
        for cells in rows:
            try:
                if (row := self.read(cells, names, heading[1]))["figures"]:
                    self.enter(row)
            except Fault as fault:
                faults.append(fault)
        return faults
