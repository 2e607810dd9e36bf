# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
"""What each request does. A write gives the runners whose results may have changed."""

import base64
from collections.abc import Callable
from pathlib import Path

from timing.amends import Amends
from timing.chutes import Chutes
from timing.clocks import Clock
from timing.evidence import Delta, Evidence, stated_in
from timing.fields import Fields, Json, Refused, require
from timing.history import EVERYONE, History, Snapshot
from timing.jury import Jury
from timing.ledger import Ledger
from timing.peaks import Peaks
from timing.pieces import Pieces
from timing.prospects import prospects
from timing.review import Review
from timing.roster import Roster
from timing.scoring import Scorer
from timing.store import Store
from timing.wire import Stream


def piece_from(request: Fields) -> bytes:
    try:
        piece = base64.b64decode(request.raw["data"], validate=True)
    except (KeyError, TypeError, ValueError):
        raise Refused("invalid") from None
    require(1 <= len(piece) <= 262_144)
    return piece


class Race:
    def __init__(self, store: Store, folder: Path) -> None:
        self._store = store
        self._roster = Roster(store)
        self._evidence = Evidence(store)
        self._jury = Jury(store, self._roster)
        self._history = History(store)
        self._peaks = Peaks(store, self._history)
        self._ledger = Ledger(store)
        self.chutes = Chutes(store, folder / "chutes")
        self.writes: dict[str, Callable[[Fields], set[int] | None]] = {
            "wave": self._roster.add_wave,
            "enter": self._roster.enter,
            "reads": lambda request: self._weigh(stated_in("reads", request)),
            "sync": lambda request: self._weigh(stated_in("sync", request)),
            "ban": lambda request: self._weigh(stated_in("ban", request)),
            "feed": self._feed,
            "protest": self._jury.lodge,
            "rule": self._jury.rule,
            "chute": lambda request: self._weigh(self.chutes.take_in(request["mat"])),
            "regun": lambda request: self._regun(request["wave"], request["gun"]),
            "lend": self._roster.lend,
            "unlend": self._roster.unlend,
            "withdraw": lambda request: self._amend(request, withdraw=True),
            "reinstate": lambda request: self._amend(request, withdraw=False),
        }
        self.questions: dict[str, Callable[[Fields], Json]] = {
            "results": self._results,
            "standings": self._standings,
            "when": self._when,
            "stream": self._stream,
            "changes": self._changes,
            "prospects": lambda request: prospects(self._scorer(), self._roster.runner(request["bib"]).bib),
            "peak": lambda request: self._peaks.peak(request["bib"], self._snapshot(request)),
            "claimants": lambda request: self._peaks.claimants(
                request.get("group", EVERYONE), request["place"]
            ),
            "fates": self._fates,
        }

    def write(self, op: str, request: Fields) -> None:
        if concerned := self.writes[op](request):
            self._peaks.record(self._history.record(self._scorer().rescore(concerned)))
        if op == "feed":
            self._ledger.append(op, {})  # `Pieces` has it
        elif op == "chute":
            self._ledger.append(op, {"mat": request["mat"], "pairs": self.chutes.in_use(request["mat"])})
        elif op not in ("withdraw", "reinstate"):
            self._ledger.append(op, request.raw)

    def _scorer(self) -> Scorer:
        return Scorer(self._roster, self._evidence, self._jury, self._history.at(self._store.version))

    def _weigh(self, delta: Delta) -> set[int]:
        return self._roster.owners(self._evidence.apply(delta))

    def _feed(self, request: Fields) -> set[int]:
        mat, offset, piece = request["mat"], request["offset"], piece_from(request)
        Pieces(self._store).keep(mat, offset, piece)
        return self._weigh(Stream(self._store, mat).feed(offset, piece))

    def _amend(self, request: Fields, withdraw: bool) -> set[int]:
        review = Review(self._ledger, request["versions"], withdraw)
        amends = Amends(self._store, self._roster, self._jury, self.chutes, review)
        concerned = amends.concerned | self._weigh(amends.delta)
        guns = self._history.at(self._store.version).guns
        for wave, gun in amends.guns.items():
            if gun != guns[wave]:
                concerned |= self._regun(wave, gun)
        return concerned

    def _regun(self, wave: str, gun: int) -> set[int]:
        course = self._roster.course(wave)
        early, late = sorted([gun, self._history.at(self._store.version).guns[wave]])
        self._roster.set_gun(wave, gun)
        # Everyone else finishes on the same read as before, and so keeps their stop.
        concerned = self._jury.runners_with("upheld")
        for mat, wait in course.openings():
            concerned |= self._roster.owners(self._evidence.between(mat, early + wait, late + wait))
        return concerned

    def _snapshot(self, request: Fields) -> Snapshot:
        version = request.get("version", self._store.version)
        require(version <= self._store.version, "unknown")
        return self._history.at(version)

    def _results(self, request: Fields) -> Json:
        bibs = request["bibs"]
        snapshot = self._snapshot(request)
        return {"version": snapshot.version, "results": [snapshot.describe(bib) for bib in bibs]}

    def _standings(self, request: Fields) -> Json:
        offset, limit = request.get("offset", 0), request.get("limit", 25)
        snapshot = self._snapshot(request)
        ranking = snapshot.ranking(request.get("group", EVERYONE))
        return {"version": snapshot.version, "total": ranking.total(), "rows": ranking.page(offset, limit)}

    def _fates(self, request: Fields) -> Json:
        fates = [self._ledger.fate(version) for version in request["versions"]]
        return {"version": self._store.version, "fates": fates}

    def _when(self, request: Fields) -> Json:
        clock = Clock(self._store, request["mat"], request["boot"])
        return {"at": clock.instant(request["tick"])}

    def _stream(self, request: Fields) -> Json:
        low, high = request["from"], request["to"]
        require(1 <= high - low <= 1_000_000)
        return Stream(self._store, request["mat"]).survey(low, high)

    def _changes(self, request: Fields) -> Json:
        snapshot = self._snapshot(request)
        require(request["since"] <= snapshot.version)
        earlier = self._history.at(request["since"])
        return {"version": snapshot.version, "bibs": snapshot.changed_since(earlier)}
