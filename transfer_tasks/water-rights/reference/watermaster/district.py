# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
"""One district at one version: its slugs, and reading days from them."""

import json
from collections.abc import Iterator
from functools import cached_property

from watermaster import days
from watermaster.basin import Basin
from watermaster.book import Book
from watermaster.days import Span
from watermaster.entries import Terms
from watermaster.gates import Flows
from watermaster.slugs import Account, Allocator, Outcome


class District:
    """`version` is the last, up to the one asked for, that reached the district."""

    def __init__(self, book: Book, number: int, version: int) -> None:
        self.book, self.number = book, number
        (shape,) = book.sql("SELECT shape FROM districts WHERE id = ?", [number]).fetchone()
        *entries, springs = json.loads(shape)
        self.basin = Basin(*entries)
        self.springs: Terms = springs  # the `seeps` of the rights, anywhere, whose water comes up here
        self.version: int = book.sql(
            "SELECT max(version) FROM horizons WHERE district = ? AND version <= ?", [number, version]
        ).fetchone()[0]
        self._read: dict[int, Outcome] = {}

    @cached_property
    def _allocator(self) -> Allocator:
        return Allocator(self.book, self.version, self.basin)

    def horizon(self) -> int:
        found = self.book.sql(
            "SELECT horizon FROM horizons WHERE district = ? AND version = ?", [self.number, self.version]
        )
        return int(found.fetchone()[0])

    def work(self, slug: int, seepage: Flows) -> Outcome:
        return self._allocator.share(slug, self.stored(slug - 1), seepage)

    def keep(self, slug: int, outcome: Outcome) -> None:
        self._read[slug] = outcome
        self._read.pop(slug - 32, None)
        self.book.sql(
            "INSERT INTO slugs VALUES (?, ?, ?, ?)", [self.number, slug, self.version, outcome.packed()]
        )

    def stored(self, slug: int) -> Outcome:
        if slug not in self._read:
            self._read[slug] = Outcome.unpacked(self.book.outcome(self.number, slug, self.version))
        return self._read[slug]

    def move_horizon(self, slug: int) -> None:
        self.book.sql(
            "UPDATE horizons SET horizon = ? WHERE district = ? AND version = ?",
            [slug, self.number, self.version],
        )

    def _passing(self, point: str, day: int) -> Outcome:
        return self.stored(day + self.basin.lead[point])

    def account(self, right: str, day: int) -> Account:
        return self._passing(self.basin.rights[right]["point"], day).accounts[right]

    def accounts(self, day: int) -> Iterator[tuple[str, Account]]:
        for name in self.basin.rights:
            yield name, self.account(name, day)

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
            points[point] = {
                "inflow": slug.inflows[point],
                "flow": slug.flows[point],
                "seepage": slug.seepage.get(point, 0),
            }
        canals = {
            name: self._passing(canal["intake"], day).canals[name]
            for name, canal in self.basin.canals.items()
        }
        return {"rights": rights, "points": points, "canals": canals}

    def days_unlike(self, older: int, span: Span) -> Iterator[int]:
        """In order, the days of the span that may differ from an older version's."""
        reach = self.basin.longest_lead
        redone = self.book.sql(
            "SELECT slug FROM slugs INDEXED BY slugs_by_version"
            " WHERE district = ? AND version > ? AND version <= ? AND slug BETWEEN ? AND ?",
            [self.number, older, self.version, span[0], span[1] + reach],
        )
        for low, high in days.merged([(slug - reach, slug) for (slug,) in redone]):
            yield from range(max(low, span[0]), min(high, span[1]) + 1)
