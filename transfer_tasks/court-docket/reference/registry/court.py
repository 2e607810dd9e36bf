# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""Keeps every view of every family of cases up with the ledger and the clock."""

from collections import defaultdict
from collections.abc import Iterable

from registry.chains import Chains
from registry.ledger import Ledger, Receipts
from registry.papers import CLERK, NO_VEIL, Item, Veil, case_of, named_by
from registry.pigeonholes import holes_over
from registry.seals import Seals
from registry.view import Indexes, View


class Family:
    def __init__(self, case: str) -> None:
        self.cases = {case}
        self.views: dict[Veil, View] = {}
        self.public = NO_VEIL
        self.veils: dict[str, Veil] = {}

    def view_of(self, caller: str | None) -> View:
        return self.views[NO_VEIL if caller == CLERK else self.veils.get(caller or "", self.public)]


class Court:
    def __init__(self, ledger: Ledger, now: int) -> None:
        self.ledger = ledger
        self.now = now
        self.indexes = Indexes()
        self.families: dict[str, Family] = {}
        self.stale_pages = set(ledger.versions)  # what the public may see differently since the feed looked
        self._seals = Seals(ledger)
        self._chains = Chains()
        self._chains.relink((None, ledger.present(id)) for id in ledger.versions)
        history = [item for items in ledger.by_case.values() for _, item in items]
        self._settle(self._take_note(history), set())

    def advance(self, now: int) -> None:
        self.now = now
        self._settle(set(), self._seals.alarmed(now))

    def enter(self, batch: Iterable[Item], receipts: Receipts) -> None:
        changes = [(old, new) for new in batch if (old := self.ledger.item(new["id"])) != new]
        if not changes and not receipts:
            return
        items = [new for _, new in changes]
        self._chains.relink(changes)
        try:
            self.ledger.append(self.now, items, receipts)
        except Exception:
            self._chains.relink((new, old) for old, new in changes)
            raise
        filed = [item for item in items if item["kind"] != "closure"]
        self.stale_pages.update(item["id"] for item in items)
        unsettled = self._take_note(filed)
        doubtful = self._spread(filed)
        for old, new in changes:
            if old and new["kind"] == "case":
                if old["counsel"] != new["counsel"]:
                    unsettled.add(self.families[new["id"]])
                if old["zone"] != new["zone"]:
                    doubtful |= self._seals.of_case[new["id"]]
        self._settle(unsettled, doubtful)

    def _take_note(self, items: list[Item]) -> set[Family]:
        """Found and join families, and list seals. Gives the families whose veils must be drawn again."""
        cases = set()
        for item in items:
            if item["kind"] == "case" and item["id"] not in self.families:
                self.families[item["id"]] = Family(item["id"])
                cases.add(item["id"])
        for item in items:
            case = case_of(item["id"])
            for id, _ in named_by(item):
                if self._join(self.families[case], self.families[case_of(id)]):
                    cases.add(case)
            if item["kind"] == "seal":
                self._seals.note(item)
                cases.add(case)
        return {self.families[case] for case in cases}

    def _join(self, one: Family, other: Family) -> bool:
        if one is other:
            return False
        small, large = sorted((one, other), key=lambda family: len(family.cases))
        large.cases |= small.cases
        self.families.update(dict.fromkeys(small.cases, large))
        for family in (small, large):
            while family.views:
                family.views.popitem()[1].discard()
        return True

    def _spread(self, items: list[Item]) -> set[str]:
        """Give the last batch to the views that it concerns. Gives the seals whose day may have moved."""
        batch = self.ledger.last
        closures = dict(self.ledger.closures.between(batch - 1, batch)).get(batch, {})
        concerned: defaultdict[View, list[Item]] = defaultdict(list)
        for item in items:
            for view in self.families[case_of(item["id"])].views.values():
                concerned[view].append(item)
        for hole in {hole for day in closures for hole in holes_over(day)}:
            for view in self.indexes.counted_over.within(hole):
                concerned.setdefault(view, [])
        doubtful: set[str] = set()
        for view, its_items in concerned.items():
            touched = view.apply(batch, its_items, closures)
            self.stale_pages |= touched
            if not view.veil:
                doubtful.update(seal for id in touched for seal in self._seals.ever_ending_with.get(id, ()))
        return doubtful

    def _settle(self, unsettled: set[Family], doubtful: set[str]) -> None:
        """The true days come first, since they say which seals are in force."""
        for family in unsettled:
            self._open_view(family, NO_VEIL)
            doubtful.update(id for case in family.cases for id in self._seals.of_case.get(case, ()))
        for id in doubtful:
            seal, family = self.ledger.present(id), self.families[case_of(id)]
            last_day = family.view_of(CLERK).day(seal["until"], self.ledger.last)
            if self._seals.review(seal, last_day, self.now):
                unsettled.add(family)
        for family in unsettled:
            self._draw_veils(family)

    def _draw_veils(self, family: Family) -> None:
        family.public, family.veils = self._seals.veils(family.cases)
        needed = {NO_VEIL, family.public, *family.veils.values()}
        for veil in family.views.keys() - needed:
            family.views.pop(veil).discard()
        for veil in needed:
            self._open_view(family, veil)
        self.stale_pages.update(item["id"] for case in family.cases for _, item in self.ledger.by_case[case])

    def _open_view(self, family: Family, veil: Veil) -> None:
        if veil not in family.views:
            family.views[veil] = View(self.ledger, self.indexes, veil, family.cases)
