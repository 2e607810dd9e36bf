"""Storage. Each request works on a Shelf of its own, inside one transaction."""

import fcntl
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from almanac.problems import expect
from almanac.series import Series
from almanac.walltime import Place
from plumbing import data_dir

TABLES = (
    "stay (calendar, since, zone, PRIMARY KEY (calendar, since))",
    "room (name PRIMARY KEY)",
    "series (id INTEGER PRIMARY KEY AUTOINCREMENT, calendar, version, fields, exceptions, rooms)",
    "imported (calendar, uid, sequence, id, version, PRIMARY KEY (calendar, uid))",
)


class Shelf:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.sql = connection.execute

    def home_of(self, calendar: str) -> Place:
        stays = self.sql("SELECT since, zone FROM stay WHERE calendar = ? ORDER BY 1", [calendar]).fetchall()
        expect(stays, "not_found")
        return Place(stays)

    def has_room(self, name: str) -> bool:
        return bool(self.sql("SELECT 1 FROM room WHERE name = ?", [name]).fetchall())

    def _where(self, test: str, value: str) -> list[Series]:
        return [
            Series(calendar, self.home_of(calendar), json.loads(fields), json.loads(odd), str(id), version)
            for id, calendar, version, fields, odd, _ in self.sql(
                f"SELECT * FROM series WHERE {test}", [value]
            )
        ]

    def find(self, id: str) -> Series | None:
        return next(iter(self._where("id = ?", id)), None)

    def in_calendar(self, calendar: str) -> list[Series]:
        return self._where("calendar = ?", calendar)

    def in_room(self, room: str) -> list[Series]:
        return self._where("? IN (SELECT value FROM json_each(rooms))", room)

    def put(self, series: Series) -> None:
        series.version += 1
        documents = map(json.dumps, (series.fields, series.exceptions, sorted(series.rooms)))
        row = [series.id or None, series.calendar, series.version, *documents]
        series.id = str(self.sql("REPLACE INTO series VALUES (?, ?, ?, ?, ?, ?)", row).lastrowid)


@contextmanager
def borrowed() -> Iterator[Shelf]:
    """Requests of all copies take turns, so that what one has checked still holds when it writes."""
    with (data_dir() / "turn").open("a") as turn:
        fcntl.flock(turn, fcntl.LOCK_EX)
        with closing(sqlite3.connect(data_dir() / "almanac.db")) as connection, connection:
            connection.executescript("BEGIN;" + "".join(f"CREATE TABLE IF NOT EXISTS {t};" for t in TABLES))
            yield Shelf(connection)
