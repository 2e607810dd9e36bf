# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
"""The database, and routes that each run in one transaction."""

import fcntl
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from bloodbank.fields import Fields, Json, Refusal, require
from plumbing import Request, Response, Router, data_dir, now

Row = sqlite3.Row
Action = Callable[..., Json | None]


@contextmanager
def file_lock(name: str) -> Iterator[None]:
    with (data_dir() / name).open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


class Store:
    def __init__(self, schema: str) -> None:
        self._turn = threading.Lock()
        self.now = 0
        self._sql = sqlite3.connect(
            data_dir() / "blood.db", timeout=120, isolation_level=None, check_same_thread=False
        )
        self._sql.row_factory = Row
        # Switching to WAL does not wait for other processes, so they start one at a time.
        with file_lock("start.lock"):
            self.run("PRAGMA synchronous = NORMAL")
            self.run("PRAGMA journal_mode = WAL")
            if not self.one("SELECT 1 FROM sqlite_master"):
                self._sql.executescript(f"BEGIN IMMEDIATE; {schema} COMMIT;")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._turn:
            self.run("BEGIN IMMEDIATE")
            try:
                self.now = int(now().timestamp())
                yield
            except BaseException:
                self.run("ROLLBACK")
                raise
            self.run("COMMIT")

    def run(self, statement: str, *values: Any) -> None:
        self._sql.execute(statement, values)

    def all(self, query: str, *values: Any) -> list[Row]:
        return self._sql.execute(query, values).fetchall()

    def column(self, query: str, *values: Any) -> list[Any]:
        return [row[0] for row in self.all(query, *values)]

    def one(self, query: str, *values: Any) -> Row | None:
        rows = self.all(query, *values)
        return rows[0] if rows else None

    def find(self, table: str, id: str) -> Row | None:
        return self.one(f"SELECT * FROM {table} WHERE id = ?", id)

    def get(self, table: str, id: str) -> Row:
        row = self.find(table, id)
        if row is None:
            raise Refusal("unknown")
        return row

    def put(self, table: str, **columns: Any) -> int:
        marks = ", ".join("?" * len(columns))
        statement = f"INSERT OR REPLACE INTO {table} ({', '.join(columns)}) VALUES ({marks})"
        return self._sql.execute(statement, tuple(columns.values())).lastrowid or 0

    def add(self, table: str, id: str, **columns: Any) -> int:
        require(not self.find(table, id), "conflict")
        return self.put(table, id=id, **columns)

    def change(self, table: str, rowid: int, **columns: Any) -> None:
        settings = ", ".join(f"{name} = ?" for name in columns)
        self.run(f"UPDATE {table} SET {settings} WHERE rowid = ?", *columns.values(), rowid)

    def counter(self, name: str) -> int:
        row = self.find("counters", name)
        return int(row["value"]) if row else 0

    def set_counter(self, name: str, value: int) -> None:
        self.put("counters", id=name, value=value)

    def tick(self) -> int:
        """The next number of the one series that orders changes, loans and letters."""
        number = self.counter("tick") + 1
        self.set_counter("tick", number)
        return number


def mount(router: Router, db: Store, route: str, action: Action, own_transactions: bool = False) -> None:
    """Serve `action(db, fields, **path)`. A route that ends in ` *` takes any body."""
    method, pattern, *any_body = route.split()

    def read(request: Request) -> Fields:
        if method == "GET" or any_body:
            return Fields(request.query)
        try:
            return Fields(request.json())
        except ValueError:
            raise Refusal("invalid") from None

    def handle(request: Request, **path: str) -> Response:
        try:
            fields = read(request)
            if own_transactions:
                return Response(200, action(db, fields, **path) or {})
            with db.transaction():
                answer = action(db, fields, **path)
            return Response(200, answer or {})
        except Refusal as refusal:
            return Response(refusal.status, refusal.body)

    router.route(method, pattern)(handle)
