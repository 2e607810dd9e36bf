"""Reasons not to go ahead that lie in the application's own data."""

import re
import sqlite3

from migrator import Halt
from migrator.database import has_table, seconds
from migrator.scripts import RELEASE, Script


def _rank(release: str) -> list[int]:
    if not re.fullmatch(RELEASE, release):
        return [-1]
    numbers = [int(number) for number in release.split(".")]
    while numbers and not numbers[-1]:
        numbers.pop()
    return numbers


def refuse_old_apps(db: sqlite3.Connection, script: Script) -> None:
    if script.needs and has_table(db, "app_instances"):
        running = db.execute('SELECT name, "release" FROM app_instances WHERE seen > ?', (seconds() - 300,))
        if names := sorted(name for name, release in running if _rank(str(release)) < _rank(script.needs)):
            raise Halt("old_apps", {"version": script.version, "names": names})


def orphans(db: sqlite3.Connection) -> int:
    return sum(1 for _ in db.execute("PRAGMA foreign_key_check"))
