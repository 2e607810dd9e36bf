"""Reads instructions, and keeps the file of entries."""

import json
from bisect import bisect_right
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any

from payroll import instructions as do
from payroll import vocabulary as a
from payroll.books import Books
from payroll.vocabulary import Refused
from plumbing import now

Readers = list[Callable[[str], Any]]
# What to do, the words that it needs, and the words that it may have after those.
ENTRIES: dict[str, tuple[Callable[..., do.Proposal], Readers, Readers]] = {
    "hire": (do.hire, [a.name, a.zone], []),
    "rate": (do.rate, [a.name, a.day, a.wage], []),
    "shift": (do.shift, [a.name, a.name, a.name, a.clock_time, a.clock_time], []),
    "void": (do.void, [a.name], []),
    "holiday": (do.holiday, [a.day], []),
    "levy": (do.levy, [a.year, a.percent, a.amount], []),
    "accounts": (do.accounts, [a.name, a.account], [a.account] * 4),
    "run": (do.run, [a.monday], []),
    "punches": (do.punches, [Path], []),
}
QUESTIONS: dict[str, tuple[Callable[..., do.Reply], Readers, Readers]] = {
    "week": (do.week, [a.name, a.monday], []),
    "slip": (do.slip, [a.name, a.monday], []),
    "year": (do.year, [a.name, a.year], []),
    "preview": (do.preview, [], []),
    "shifts": (do.shifts, [a.up_to_a_thousand], [a.bookmark]),
    "history": (do.history, [a.name], []),
}


def _read(words: list[str], needed: Readers, optional: Readers) -> list[Any]:
    readers = needed + optional[: max(0, len(words) - len(needed))]
    try:
        return [reader(word) for reader, word in zip(readers, words, strict=True)]
    except ValueError:
        raise Refused("malformed") from None


class Office:
    def __init__(self, path: Path) -> None:
        self._file = path.open("ab")
        whole, newline, _cut_short = path.read_bytes().rpartition(b"\n")
        self._file.truncate(len(whole + newline))
        self._entries = [json.loads(line) for line in whole.splitlines()]
        self._books = self._replay(len(self._entries))

    def _replay(self, last: int) -> Books:
        books = Books()
        for entry in self._entries[:last]:
            books.post(entry["facts"])
        return books

    def _as_of(self, point: int | datetime) -> Books:
        if isinstance(point, datetime):
            point = bisect_right(self._entries, point.timestamp(), key=lambda entry: entry["made"])
        if point > self._books.entry:
            raise Refused("unknown_entry")
        return self._books if point == self._books.entry else self._replay(point)

    def obey(self, words: list[str]) -> do.Reply:
        if words[0] == "asof":
            [point] = _read(words[1:2], [a.entry_or_moment], [])
            return self._answer(words[2:], point)
        if words[0] not in ENTRIES:
            return self._answer(words, self._books.entry)
        propose, needed, optional = ENTRIES[words[0]]
        facts, reply = propose(self._books, *_read(words[1:], needed, optional))
        self._entries.append({"made": now().timestamp(), "facts": facts})
        self._file.write(json.dumps(self._entries[-1]).encode() + b"\n")
        self._file.flush()
        self._books.post(facts)
        return {**reply, "entry": self._books.entry}

    def _answer(self, words: list[str], point: int | datetime) -> do.Reply:
        if not words or words[0] not in QUESTIONS:
            raise Refused("malformed")
        question, needed, optional = QUESTIONS[words[0]]
        values = _read(words[1:], needed, optional)
        if question is do.shifts and len(values) == 2:
            point, values[1] = values[1]
            if point not in range(self._books.entry + 1):
                raise Refused("malformed")
        return question(self._as_of(point), *values)
