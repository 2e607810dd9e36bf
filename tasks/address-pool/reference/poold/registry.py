"""Pools and leases as they stand at one moment.

Ending is never recorded as an event: a lease has ended when `now` has reached its end, and `now` only
grows. An ended lease stays in its pool, for cooling and for its holder's return, until a new one covers it.
"""

import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from ipaddress import ip_network

from poold.space import Address, Network, Run

NEVER = 2**62


@dataclass(frozen=True)
class Pool:
    id: int
    name: str
    net: Network
    cool: int
    end: int  # the earliest end of this block and of those around it
    depth: int


@dataclass(frozen=True)
class Lease:
    id: int
    pool: Pool
    run: Run
    holder: str
    grant: int
    own_end: int

    @property
    def is_block(self) -> bool:
        return self.run.size > 1

    @property
    def end(self) -> int:
        return min(self.own_end, self.pool.end)

    @property
    def free_at(self) -> int:
        return self.end + self.pool.cool


LIVE_POOLS = """
WITH RECURSIVE live (id, name, net, cool, ends, depth) AS (
    SELECT id, name, net, cool, :never, 0 FROM pool WHERE lease IS NULL
    UNION ALL
    SELECT pool.id, pool.name, pool.net, pool.cool, min(live.ends, lease.own_end), live.depth + 1
    FROM live JOIN lease ON lease.pool = live.id AND lease.low < lease.high JOIN pool ON pool.lease = lease.id
    WHERE lease.own_end > :now
)
SELECT * FROM live
"""


def sortable(value: int) -> str:
    """IPv6 addresses do not fit SQLite's integers."""
    return f"{value:032x}"


class Registry:
    def __init__(self, db: sqlite3.Connection, now: int) -> None:
        self.db = db
        self.now = now

    def pools(self) -> Iterator[Pool]:
        rows = self.db.execute(LIVE_POOLS, {"never": NEVER, "now": self.now}).fetchall()
        return (Pool(key, name, ip_network(net), *rest) for key, name, net, *rest in rows)

    def named(self, name: str) -> Pool | None:
        return next((pool for pool in self.pools() if pool.name == name), None)

    def innermost(self, address: Address) -> Pool | None:
        around = [pool for pool in self.pools() if address in pool.net]
        return max(around, key=lambda pool: pool.depth, default=None)

    def leases(self, pool: Pool, condition: str = "1", *values: object) -> list[Lease]:
        """Live and ended ones, the newest grant first."""
        rows = self.db.execute(
            f"SELECT id, low, high, holder, grant_no, own_end FROM lease WHERE pool = ? AND {condition}",
            (pool.id, *values),
        )
        found = [Lease(key, pool, Run(int(low, 16), int(high, 16)), *rest) for key, low, high, *rest in rows]
        return sorted(found, key=lambda lease: -lease.grant)

    def covering(self, pool: Pool, address: Address) -> Lease | None:
        spot = sortable(int(address))
        return next(iter(self.leases(pool, "low <= ? AND high >= ?", spot, spot)), None)

    def addresses_of(self, pool: Pool, holder: str) -> list[Lease]:
        return self.leases(pool, "holder = ? AND low = high", holder)

    def held_by(self, pool: Pool, holder: str) -> Lease | None:
        return next((lease for lease in self.addresses_of(pool, holder) if lease.end > self.now), None)

    def obstacles(self, pool: Pool) -> list[Run]:
        return [lease.run for lease in self.leases(pool) if lease.free_at > self.now]

    def live_grant(self, grant: int) -> Lease | None:
        row = self.db.execute("SELECT pool FROM lease WHERE grant_no = ?", (grant,)).fetchone()
        for pool in self.pools():
            if row == (pool.id,):
                [lease] = self.leases(pool, "grant_no = ?", grant)
                return lease if lease.end > self.now else None
        return None

    def has_tenants(self, block: Lease) -> bool:
        query = "SELECT 1 FROM pool JOIN lease ON lease.pool = pool.id WHERE pool.lease = ? AND own_end > ?"
        return self.db.execute(query, (block.id, self.now)).fetchone() is not None

    def add_pool(self, name: str, net: Network, cool: int, lease: int | None = None) -> None:
        self.db.execute("INSERT INTO pool VALUES (NULL, ?, ?, ?, ?)", (name, str(net), cool, lease))

    def next_grant(self) -> int:
        [(grant,)] = self.db.execute("UPDATE tide SET last_grant = last_grant + 1 RETURNING last_grant")
        return int(grant)

    def place(self, pool: Pool, run: Run, holder: str, own_end: int) -> Lease:
        """Ended leases under the new one are forgotten, with all that was inside them."""
        low, high = map(sortable, run)
        self.db.execute("DELETE FROM lease WHERE pool = ? AND low <= ? AND high >= ?", (pool.id, high, low))
        grant = self.next_grant()
        [(key,)] = self.db.execute(
            "INSERT INTO lease VALUES (NULL, ?, ?, ?, ?, ?, ?) RETURNING id",
            (pool.id, low, high, holder, grant, own_end),
        )
        return Lease(key, pool, run, holder, grant, own_end)

    def save(self, lease: Lease) -> Lease:
        self.db.execute(
            "UPDATE lease SET holder = ?, grant_no = ?, own_end = ? WHERE id = ?",
            (lease.holder, lease.grant, lease.own_end, lease.id),
        )
        return lease
