"""The database that all servers share."""

import contextlib
import sqlite3
import threading
from collections.abc import Iterator

import plumbing

LAYOUT = {
    "keys": "id PRIMARY KEY, digest UNIQUE, tenant, maker, scopes, topics, expires",
    "endpoints": "id PRIMARY KEY, tenant, peer, topics, careful",
    "secrets": "endpoint, secret, expires",
    "streams": "tenant, stream, next, PRIMARY KEY (tenant, stream)",
    "numbered": "tenant, stream, seq, id, body, publisher, held_since, PRIMARY KEY (tenant, stream, seq)",
    "deliveries": """endpoint, event, stream, body, place, state, doubt,
        attempts DEFAULT 0, due DEFAULT 0, fence DEFAULT 0, UNIQUE (endpoint, event)""",
}
NEVER = 2**62
_local_queue = threading.Lock()  # spares this server's threads SQLite's polling


class Work:
    """One write transaction, and the time at which it began."""

    def __init__(self, link: sqlite3.Connection) -> None:
        self._link = link
        self.now = int(plumbing.now().timestamp())

    def __call__(self, statement: str, *values: object) -> list[sqlite3.Row]:
        return self._link.execute(statement, values).fetchall()

    def add(self, table: str, **row: object) -> None:
        self(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", *row.values())


@contextlib.contextmanager
def work() -> Iterator[Work]:
    file = plumbing.data_dir() / "relay.db"
    with _local_queue, contextlib.closing(sqlite3.connect(file, timeout=60)) as link, link:
        link.row_factory = sqlite3.Row
        link.execute("BEGIN IMMEDIATE")
        yield Work(link)


def prepare() -> None:
    with work() as db:
        for table, columns in LAYOUT.items():
            db(f"CREATE TABLE IF NOT EXISTS {table} ({columns})")
        db("CREATE INDEX IF NOT EXISTS by_place ON deliveries (place)")
        db("CREATE INDEX IF NOT EXISTS by_state ON deliveries (state)")
