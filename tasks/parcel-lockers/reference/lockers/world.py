"""Everything known, in memory, backed by a file with one line for each change."""

import json
import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from lockers import Denied
from lockers.records import KINDS, Door, Fact, Key, Parcel, Report, Site

INSIDE = ("waiting", "overdue", "opened")
GONE = {"deposit": "missing", "enter": "collected", "recall": "returned"}


class World:
    def __init__(self, path: Path) -> None:
        self.now = 0.0
        self.sites: dict[str, Site] = {}
        self.keys: dict[str, Key] = {}
        self.parcels: dict[str, Parcel] = {}
        self.doors: dict[str, Door] = {}
        self.received: dict[str, set[tuple[int, int]]] = defaultdict(set)
        self.latest: dict[tuple[str, int, int | None], Report] = {}  # by site, door, and opening or None
        self.file = path.open("a+b")
        self.file.seek(0)
        whole, newline, _torn = self.file.read().rpartition(b"\n")
        self.file.truncate(len(whole + newline))
        for line in whole.splitlines():
            for kind, fields in json.loads(line):
                self._learn(KINDS[kind](**fields))

    def note(self, *facts: Fact) -> None:
        self.file.write(json.dumps([(type(fact).__name__, vars(fact)) for fact in facts]).encode() + b"\n")
        self.file.flush()
        os.fdatasync(self.file)
        for fact in facts:
            self._learn(fact)

    def _learn(self, fact: Fact) -> None:
        match fact:
            case Site():
                self.sites[fact.id] = fact
            case Key():
                self.keys[fact.id] = fact
            case Parcel():
                self.parcels[fact.id] = fact
            case Door():
                self.doors[fact.id] = fact
            case Report():
                self.received[fact.site].add((fact.boot, fact.seq))
                for subject in ((fact.site, fact.door, fact.opening), (fact.site, fact.door, None)):
                    self.latest[subject] = max(fact, self.latest.get(subject, fact))

    def site(self, name: str) -> Site:
        if name not in self.sites:
            raise Denied("unknown")
        return self.sites[name]

    def door(self, site: str, number: int) -> Door:
        return self.doors.get(f"{site}/{number}") or Door(site, number)

    def lineage(self, id: str | None) -> Iterator[Key]:
        """That key, and those above it."""
        while id in self.keys:
            yield self.keys[id]
            id = self.keys[id].above

    def alive(self, id: str) -> bool:
        return all(self.now < key.dies for key in self.lineage(id))

    def parcels_at(self, site: str) -> list[Parcel]:
        return [parcel for parcel in self.parcels.values() if parcel.site == site]

    def sees(self, site: str, door: int, opening: int | None = None) -> str | None:
        report = self.latest.get((site, door, opening))
        return report.sees if report else None

    def state(self, parcel: Parcel) -> str:
        if parcel.deadline is None:
            return "reserved" if self.now < parcel.until and self.alive(parcel.holder) else "lapsed"
        if parcel.opening is None:
            verdict: str | None = "full" if parcel.step == "deposit" else "empty"
        else:
            verdict = self.sees(parcel.site, parcel.door, parcel.opening)
        if verdict == "empty":
            return GONE[parcel.step]
        if verdict is None and parcel.step != "deposit":
            return "opened"
        if self.door(parcel.site, parcel.door).last_parcel != parcel.id:
            return "astray"
        return "waiting" if self.now < parcel.deadline else "overdue"

    def door_states(self, site: Site) -> list[str]:
        states = [(parcel.door, self.state(parcel)) for parcel in self.parcels_at(site.id)]
        numbers = range(1, len(site.sizes) + 1)
        shown = dict.fromkeys(numbers, "free")
        shown |= {door: "held" for door, state in states if state == "reserved"}
        shown |= {door: "blocked" for door in numbers if self.sees(site.id, door) == "full"}
        shown |= {door: "occupied" for door, state in states if state in INSIDE}
        return list(shown.values())
