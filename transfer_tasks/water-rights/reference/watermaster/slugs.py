# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
"""Sharing one slug, given the slug before. A slug is numbered by the day when it leaves the mouths."""

import json
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from watermaster import days, gauges
from watermaster.atlas import Atlas
from watermaster.basin import Basin
from watermaster.book import Book
from watermaster.entries import Terms
from watermaster.gates import Gates
from watermaster.sharing import Claim, Flows, serve_rank, serve_rank_by_canals
from watermaster.standing import Deferrals, ranks

COMPACT = json.JSONEncoder(separators=(",", ":"), check_circular=False)
LOOK_AHEAD = 24  # slugs whose inputs are fetched together
NO_WATER = (0,) * 7


class Account:
    """A right's day."""

    def __init__(self, holder: str, *volumes: int) -> None:
        self.holder = holder
        (self.taken, self.returned, self.released, self.used, self.stored, self.evaporated, self.sent) = (
            volumes or NO_WATER
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Account) and self.row() == other.row()

    @property
    def delivery(self) -> int:
        return self.taken + self.released

    def row(self) -> list[str | int]:
        return [
            self.holder,
            self.taken,
            self.returned,
            self.released,
            self.used,
            self.stored,
            self.evaporated,
            self.sent,
        ]


class Outcome(NamedTuple):
    accounts: dict[str, Account]
    inflows: Flows
    flows: Flows
    canals: dict[str, dict[str, int]]
    seepage: Flows

    def packed(self) -> str:
        rows = {right: account.row() for right, account in self.accounts.items()}
        return COMPACT.encode([rows, self.inflows, self.flows, self.canals, self.seepage])

    @classmethod
    def unpacked(cls, text: str | None) -> "Outcome":
        rows, *rest = json.loads(text) if text else ({}, {}, {}, {}, {})
        return cls({right: Account(*row) for right, row in rows.items()}, *rest)


def in_season(terms: Terms, day: int) -> bool:
    if "season" not in terms:
        return True
    opens, closes = terms["season"]
    date = days.month_and_day(day)
    return bool(opens <= date <= closes if opens <= closes else date >= opens or date <= closes)


def in_force(agreements: list[Terms], slug: int) -> Deferrals:
    return frozenset(
        (deal["right"], deal["behind"]) for deal in agreements if deal["from"] <= slug <= deal["to"]
    )


def _local_ranks(atlas: Atlas, basin: Basin, deferrals: Deferrals) -> list[list[str]]:
    priorities = {name: right["priority"] for name, right in basin.rights.items()}
    for name in {name for pair in deferrals for name in pair} - priorities.keys():
        priorities[name] = atlas.place("right", name).priority
    ours = ([name for name in rank if name in basin.rights] for rank in ranks(priorities, deferrals))
    return [rank for rank in ours if rank]


def reordered(basin: Basin, slugs: days.Span, *atlases: Atlas) -> Iterator[days.Span]:
    """The runs of those slugs in which two versions rank a district's rights differently."""
    deals = [atlas.agreements(basin.rights, slugs, forwards=True) for atlas in atlases]
    turns = {slug for listed in deals for deal in listed for slug in (deal["from"], deal["to"] + 1)}
    cuts = sorted(slug for slug in turns if slugs[0] < slug <= slugs[1])
    for low, beyond in pairwise([slugs[0], *cuts, slugs[1] + 1]):
        old, new = (
            _local_ranks(atlas, basin, in_force(listed, low))
            for atlas, listed in zip(atlases, deals, strict=True)
        )
        if old != new:
            yield low, beyond - 1


