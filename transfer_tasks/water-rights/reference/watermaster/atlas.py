# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
"""Which district each point and right is in, version by version, and how agreements lead between them."""

import json
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from watermaster import days
from watermaster.basin import Basin
from watermaster.book import Book
from watermaster.days import FOR_EVER, Span
from watermaster.entries import Objection, Terms


class Place(NamedTuple):
    district: int
    lead: int
    priority: int  # 0 for a point


class Atlas:
    def __init__(self, book: Book, version: int) -> None:
        self.book, self.version = book, version
        self.find = cache(self._look_up)

    def _look_up(self, kind: str, name: str) -> Place | None:
        newest = (
            "SELECT district, lead, priority, max(since) FROM places"
            " WHERE kind = ? AND subject = ? AND since <= ?"
        )
        ((district, lead, priority, _),) = self.book.sql(newest, [kind, name, self.version])
        return Place(district, lead, priority) if district else None

    def place(self, kind: str, name: str, otherwise: str = "unknown") -> Place:
        if found := self.find(kind, name):
            return found
        raise Objection(otherwise)

    def shapes(self) -> dict[str, int]:
        return dict(
            self.book.sql("SELECT shape, id FROM districts WHERE since <= ?1 AND ?1 < until", [self.version])
        )

    def redraw(self) -> list[str]:
        """A district that changed, or is fed by one, is new. Gives rights whose priority or lead moved."""
        whole = Basin(*(self.book.counting(kind, self.version) for kind in ("point", "right", "canal")))
        whole.inspect()
        before = Atlas(self.book, self.version - 1)
        gone, moved = before.shapes(), []
        parts = whole.districts()
        home = {point: index for index, part in enumerate(parts) for point in part.points}
        springs: list[Terms] = [{} for _ in parts]
        fed: list[set[int]] = [set() for _ in parts]
        for name, right in whole.rights.items():
            if "seeps" in right:
                springs[home[right["seeps"][0]]][name] = right["seeps"]
                fed[home[right["point"]]].add(home[right["seeps"][0]])
        shapes = [
            json.dumps([part.points, part.rights, part.canals, rising], sort_keys=True)
            for part, rising in zip(parts, springs, strict=True)
        ]
        new = frontier = {index for index, shape in enumerate(shapes) if shape not in gone}
        while frontier := {target for index in frontier for target in fed[index]} - new:
            new = new | frontier
        numbers = {index: gone.pop(shape) for index, shape in enumerate(shapes) if index not in new}
        for index in sorted(new):
            part = parts[index]
            district = numbers[index] = self.book.sql(
                "INSERT INTO districts VALUES (NULL, ?, ?, ?, ?) RETURNING id",
                [self.version, FOR_EVER, shapes[index], part.longest_lead],
            ).fetchall()[0][0]
            self.book.sql(
                "INSERT INTO horizons VALUES (?, ?, ?)", [district, self.version, days.first_day() - 1]
            )
            rows = [("point", name, whole.lead[name], 0) for name in part.points]
            for name, right in part.rights.items():
                rows.append(("right", name, whole.lead[right["point"]], right["priority"]))
                if (was := before.find("right", name)) and was[1:] != rows[-1][2:]:
                    moved.append(name)
            for row in rows:
                self.book.sql("INSERT INTO places VALUES (?, ?, ?, ?, ?, ?)", [*row, self.version, district])
        for index, targets in enumerate(fed):
            for target in targets & new:
                self.book.sql("INSERT INTO feeds VALUES (?, ?)", [numbers[index], numbers[target]])
        for shape, district in gone.items():
            points, rights, *_ = json.loads(shape)
            lost = [("point", name, self.version) for name in points if name not in whole.points]
            lost += [("right", name, self.version) for name in rights if name not in whole.rights]
            self.book.link.executemany("INSERT INTO places (kind, subject, since) VALUES (?, ?, ?)", lost)
            self.book.sql("UPDATE districts SET until = ? WHERE id = ?", [self.version, district])
        return moved

    def agreements(self, rights: Iterable[str], slugs: Span, forwards: bool) -> list[Terms]:
        """Those of these slugs that lead on from the rights, or back to them, with periods in slugs."""
        column, onward = ("owner", "behind") if forwards else ("behind", "right")
        (longest,) = self.book.sql("SELECT coalesce(max(lead), 0) FROM places").fetchone()
        found: list[Terms] = []
        seen = frontier = set(rights)
        while frontier:
            step = []
            during = (slugs[0] - longest, slugs[1])
            for deal in self.book.naming("agreement", column, frontier, self.version, during).values():
                lead = self.place("right", deal["right"]).lead
                if deal["from"] + lead <= slugs[1] and slugs[0] <= deal["to"] + lead:
                    step.append(deal | {"from": deal["from"] + lead, "to": deal["to"] + lead})
            found += step
            frontier = {deal[onward] for deal in step} - seen
            seen = seen | frontier
        return found
