"""Carries out a file of slips. No instruction touches the book until it has been read to its end."""

from fractions import Fraction

from kitty.book import Book, Entry
from kitty.entries import LABEL, EntryReader, member, take_day
from kitty.valuation import Valuation
from kitty.words import NAME, NUMBER, Fault, Line, Word, lines_of


def person(book: Book, line: Line) -> None:
    names = [line.take(NAME)]
    while line.ahead:
        names.append(line.take(NAME))
    book.welcome([name.text.lower() for name in names])


def currency(book: Book, line: Line) -> None:
    code, decimals = line.take("[A-Z]{3}"), int(line.take("[0-3]").text)
    line.finish()
    if book.decimals.setdefault(code.text, decimals) != decimals:
        raise code.fault("duplicate")


def void(book: Book, line: Line) -> None:
    word = line.take(LABEL)
    line.finish()
    if word.text[1:] not in book.entries:
        raise word.fault("unknown")
    for label in [word.text[1:], *book.refunds(word.text[1:])]:
        del book.entries[label]
        book.voided.append(label)


def close(book: Book, line: Line) -> None:
    day = take_day(line)
    line.finish()
    if book.statements and day.text <= book.statements[-1]["through"]:
        raise day.fault("closed")
    book.statements.append(Valuation(book).statement(day.text))


def merge(book: Book, line: Line) -> None:
    former = book.current(member(book, line.take(NAME)))
    line.take("into")
    latter = book.current(member(book, line.take(NAME)))
    line.finish()
    if former != latter:
        book.successors[former] = latter


def rate(book: Book, line: Line, day: str) -> None:
    code = line.take("(?!EUR)[A-Z]{3}")
    if code.text not in book.decimals:
        raise code.fault("unknown")
    quote = line.take(NUMBER, "amount")
    if not Fraction(quote.text):
        raise quote.fault("amount")
    line.finish()
    book.rates.setdefault(code.text, {})[day] = quote.text


def check_fix(book: Book, word: Word, entry: Entry) -> None:
    before = book.entries.get(word.text[1:])
    if before is None or before["kind"] != entry["kind"]:
        raise word.fault("unknown")
    returned = sum(book.refunds(word.text[1:]).values())
    if returned and (returned > entry["amount"] or before["currency"] != entry["currency"]):
        raise word.fault("refunded")


def dated(book: Book, line: Line, following: list[Line]) -> None:
    fixing = line.ahead == "fix" and line.take()
    day = take_day(line).text
    kind = line.take("spend|pay" if fixing else "spend|pay|refund|rate").text
    if kind == "rate":
        rate(book, line, day)
        return
    word = line.take(LABEL)
    entry = Entry(kind=kind, date=day, note="", currency="EUR", amount=0, paid={}, owed={})
    reader = EntryReader(book, line, following, entry)
    {"spend": reader.spend, "pay": reader.pay, "refund": reader.refund}[kind]()
    entry["note"] = line.finish_with_note()
    if fixing:
        check_fix(book, word, entry)
    elif book.in_use(word.text[1:]):
        raise word.fault("duplicate")
    book.entries[word.text[1:]] = entry


UNDATED = {action.__name__: action for action in (person, currency, void, close, merge)}


def instructions(content: bytes) -> list[list[Line]]:
    """Each is a line and, for an itemised bill, its items."""
    groups: list[list[Line]] = []
    for line in lines_of(content):
        if line.ahead == "+" and groups and any(piece[0] == "items" for piece in groups[-1][0].pieces):
            groups[-1].append(line)
        else:
            groups.append([line])
    return groups


def post(book: Book, content: bytes) -> list[Fault]:
    faults = []
    for line, *following in instructions(content):
        try:
            line.check_encoding()
            if line.ahead in UNDATED:
                UNDATED[line.take().text](book, line)
            else:
                dated(book, line, following)
        except Fault as fault:
            faults.append(fault)
    return faults