class Allocator:
    """Shares a district's slugs by the entries of one version."""

    def __init__(self, book: Book, version: int, basin: Basin) -> None:
        self.book, self.version, self.basin = book, version, basin
        self.lead = {name: basin.lead[right["point"]] for name, right in basin.rights.items()}
        self.routes = {name: self._route(right) for name, right in basin.rights.items()}
        self.atlas, self.gates = Atlas(book, version), Gates(basin)
        self.fetched = range(0)
        self.inflows: dict[str, dict[int, int]] = {}
        self.decrees: dict[str, list[Terms]] = {}
        self.agreements: list[Terms] = []
        self.orders: dict[Deferrals, list[list[str]]] = {}

    def _route(self, right: Terms) -> tuple[list[str], list[str], int]:
        if "returns" not in right:
            return self.basin.course(right["point"]), [], 0
        drain, percent = right["returns"]
        return self.basin.between(right["point"], drain), self.basin.course(drain), percent

    def _fetch(self, slug: int) -> None:
        self.fetched = range(slug, slug + LOOK_AHEAD)
        self.inflows = {
            point: gauges.series(self.book, self.version, point, (slug - lead, self.fetched[-1] - lead))
            for point, lead in self.basin.lead.items()
        }
        span = (slug - self.basin.longest_lead, self.fetched[-1])
        self.agreements = self.atlas.agreements(self.basin.rights, (slug, self.fetched[-1]), forwards=True)
        decrees = self.book.naming("decree", "owner", self.basin.rights, self.version, span)
        self.decrees = {}
        for name in sorted(decrees, key=lambda name: (decrees[name]["signed"], name)):
            self.decrees.setdefault(decrees[name]["right"], []).append(decrees[name])

    def _terms(self, right: str, day: int) -> Terms:
        terms = self.basin.rights[right]
        for decree in self.decrees.get(right, ()):
            if decree["from"] <= day <= decree["to"]:
                terms = terms | decree["sets"]
        return terms

    def _order(self, slug: int) -> list[list[str]]:
        deferrals = in_force(self.agreements, slug)
        if deferrals not in self.orders:
            self.orders[deferrals] = _local_ranks(self.atlas, self.basin, deferrals)
        return self.orders[deferrals]

    def _open_day(self, right: str, day: int, before: Account | None) -> tuple[Account, Claim, int]:
        """The account before any water is shared, the claim on the river, and the need without limits."""
        terms = self._terms(right, day)
        account = Account(terms["holder"])
        want = need = (
            terms["rate"] * days.hours(day) if day >= days.first_day() and in_season(terms, day) else 0
        )
        if before and days.month_and_day(day) != "10-01":
            account.used = before.used
        if terms["volume"] is not None:
            want = min(want, max(0, terms["volume"] - account.used))
        if "pond" in terms:
            capacity, evaporation = terms["pond"]
            held = before.stored if before else 0
            account.evaporated = -(-held * evaporation // 1000)
            account.stored = held - account.evaporated
            want = min(want, capacity - account.stored)
        return account, Claim(right, terms["rate"], want, *self.routes[right]), need

    def _open_canals(self, slug: int, previous: Outcome) -> dict[str, int]:
        """Set the limits, and give what each canal has used before."""
        used = {}
        for name, canal in self.basin.canals.items():
            day = slug - self.basin.lead[canal["intake"]]
            carries_on = name in previous.canals and days.month_and_day(day) != "10-01"
            used[name] = previous.canals[name]["used"] if carries_on else 0
            limit = canal["rate"] * days.hours(day) * in_season(canal, day)
            if canal["volume"] is not None:
                limit = min(limit, canal["volume"] - used[name])
            self.gates.limits[name] = limit
        return used

    def _set_gates(self, used: dict[str, int], flows: Flows) -> dict[str, dict[str, int]]:
        setting = self.gates.least_setting(flows)
        for name, carried in setting.items():
            for end, change in (("intake", -carried), ("outfall", carried)):
                for point in self.basin.course(self.basin.canals[name][end]):
                    flows[point] += change
        return {name: {"carried": setting[name], "used": used[name] + setting[name]} for name in setting}

    def share(self, slug: int, previous: Outcome, seepage: Flows) -> Outcome:
        if slug not in self.fetched:
            self._fetch(slug)
        inflows = {point: self.inflows[point][slug - lead] for point, lead in self.basin.lead.items()}
        flows = {point: inflow + seepage.get(point, 0) for point, inflow in inflows.items()}
        for point in reversed(self.basin.lead):
            if below := self.basin.points[point]["downstream"]:
                flows[below] += flows[point]
        accounts: dict[str, Account] = {}
        shortages: dict[str, int] = {}
        used = self._open_canals(slug, previous)
        for rank in self._order(slug):
            opened = [
                self._open_day(name, slug - self.lead[name], previous.accounts.get(name)) for name in rank
            ]
            claims = [claim for _, claim, _ in opened]
            if self.basin.canals:
                serve_rank_by_canals(claims, flows, self.gates.allow)
            else:
                serve_rank(claims, flows)
            for account, claim, need in opened:
                accounts[claim.right] = account
                account.taken, account.returned = claim.got, claim.returned(claim.got)
                account.used += claim.got
                if "pond" in self.basin.rights[claim.right]:
                    account.stored += claim.got
                elif "backed_by" in self.basin.rights[claim.right]:
                    shortages[claim.right] = need - claim.got
        canals = self._set_gates(used, flows) if used else {}
        for right, shortage in shortages.items():
            self._top_up(right, shortage, accounts, flows)
        return Outcome(accounts, inflows, flows, canals, seepage)

    def _top_up(self, right: str, shortage: int, accounts: dict[str, Account], flows: Flows) -> None:
        rights = self.basin.rights
        source, loss = rights[right]["backed_by"]
        pond = accounts[source]
        arriving = min(shortage, pond.stored * (100 - loss) // 100)
        sent = -(-arriving * 100 // (100 - loss))
        pond.stored -= sent
        pond.sent += sent
        accounts[right].released = arriving
        for point in self.basin.between(rights[source]["point"], rights[right]["point"]):
            flows[point] += arriving
