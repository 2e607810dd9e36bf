"""What the proxies share on disk."""

import fcntl
import json
import sqlite3
from collections.abc import Callable
from dataclasses import asdict
from functools import wraps
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from tollgate.plans import QUARTER, Plan
from tollgate.wire import TurnAway

B = TypeVar("B", bound="Books")
P = ParamSpec("P")
R = TypeVar("R")
LIVE = ""  # the source of units that came from no import

LAYOUT = """
create table plans (customer text primary key, plan text);
create table tallies (customer text, quarter int, source text, units int,
    primary key (customer, quarter, source));
-- One row for each customer that a recent or unsettled call counts for. `held` is null once it is settled.
create table calls (id text, customer text, at int, held int, running int, primary key (id, customer));
create index calls_of on calls (customer, at);
create table outage as select 0 as failures, 0 as paused_until;
pragma user_version = 1;
"""


def exclusive(method: Callable[Concatenate[B, P], R]) -> Callable[Concatenate[B, P], R]:
    """One transaction, with every other thread and proxy queued behind it. These do not nest."""

    @wraps(method)
    def queued(books: B, /, *args: P.args, **kwargs: P.kwargs) -> R:
        with books.turnstile.open("rb") as turnstile:
            fcntl.flock(turnstile, fcntl.LOCK_EX)
            with books.sql:
                return method(books, *args, **kwargs)

    return queued


class Books:
    def __init__(self, folder: Path) -> None:
        self.turnstile = folder / "turnstile"
        self.turnstile.touch()
        self.sql = sqlite3.connect(folder / "quota.db", timeout=60, check_same_thread=False)
        self._lay_out()

    @exclusive
    def _lay_out(self) -> None:
        self.sql.executescript("pragma journal_mode = wal; pragma synchronous = normal")
        if not self.scalar("pragma user_version"):
            self.sql.executescript(f"begin; {LAYOUT} commit")

    def scalar(self, query: str, *values: object) -> int:
        return sum(value or 0 for (value,) in self.sql.execute(query, values))

    def chain(self, customer: str | None) -> dict[str, Plan]:
        """The customer and then its ancestors; empty if there is no such customer."""
        for (stored,) in self.sql.execute(
            "select plan from plans where customer = ?", (customer,)
        ).fetchall():
            plan = Plan(**json.loads(stored))
            return {str(customer): plan, **self.chain(plan.parent)}
        return {}

    def units(self, customer: str, start: int, end: int) -> int:
        query = "select sum(units) from tallies where customer = ? and quarter >= ? and quarter < ?"
        return self.scalar(query, customer, start // QUARTER, end // QUARTER)

    def tally(self, customer: str, moment: int, units: int, source: str = LIVE) -> None:
        query = (
            "insert into tallies values (?, ?, ?, ?) on conflict do update set units = units + excluded.units"
        )
        self.sql.execute(query, (customer, moment // QUARTER, source, units))

    @exclusive
    def enrol(self, customer: str, plan: Plan) -> None:
        above = self.chain(plan.parent)
        if plan.parent is not None and (not above or customer in above):
            raise TurnAway(400, "that cannot be its parent")
        self.sql.execute("replace into plans values (?, ?)", (customer, json.dumps(asdict(plan))))

    @exclusive
    def customers(self) -> set[str]:
        return {customer for (customer,) in self.sql.execute("select customer from plans")}

    @exclusive
    def replace_import(self, source: str, sums: dict[tuple[str, int], int]) -> None:
        self.sql.execute("delete from tallies where source = ?", (source,))
        chains = {customer: self.chain(customer) for customer in {customer for customer, _ in sums}}
        for (customer, moment), units in sums.items():
            for payer in chains[customer]:
                self.tally(payer, moment, units, source)
