# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""Keeps the days, the dockets and the seals up with the ledger and the clock."""

from collections import defaultdict
from collections.abc import Iterable

from registry.almanac import Almanac
from registry.audiences import PUBLIC, STAFF, Audience, told
from registry.chains import Chains, Change, Relinking
from registry.counting import NEVER
from registry.dockets import Docket
from registry.forms import read_day
from registry.hindsight import Hindsight
from registry.ledger import Ledger, Receipts
from registry.papers import COUNTED, Item, case_of
from registry.seals import Seals


class Court:
    def __init__(self, ledger: Ledger, now: int) -> None:
        self.ledger = ledger
        self.now = now
        self.seals = Seals(ledger)
        self._chains = Chains()
        self.almanac = Almanac(ledger, self._chains, self.seals.hidden)
        self.dockets: defaultdict[str, Docket] = defaultdict(lambda: Docket(self.seals.hidden))
        self.stale_pages: set[str] = set()  # what the public may see differently since the feed looked
        doubtful: set[str] = set()
        for items in ledger.load():
            changes = [(ledger.item(item["id"], ledger.last - 1), item) for item in items]
            doubtful |= self._take_in(changes, self._chains.plan(changes))
        self._settle(doubtful)

    def day(self, id: str | None, batch: int, caller: Audience) -> int:
        days = self.almanac.days_of(id or "", batch)
        return int(told(days, caller)) if days else NEVER

    def advance(self, now: int) -> None:
        self.now = now
        if ringing := self.seals.alarmed(now):
            self._settle(ringing)

    def enter(self, batch: Iterable[Item], receipts: Receipts) -> None:
        changes = [(old, new) for new in batch if (old := self.ledger.item(new["id"])) != new]
        if changes or receipts:
            relinking = self._chains.plan(changes)
            self.ledger.append(self.now, [new for _, new in changes], receipts)
            self._settle(self._take_in(changes, relinking))

    def _take_in(self, changes: list[Change], relinking: Relinking) -> set[str]:
        """Count the last batch. Gives the seals that may have come into force or gone out of it."""
        self._chains.adopt(self.ledger.last, relinking)
        touched = relinking.effects()
        doubtful: set[str] = set()
        for old, new in changes:
            id, kind = new["id"], new["kind"]
            self.stale_pages.add(id)
            if old is None:
                self.seals.welcome(id)
            if kind in COUNTED:
                touched.add(id)
            if kind == "entry":
                if old:
                    self.dockets[case_of(id)].remove((old["filed"], id))
                self.dockets[case_of(id)].insert((new["filed"], id))
            elif kind == "closure":
                touched.update(self.almanac.counting_over(read_day(id)))
            elif kind == "seal":
                self.seals.note(new)
                doubtful.add(id)
            elif kind == "case" and old:
                if old["counsel"] != new["counsel"]:
                    self.seals.counsel_changed(id)
                if old["zone"] != new["zone"]:
                    touched.update(entry for _, entry in self.dockets[id])
                    doubtful |= self.seals.of_case[id]
        self.almanac.recount(touched)
        self.stale_pages |= touched
        return doubtful | self._ending_with(touched)

    def _ending_with(self, ids: Iterable[str]) -> set[str]:
        return {seal for id in ids for seal in self.seals.ending_with.get(id, ())}

    def _settle(self, doubtful: set[str]) -> None:
        """No seal moves a true day, so one review is enough."""
        for id in doubtful:
            last_day = self.day(self.ledger.present(id)["until"], self.ledger.last, STAFF)
            self.seals.review(id, last_day, self.now)
        changed = self.seals.settle()
        for id, audience in changed.items():
            item = self.ledger.present(id)
            if item["kind"] == "entry":
                self.dockets[case_of(id)].audience_changed((item["filed"], id))
            if audience & PUBLIC:
                self.stale_pages.update([id], self.ledger.ever_named_by.get(id, ()))
        self._rewrite_past(changed)

    def _rewrite_past(self, ids: Iterable[str]) -> set[str]:
        counted = [id for id in ids if self.ledger.present(id)["kind"] in COUNTED]
        moved = Hindsight(self.almanac, counted).rewrite()
        self.stale_pages |= moved
        return moved

    def expunge(self, ids: Iterable[str]) -> None:
        """Once they are hidden from the staff too, nothing rests on them, and they can be taken out."""
        gone = {id for named in ids for id in (named, *self.ledger.by_case.get(named, ()))}
        naming = {other for id in gone for other in self.ledger.ever_named_by.get(id, ())} - gone
        amended = self.ledger.erase(gone, naming)
        self.seals.hide_from_all(gone)
        moved = self._rewrite_past(gone)
        for id in gone:
            item = self.ledger.present(id)
            self.seals.forget(id)
            if item["kind"] in COUNTED:
                self.almanac.forget(id)
            if item["kind"] == "entry":
                self.dockets[case_of(id)].remove((item["filed"], id))
        self._chains.forget(gone)
        self.ledger.forget(gone, amended)
        self.stale_pages |= gone | naming
        seals = {id for id in naming if self.ledger.present(id)["kind"] == "seal"}
        for id in seals:
            self.seals.note(self.ledger.present(id))
        self._settle(seals | self._ending_with(moved))
        self.ledger.scour()
