# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
"""Protests, their verdicts, and the graph of who is behind whom."""

from collections.abc import Callable, Iterable
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from timing.fields import Fields, Refused, require, require_distinct
from timing.roster import Roster
from timing.store import Store


class Protest(NamedTuple):
    id: str
    bib: int
    kind: str
    verdict: str = "open"
    other: int = 0  # no bib, unless the kind is `behind`
    mat: str = ""
    low: int = 0  # the start of a strike, the instant of a credit, the size of a penalty
    high: int = 0


def reach(starts: Iterable[int], neighbours: Callable[[int], list[int]]) -> dict[int, list[int]]:
    """All that can be reached from the starts, each with its neighbours."""
    graph: dict[int, list[int]] = {}
    waiting = list(starts)
    while waiting:
        bib = waiting.pop()
        if bib not in graph:
            graph[bib] = neighbours(bib)
            waiting += graph[bib]
    return graph


def leaders_first(followers: dict[int, list[int]]) -> list[int]:
    if not any(followers.values()):
        return list(followers)
    return list(TopologicalSorter(followers).static_order())[::-1]


class Jury:
    def __init__(self, store: Store, roster: Roster) -> None:
        self._store, self._roster = store, roster

    def parse(self, form: Fields) -> Protest:
        protest = Protest(form["id"], self._roster.runner(form["bib"]).bib, form["kind"])
        match protest.kind:
            case "strike":
                require(form["from"] <= form["to"])
                return protest._replace(mat=form["mat"], low=form["from"], high=form["to"])
            case "credit":
                return protest._replace(mat=form["mat"], low=form["at"])
            case "penalty":
                return protest._replace(low=form["ms"])
            case "behind":
                return protest._replace(other=self._roster.runner(form["other"]).bib)
        return protest

    def lodge(self, request: Fields) -> None:
        protests = [self.parse(form) for form in request["protests"]]
        require_distinct([protest.id for protest in protests])
        for protest in protests:
            added = self._store.run(
                "INSERT OR IGNORE INTO protests VALUES (?, ?, ?, ?, ?, ?, ?, ?)", *protest
            )
            require(added.rowcount, "conflict")
        self._refuse_rings(protests)

    def rule(self, request: Fields) -> set[int]:
        rulings = [(form["id"], form["verdict"]) for form in request["rulings"]]
        require_distinct([id for id, _ in rulings])
        protests = []
        for id, verdict in rulings:
            row = self._store.row("SELECT * FROM protests WHERE id = ?", id)
            require(row, "unknown")
            protests.append(Protest(*row))
            self._store.run("UPDATE protests SET verdict = ? WHERE id = ?", verdict, id)
        self._refuse_rings([protest for protest in protests if protest.verdict == "dismissed"])
        return {protest.bib for protest in protests}

    def replace(self, id: str, protest: Protest | None) -> set[int]:
        row = self._store.row("SELECT * FROM protests WHERE id = ?", id)
        former = Protest(*row) if row else None
        if former == protest:
            return set()
        self._store.run("DELETE FROM protests WHERE id = ?", id)
        if protest:
            self._store.run("INSERT INTO protests VALUES (?, ?, ?, ?, ?, ?, ?, ?)", *protest)
        return {either.bib for either in (former, protest) if either and either.verdict == "upheld"}

    def _refuse_rings(self, protests: list[Protest]) -> None:
        try:
            leaders_first(reach([p.bib for p in protests if p.other], self.possible_followers))
        except CycleError:
            raise Refused("conflict") from None

    def about(self, bib: int) -> list[Protest]:
        """Those that are open or upheld."""
        sql = "SELECT * FROM protests WHERE bib = ? AND verdict != 'dismissed'"
        return [Protest(*row) for row in self._store.rows(sql, bib)]

    def followers(self, bib: int) -> list[int]:
        sql = "SELECT bib FROM protests INDEXED BY protests_by_other WHERE other = ? AND verdict = 'upheld'"
        return [follower for (follower,) in self._store.rows(sql, bib)]

    def possible_followers(self, bib: int) -> list[int]:
        sql = "SELECT bib FROM protests WHERE other = ? AND verdict != 'dismissed'"
        return [follower for (follower,) in self._store.rows(sql, bib)]

    def runners_with(self, verdict: str) -> set[int]:
        return {bib for (bib,) in self._store.rows("SELECT bib FROM protests WHERE verdict = ?", verdict)}

    def knot(self, bib: int) -> list[int]:
        """Everyone joined to this runner, leaders first."""

        def joined(member: int) -> list[int]:
            return [*self.possible_followers(member), *(p.other for p in self.about(member) if p.other)]

        return leaders_first({member: self.possible_followers(member) for member in reach([bib], joined)})
