# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
"""One version of the book: keeping its slugs worked out, and reading days from them."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from watermaster import days
from watermaster.basin import Basin
from watermaster.book import Book
from watermaster.days import Span
from watermaster.entries import Terms
from watermaster.slugs import Account, Allocator, Outcome


class Edition:
    def __init__(self, book: Book, version: int) -> None:
        self.book, self.version = book, version
        self.basin = Basin(book, version)
        self._read: dict[int, Outcome] = {}

    @cached_property
    def _allocator(self) -> Allocator:
        return Allocator(self.book, self.version, self.basin)

    def _work(self, slug: int, previous: Outcome) -> tuple[Outcome, str]:
        outcome = self._allocator.share(slug, previous)
        return outcome, outcome.packed()

    def _keep(self, slug: int, packed: str) -> None:
        self.book.sql("INSERT INTO slugs VALUES (?, ?, ?)", [slug, self.version, packed])

    def _stored(self, slug: int) -> Outcome:
        return Outcome.unpacked(self.book.outcome(slug, self.version))

    def extend(self, day: int) -> None:
        """With the pen held, work out all that the day's sheet needs."""
        horizon, goal = self.book.horizon(self.version), day + self.basin.longest_lead
        if horizon >= goal:
            return
        outcome = self._stored(horizon)
        for slug in range(horizon + 1, goal + 1):
            outcome, packed = self._work(slug, outcome)
            self._keep(slug, packed)
        self.book.sql("UPDATE versions SET horizon = ? WHERE version = ?", [goal, self.version])

    def through(self, day: int) -> "Edition":
        """Ready to be read up to the day."""
        if self.book.horizon(self.version) < day + self.basin.longest_lead:
            with self.book.pen():
                self.extend(day)
        return self

    def rework(self, touched: list[Span]) -> None:
        """Redo the inherited slugs of those days, and the next ones until one comes out as it was."""
        horizon = self.book.horizon(self.version)
        slug = days.first_day()
        for low, high in days.merged([(low, high + self.basin.longest_lead) for low, high in touched]):
            slug = max(slug, low)
            if slug > min(high, horizon):
                continue
            outcome, differs = self._stored(slug - 1), False
            while slug <= horizon and (slug <= high or differs):
                outcome, packed = self._work(slug, outcome)
                differs = packed != self.book.outcome(slug, self.version)
                if differs:
                    self._keep(slug, packed)
                slug += 1

    def _passing(self, point: str, day: int) -> Outcome:
        slug = day + self.basin.lead[point]
        if slug not in self._read:
            self._read[slug] = self._stored(slug)
        return self._read[slug]

    def accounts(self, day: int) -> Iterator[tuple[str, Account]]:
        for name, right in self.basin.rights.items():
            yield name, self._passing(right["point"], day).accounts[name]

    def sheet(self, day: int) -> Terms:
        rights = {}
        for name, account in self.accounts(day):
            shown = ["holder", "taken", "returned", "released", "used"]
            if "pond" in self.basin.rights[name]:
                shown += ["evaporated", "sent", "stored"]
            rights[name] = {field: getattr(account, field) for field in shown}
        points = {}
        for point in self.basin.points:
            slug = self._passing(point, day)
            points[point] = {"inflow": slug.inflows[point], "flow": slug.flows[point]}
        heading = {"day": days.written(day), "hours": days.hours(day), "version": self.version}
        return {**heading, "rights": rights, "points": points}

    def deliveries(self, span: Span) -> Counter[tuple[str, str]]:
        """By right and holder."""
        sums: Counter[tuple[str, str]] = Counter()
        for day in range(span[0], span[1] + 1):
            for right, account in self.accounts(day):
                sums[right, account.holder] += account.delivery
        return +sums

    def days_unlike(self, older: "Edition", span: Span) -> Iterator[int]:
        """In order, the days of the span on which the two may differ. Both must be worked out that far."""
        if any(self.basin.lead[point] != lead for point, lead in older.basin.lead.items()):
            yield from range(span[0], span[1] + 1)
            return
        reach = self.basin.longest_lead
        redone = self.book.sql(
            "SELECT slug FROM slugs INDEXED BY slugs_by_version"
            " WHERE version > ? AND version <= ? AND slug BETWEEN ? AND ?",
            [older.version, self.version, span[0], span[1] + reach],
        )
        for low, high in days.merged([(slug - reach, slug) for (slug,) in redone]):
            yield from range(max(low, span[0]), min(high, span[1]) + 1)
