# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""Which seals are in force, and from whom they hide each item."""

from collections import defaultdict
from collections.abc import Iterator
from heapq import heappop, heappush

from registry.audiences import EVERYBODY, NOBODY, STAFF, Audience, Roll
from registry.counting import NEVER, end_of
from registry.ledger import Ledger
from registry.papers import Item, case_of, owner_of


class Seals:
    def __init__(self, ledger: Ledger) -> None:
        self.roll = Roll()
        self.hidden: dict[str, Audience] = {}
        self.of_case: defaultdict[str, set[str]] = defaultdict(set)
        self.ending_with: defaultdict[str, set[str]] = defaultdict(set)
        self._ledger = ledger
        self._seals: dict[str, Item] = {}
        self._for_counsel: defaultdict[str, set[str]] = defaultdict(set)
        self._counsel: dict[str, Audience] = {}
        self._in_force: set[str] = set()
        self._shut_out: defaultdict[str, dict[str, Audience]] = defaultdict(dict)  # by item, then by seal
        self._unsettled: set[str] = set()
        self._alarms: list[tuple[int, str]] = []  # a stale one only causes a needless review

    def note(self, seal: Item) -> None:
        """It binds only when it has been reviewed."""
        id = seal["id"]
        self.drop(id)
        self._seals[id] = seal
        for index in self._indexes(seal):
            index.add(id)

    def drop(self, id: str) -> None:
        if id in self._seals:
            self._lift(id)
            for index in self._indexes(self._seals.pop(id)):
                index.discard(id)

    def _indexes(self, seal: Item) -> list[set[str]]:
        case = case_of(seal["id"])
        indexes = [self.of_case[case]]
        if seal["until"]:
            indexes.append(self.ending_with[seal["until"]])
        if seal["counsel"]:
            indexes.append(self._for_counsel[case])
        return indexes

    def counsel_changed(self, case: str) -> None:
        self._counsel.pop(case, None)
        for id in self._for_counsel[case] & self._in_force:
            self._impose(id)

    def alarmed(self, now: int) -> set[str]:
        """The seals whose last day may have passed."""
        return self._seals.keys() & self._due(now)

    def _due(self, now: int) -> Iterator[str]:
        while self._alarms and self._alarms[0][0] <= now:
            yield heappop(self._alarms)[1]

    def review(self, id: str, last_day: int, now: int) -> None:
        binds = not self._seals[id]["struck"]
        if binds and last_day < NEVER:
            lapses = end_of(last_day, self._ledger.present(case_of(id))["zone"])
            binds = now < lapses
            if binds:
                heappush(self._alarms, (lapses, id))
        if not binds:
            self._lift(id)
        elif id not in self._in_force:
            self._impose(id)

    def _impose(self, id: str) -> None:
        seal, case = self._seals[id], case_of(id)
        admitted = STAFF | self.roll.enrol(seal["readers"])
        if seal["counsel"]:
            if case not in self._counsel:
                self._counsel[case] = self.roll.enrol(self._ledger.present(case)["counsel"])
            admitted |= self._counsel[case]
        self._in_force.add(id)
        self._unsettled.update(seal["covers"])
        for covered in seal["covers"]:
            self._shut_out[covered][id] = ~admitted

    def _lift(self, id: str) -> None:
        if id in self._in_force:
            self._in_force.remove(id)
            self._unsettled.update(self._seals[id]["covers"])
            for covered in self._seals[id]["covers"]:
                del self._shut_out[covered][id]

    def welcome(self, id: str) -> None:
        """A new item is hidden with its case."""
        if audience := self.hidden.get(case_of(id)):
            self.hidden[id] = audience

    def hide_from_all(self, ids: set[str]) -> None:
        self.hidden.update(dict.fromkeys(ids, EVERYBODY))

    def forget(self, id: str) -> None:
        self.drop(id)
        self.hidden.pop(id, None)
        self._counsel.pop(id, None)

    def settle(self) -> dict[str, Audience]:
        """Gives, for each item whose audience changed, those who gained or lost it."""
        ids = {id for id in self._unsettled if id in self._ledger.versions}
        self._unsettled = set()
        changed: dict[str, Audience] = {}
        for case in [id for id in ids if id == case_of(id)]:
            if self._hide(case, self._covered_for(case), changed):
                ids |= self._ledger.by_case[case]
        for id in ids:
            if id != case_of(id):
                self._hide(id, self._covered_for(id) | self.hidden.get(case_of(id), NOBODY), changed)
        return changed

    def _covered_for(self, id: str) -> Audience:
        audience = NOBODY
        for shut_out in self._shut_out.get(id, {}).values():
            audience |= shut_out
        owner = owner_of(id)
        return audience & ~self.roll.enrol([owner]) if audience and owner else audience

    def _hide(self, id: str, audience: Audience, changed: dict[str, Audience]) -> bool:
        difference = audience ^ self.hidden.get(id, NOBODY)
        if difference:
            self.hidden[id], changed[id] = audience, difference
        return bool(difference)
