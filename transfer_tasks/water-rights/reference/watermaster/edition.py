# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
"""One version of the book, or of one district in it, read up to some day."""

import heapq
import json
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import product, repeat

from watermaster import days
from watermaster.book import Book
from watermaster.days import Span
from watermaster.district import District
from watermaster.entries import Terms
from watermaster.slugs import Account
from watermaster.valley import Valley


class Edition:
    def __init__(self, book: Book, version: int, last_day: int, around: str | None = None) -> None:
        self.book, self.version, self.last_day = book, version, last_day
        self.valley = Valley(book, version)
        self.atlas = self.valley.atlas
        self.only = None if around is None else self.atlas.place("point", around, "not_found").district
        self._opened: dict[int, District] = {}

    def _district(self, number: int) -> District:
        if number not in self._opened:
            self._opened[number] = self.valley.through(number, self.last_day)
        return self._opened[number]

    @cached_property
    def districts(self) -> list[District]:
        return [
            self._district(number) for number in ([self.only] if self.only else self.atlas.shapes().values())
        ]

    def sheet(self, day: int) -> Terms:
        parts: Terms = {"rights": {}, "points": {}, "canals": {}}
        for district in self.districts:
            for part, rows in district.sheet(day).items():
                parts[part].update(rows)
        return {"day": days.written(day), "hours": days.hours(day), "version": self.version, **parts}

    def deliveries(self, span: Span) -> Counter[tuple[str, str]]:
        """By right and holder."""
        sums: Counter[tuple[str, str]] = Counter()
        for district in self.districts:
            for day in range(span[0], span[1] + 1):
                for right, account in district.accounts(day):
                    sums[right, account.holder] += account.delivery
        return +sums

    def _reached_since(self, older: int) -> list[int]:
        found = self.book.sql(
            "SELECT DISTINCT district FROM horizons INDEXED BY horizons_by_version"
            " CROSS JOIN districts ON id = district WHERE version > ?1 AND version <= ?2 AND ?2 < until"
            " AND (horizon < ?3 + reach OR EXISTS (SELECT 1 FROM slugs INDEXED BY slugs_by_version"
            " WHERE slugs.district = horizons.district AND slugs.version = horizons.version))",
            [older, self.version, self.last_day],
        )
        return [number for (number,) in found]

    def _lost_since(self, older: int) -> list[str]:
        """The rights of an older version that this one does not have."""
        ended = self.book.sql(
            "SELECT shape FROM districts WHERE until > ?1 AND until <= ?2 AND since <= ?1",
            [older, self.version],
        )
        rights = [right for (shape,) in ended for right in json.loads(shape)[1]]
        return sorted(right for right in rights if not self.atlas.find("right", right))

    def compared(self, older: int, span: Span) -> Iterator[tuple[int, str, Account, Account]]:
        """By day and right, the accounts that may differ from an older version's: then, and now."""
        earlier = Edition(self.book, older, span[1])

        def suspects(district: District) -> Iterator[tuple[int, str]]:
            for day in district.days_unlike(older, span):
                yield from zip(repeat(day), sorted(district.basin.rights))

        numbers = [self.only] if self.only else self._reached_since(older)
        streams = [suspects(self._district(number)) for number in numbers]
        if not self.only and (lost := self._lost_since(older)):
            streams.append(product(range(span[0], span[1] + 1), lost))
        for day, right in heapq.merge(*streams):
            yield day, right, earlier.account(right, day), self.account(right, day)

    def account(self, right: str, day: int) -> Account:
        place = self.atlas.find("right", right)
        return self._district(place.district).account(right, day) if place else Account("")
