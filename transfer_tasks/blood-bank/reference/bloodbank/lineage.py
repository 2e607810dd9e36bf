# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
"""Walks through the steps: what a bag inherits, and whose blood went where."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction

from bloodbank.fields import Json
from bloodbank.incidents import judge
from bloodbank.serology import words
from bloodbank.stays import is_caught
from bloodbank.storage import Row, Store

LIFE_LOST_PER_BAD_SECOND = 30


def node(db: Store, n: int) -> Row:
    return db.all("SELECT * FROM bags WHERE n = ?", n)[0]


def parents(db: Store, row: Row) -> list[Row]:
    if row["state"] == "vessel":
        return db.all("SELECT * FROM bags WHERE emptied_into = ?", row["n"])
    return [node(db, row["filled_from"])] if row["filled_from"] else []


def children(db: Store, row: Row) -> list[Row]:
    if row["state"] == "vessel":
        return db.all("SELECT * FROM bags WHERE filled_from = ?", row["n"])
    return [node(db, row["emptied_into"])] if row["emptied_into"] else []


class Frontier:
    """Gives each row once, oldest first or newest first, while more are added. So routes never multiply."""

    def __init__(self, db: Store, start: Iterable[int], direction: int = 1) -> None:
        self._db, self._direction = db, direction
        self._seen = set(start)
        self._heap = sorted(direction * n for n in self._seen)

    def add(self, n: int) -> None:
        if n not in self._seen:
            self._seen.add(n)
            heapq.heappush(self._heap, self._direction * n)

    def __iter__(self) -> Iterator[Row]:
        while self._heap:
            yield node(self._db, abs(heapq.heappop(self._heap)))


def inheritance(sources: list[Row], label: int | None = None) -> Json:
    """What blood from these rows is like. A label limits its life."""
    dates = [source["expires"] for source in sources] + ([] if label is None else [label])
    traits = {
        trait: words(word for source in sources for word in source[trait].split())
        for trait in ("groups", "antigens", "watched")
    }
    return {"expires": min(dates), "recalled": any(source["recalled"] for source in sources), **traits}


def donor_traits(db: Store, donor: str, drawn: int) -> Json:
    return {
        "recalled": is_caught(db, donor, drawn),
        "watched": donor if db.find("watched_donors", donor) else "",
    }


def refresh(db: Store, touched: Iterable[int]) -> None:
    """Work out again what these bags are like, and their descendants as far as anything changes."""
    start = set(touched)
    frontier = Frontier(db, start)
    for row in frontier:
        if row["donor"]:
            traits = {"expires": row["label"], **donor_traits(db, row["donor"], row["drawn"])}
        else:
            traits = inheritance(parents(db, row), row["label"])
        traits["expires"] -= LIFE_LOST_PER_BAD_SECOND * row["bad_seconds"]
        if row["n"] in start or any(row[trait] != value for trait, value in traits.items()):
            db.change("bags", row["n"], **traits)
            if row["state"] == "issued":
                judge(db, row["n"])
            for child in children(db, row):
                frontier.add(child["n"])


def donors_in(db: Store, bag: Row) -> dict[str, Fraction]:
    volumes: dict[str, Fraction] = defaultdict(Fraction)
    passed_on: dict[int, Fraction] = defaultdict(Fraction, {bag["n"]: Fraction(bag["ml"])})
    frontier = Frontier(db, [bag["n"]], direction=-1)
    for row in frontier:
        volume = passed_on.pop(row["n"])
        if row["donor"]:
            volumes[row["donor"]] += volume
        for parent in parents(db, row):
            passed_on[parent["n"]] += (
                volume * parent["ml"] / row["ml"] if row["state"] == "vessel" else volume
            )
            frontier.add(parent["n"])
    return volumes


def whereabouts(db: Store, donations: list[Row]) -> Iterator[tuple[Row, Fraction]]:
    """Where the blood of these donations ended: in bags that were not emptied, or left in vessels."""
    present: dict[int, Fraction] = defaultdict(Fraction, {row["n"]: Fraction(row["ml"]) for row in donations})
    frontier = Frontier(db, present)
    for row in frontier:
        volume = rest = present.pop(row["n"])
        for child in children(db, row):
            part = volume * child["ml"] / row["ml"] if row["state"] == "vessel" else volume
            present[child["n"]] += part
            rest -= part
            frontier.add(child["n"])
        if rest:
            yield row, rest
