# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""What one caller is told about the court at one moment."""

import re
from bisect import bisect_left, bisect_right

from registry.counting import local_day, write_day
from registry.court import Court
from registry.dockets import Page, Place
from registry.forms import ENTRY_ID, matching, write_instant
from registry.papers import CLERK, DATED, Item, RefusedError, through

CURSOR = re.compile(r"[0-9T:-]{19}Z_" + ENTRY_ID.pattern)


class Reader:
    def __init__(self, court: Court, caller: str | None, as_of: int | None = None) -> None:
        self.court = court
        self.ledger = court.ledger
        self.caller = caller
        self._bit = court.seals.roll.bit(caller)
        self.now = court.now if as_of is None else as_of
        self.batch = self.ledger.last if as_of is None else self.ledger.batch_at(as_of)

    def _hides(self, id: str) -> bool:
        return bool(self.court.seals.hidden.get(id, 0) & self._bit)

    def find(self, id: str) -> Item | None:
        item = self.ledger.item(id, self.batch)
        if item is None or item["kind"] == "closure" or self.caller == CLERK:
            return item
        return None if item["kind"] == "seal" or self._hides(id) else through(self._hides, item)

    def need(self, id: str, kind: str | None = None) -> Item:
        item = self.find(id)
        if item is None or kind not in (None, item["kind"]):
            raise RefusedError("unknown")
        return item

    def day(self, id: str | None) -> int:
        return self.court.day(id, self.batch, self._bit)

    def page(self, item: Item) -> Item:
        return {**item, "day": write_day(self.day(item["id"]))} if item["kind"] in DATED else item

    def answer(self, id: str) -> Item:
        page = self.page(self.need(id))
        return {**page, "state": self._state(page)} if page["kind"] == "deadline" else page

    def _state(self, deadline: Item) -> str:
        if deadline["struck"]:
            return "struck"
        id = deadline["id"]
        due = self.day(id)
        for entry in map(self.find, self.ledger.ever_met_by.get(id, ())):
            if entry and entry["meets"] == id and self.day(entry["id"]) <= due:
                return "met"
        return "missed" if local_day(self.now, self.ledger.zone(id, self.batch)) > due else "open"

    def cases(self) -> list[str]:
        return sorted(filter(self.find, self.ledger.zones))

    def docket(self, case: str, limit: int, cursor: str | None) -> Item:
        """A cursor is a place in the order and not an entry, so it means the same with the entry sealed."""
        self.need(case, "case")
        filed, _, id = ("" if cursor is None else matching(CURSOR, cursor)).partition("_")
        shown, before, total = self._page(case, (filed, id), limit)
        return {
            "entries": [{"no": no, **self.answer(id)} for no, (_, id) in enumerate(shown, before + 1)],
            "total": total,
            "next": "_".join(shown[-1]) if before + limit < total else None,
        }

    def _page(self, case: str, after: Place, limit: int) -> Page:
        present = self.court.dockets[case]
        if self.batch == self.ledger.last:
            return present.page(self._bit, after, limit)
        places = sorted((entry["filed"], id) for _, id in present if (entry := self.find(id)))
        before = bisect_right(places, after)
        return Page(places[before : before + limit], before, len(places))

    def agenda(self, first: int, last: int) -> list[Item]:
        found = [
            (day, id)
            for day in range(first, last + 1)
            for id in self.court.almanac.ever_due.get(day, ())
            if self.day(id) == day
        ]
        return [self.answer(id) for _, id in sorted(found)]

    def history(self, id: str) -> list[Item]:
        self.need(id)
        versions: list[Item] = []
        for batch, item in self.ledger.versions[id].between(0, self.batch):
            seen = through(self._hides, item)
            if not versions or versions[-1]["item"] != seen:
                versions.append({"at": write_instant(self.ledger.times[batch - 1]), "item": seen})
        return versions

    def moved(self, case: str, since: int) -> list[Item]:
        self.need(case, "case")
        then = self.ledger.batch_at(since)
        moves = self.court.almanac.moves[case]
        between = moves[bisect_left(moves, (then + 1, "")) : bisect_left(moves, (self.batch + 1, ""))]
        rows = [
            {"id": id, "was": write_day(self.court.day(id, then, self._bit)), "now": write_day(self.day(id))}
            for id in sorted({id for _, id in between})
        ]
        return [row for row in rows if row["was"] != row["now"]]
