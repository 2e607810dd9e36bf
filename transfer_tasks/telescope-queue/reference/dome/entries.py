# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""A request as the queue remembers it."""

import json
from dataclasses import dataclass, field

from dome.seating import Demand
from dome.slots import SLOT
from dome.terms import Terms

PLANNED_STATES = ("queued", "held", "offered")


@dataclass
class Lease:
    number: int
    until: int
    limit: int
    confirmed: bool = False


@dataclass
class Loan:
    partner: str
    instruments: list[str]
    until: int
    recalled: bool = False


@dataclass
class Entry:
    id: str
    terms: Terms
    first_terms: Terms  # what a repeated submission is compared with
    zone: str  # whose nights it counts in; a guest keeps that of its home
    owner: str | None = None  # the path of the token that booked it
    rank: int = 0
    state: str = "queued"
    good: int = 0
    open: int = 0
    taken: dict[int, int] = field(default_factory=dict)  # good and open exposures, by night
    charged: int = 0  # what its owner's budgets carry for it now
    lease: Lease | None = None
    loan: Loan | None = None  # until the partner's last word on it
    loan_number: int = 0
    abroad: dict[str, dict[str, bool]] = field(default_factory=dict)  # see `ledger`
    dismissed: int | None = None  # the second of the first `cancel` that found it done

    def ledger(self, loan: int) -> dict[str, bool]:
        """The frames taken during one loan, by slot: True while good, and False once void."""
        return self.abroad.setdefault(str(loan), {})

    @property
    def is_guest(self) -> bool:
        return "." in self.id

    @property
    def live(self) -> bool:
        return self.state in PLANNED_STATES or self.state == "away"

    @property
    def charge(self) -> int:
        if self.live or self.loan:
            return self.terms.count
        return self.good + self.open

    @property
    def due(self) -> int | None:
        """The second at which the clock alone ends it."""
        if self.state == "held" and self.lease:
            return min(self.lease.until, self.terms.stop * SLOT)
        if self.state == "queued" and not self.open:
            return self.terms.stop * SLOT
        return None

    def conclude(self, now: int) -> None:
        """Take the final state that is called for, if any."""
        due = self.due
        if self.state == "queued" and self.good >= self.terms.count:
            self.state = "done"
        elif due is not None and due <= now:
            lapsed = self.state == "held" and self.lease is not None and self.lease.until == due
            self.state = "lapsed" if lapsed else "expired"

    def demand(self) -> Demand:
        owed = self.terms.count - self.good - self.open
        return Demand(self.rank, owed, self.terms, self.zone, dict(self.taken), self.state != "queued")

    def freeze(self) -> str:
        return json.dumps(self, default=vars)

    @staticmethod
    def thaw(body: str) -> "Entry":
        stored = json.loads(body)
        stored.update(
            terms=Terms.thaw(stored["terms"]),
            first_terms=Terms.thaw(stored["first_terms"]),
            taken={int(night): number for night, number in stored["taken"].items()},
            lease=stored["lease"] and Lease(**stored["lease"]),
            loan=stored["loan"] and Loan(**stored["loan"]),
        )
        return Entry(**stored)
