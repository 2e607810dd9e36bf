# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
"""Brings the race into line with the writes that count after a review, by the net difference alone."""

from collections import defaultdict

from timing.chutes import Chutes
from timing.evidence import Delta, stated_in
from timing.fields import Fields, Json
from timing.jury import Jury
from timing.ledger import Ledger
from timing.pairings import BLANK
from timing.pieces import Pieces
from timing.review import Review
from timing.roster import ON_ENTRY, Course, Roster, Runner
from timing.store import Store
from timing.wire import Stream


class Amends:
    def __init__(self, store: Store, roster: Roster, jury: Jury, chutes: Chutes, review: Review) -> None:
        self._store, self._ledger, self._roster, self._jury = store, Ledger(store), roster, jury
        self.concerned: set[int] = set()
        self.guns: dict[str, int] = {}  # left to the caller, as is the delta
        self.delta = Delta()
        names: dict[str, list[str]] = defaultdict(list)
        for subject in review.subjects:
            kind, name = subject.split(" ", 1)
            names[kind].append(name)
        for wave in names["wave"]:
            self._wave(wave)
        for bib in names["runner"]:
            self._runner(int(bib))
        self._loans(names["chip"], names["loan"])
        for id in names["protest"]:
            self._protest(id)
        for mat in names["chute"]:
            said = self._said(f"chute {mat}")
            self.delta.add(chutes.use(mat, said["pairs"] if said else BLANK))
        self._evidence(review.turned)

    def _said(self, subject: str) -> Json | None:
        """What set it up, as last corrected."""
        first, last = self._ledger.first_word(subject), self._ledger.last_word(subject)
        return {**first.says, **last.says, "fixed": first.fixed} if first and last else None

    def _wave(self, id: str) -> None:
        said = self._said(f"wave {id}")
        self.concerned |= self._roster.replace_course(
            id, Course(said["points"], said["misses"]) if said else None
        )
        if said:
            self.guns[id] = said["gun"]

    def _runner(self, bib: int) -> None:
        said = self._said(f"runner {bib}")
        runner = Runner(bib, said["fixed"], said["wave"], said["group"]) if said else None
        self.concerned |= self._roster.replace_runner(bib, runner)

    def _loans(self, chips: list[str], loans: list[str]) -> None:
        rows: dict[tuple[int, int], tuple[int | None] | None] = {}
        for chip in chips:
            said = self._said(f"chip {chip}")
            rows[int(chip), ON_ENTRY] = (said["fixed"],) if said else None
        for loan in loans:
            said, (chip, start) = self._said(f"loan {loan}"), loan.split()
            rows[int(chip), int(start)] = (said["bib"],) if said and said["lent"] else None
        self.concerned |= self._roster.replace_loans(rows)

    def _protest(self, id: str) -> None:
        said = self._said(f"protest {id}")
        protest = self._jury.parse(Fields(said["form"]))._replace(verdict=said["verdict"]) if said else None
        self.concerned |= self._jury.replace(id, protest)

    def _evidence(self, turned: dict[int, int]) -> None:
        pieces, uncovered = Pieces(self._store), set()
        for version, sign in turned.items():
            op, body = self._ledger.write(version)
            if op == "feed":
                uncovered.add(pieces.turn(version, sign > 0))
            else:
                self.delta.add(stated_in(op, Fields(body)), sign)
        for mat, low, high in sorted(uncovered):
            self.delta.add(Stream(self._store, mat).feed(low, *pieces.surface(mat, low, high)))
