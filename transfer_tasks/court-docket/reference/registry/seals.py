# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""Which seals are in force, and what they hide from whom."""

from collections import defaultdict
from collections.abc import Iterable
from heapq import heappop, heappush

from registry.counting import NEVER, end_of
from registry.ledger import Ledger
from registry.papers import Item, Veil, case_of, owner_of


class Seals:
    def __init__(self, ledger: Ledger) -> None:
        self.of_case: defaultdict[str, set[str]] = defaultdict(set)
        self.ever_ending_with: defaultdict[str, set[str]] = defaultdict(set)
        self._ledger = ledger
        self._in_force: set[str] = set()
        self._alarms: list[tuple[int, str]] = []  # a stale one only causes a needless review

    def note(self, seal: Item) -> None:
        self.of_case[case_of(seal["id"])].add(seal["id"])
        if seal["until"]:
            self.ever_ending_with[seal["until"]].add(seal["id"])

    def alarmed(self, now: int) -> set[str]:
        ringing = set()
        while self._alarms and self._alarms[0][0] <= now:
            ringing.add(heappop(self._alarms)[1])
        return ringing

    def review(self, seal: Item, last_day: int, now: int) -> bool:
        """Whether it came into force or went out of it."""
        id = seal["id"]
        binds = not seal["struck"]
        if binds and last_day < NEVER:
            lapses = end_of(last_day, self._ledger.present(case_of(id))["zone"])
            binds = now < lapses
            if binds:
                heappush(self._alarms, (lapses, id))
        if binds == (id in self._in_force):
            return False
        self._in_force ^= {id}
        return True

    def veils(self, cases: Iterable[str]) -> tuple[Veil, dict[str, Veil]]:
        """The public's veil over these cases, and that of each caller who may have another."""
        ids = [id for case in cases for id in self.of_case.get(case, ()) if id in self._in_force]
        covers = {id: self._ledger.present(id)["covers"] for id in ids}
        admitted_by: defaultdict[str, set[str]] = defaultdict(set)
        own: defaultdict[str, set[str]] = defaultdict(set)
        for id in ids:
            for name in self._admitted(self._ledger.present(id)):
                admitted_by[name].add(id)
            for covered in covers[id]:
                if owner := owner_of(covered):
                    own[owner].add(covered)
        known: dict[tuple[Veil, Veil], Veil] = {}

        def veil(admitting: Veil, spared: Veil) -> Veil:
            if (admitting, spared) not in known:
                hidden = frozenset(c for id in ids if id not in admitting for c in covers[id]) - spared
                known[admitting, spared] = frozenset(c for c in hidden if not _in_hidden_case(c, hidden))
            return known[admitting, spared]

        names = admitted_by.keys() | own.keys()
        named = {name: veil(frozenset(admitted_by[name]), frozenset(own[name])) for name in names}
        return veil(frozenset(), frozenset()), named

    def _admitted(self, seal: Item) -> list[str]:
        counsel = self._ledger.present(case_of(seal["id"]))["counsel"] if seal["counsel"] else []
        return [*seal["readers"], *counsel]


def _in_hidden_case(id: str, hidden: Veil) -> bool:
    return ":" in id and case_of(id) in hidden
