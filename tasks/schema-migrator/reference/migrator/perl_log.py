"""The old tool's table, which we both read and keep up."""

import re
import sqlite3
from datetime import UTC, datetime

from migrator import Halt, Report
from migrator.database import has_table
from migrator.history import History
from migrator.scripts import Script
from plumbing import now

STAMP = "%Y-%m-%d %H:%M:%S"
IS_UP = {"up": True, "apply": True, "down": False, "revert": False}


def _moment(ran_at: str) -> int | None:
    try:
        if ran_at.isdecimal():
            return int(ran_at)
        return int(datetime.strptime(ran_at, STAMP).replace(tzinfo=UTC).timestamp())
    except ValueError:
        return None


def news(db: sqlite3.Connection) -> dict[int, tuple[bool | None, str]]:
    """For each version, in the order of their last rows: whether it is up (None if dirty), and when."""
    latest: dict[int, tuple[bool | None, str]] = {}
    if has_table(db, "dbversion_log"):
        unseen = "SELECT script, action, ok, ran_at FROM dbversion_log WHERE id NOT IN _mig_seen ORDER BY id"
        for row in db.execute(unseen).fetchall():
            script, action, ok, ran_at = (str(cell).strip().lower() for cell in row)
            digits = re.search("[0-9]+", re.split(r"[/\\]", script)[-1])
            if digits and int(digits[0]) and action in IS_UP:
                latest.pop(int(digits[0]), None)
                latest[int(digits[0])] = (
                    IS_UP[action] if ok in ("1", "t", "true", "y", "yes") else None,
                    ran_at,
                )
    return latest


def note(db: sqlite3.Connection, version: int, action: str) -> None:
    if has_table(db, "dbversion_log"):
        row = str(version), action, now().strftime(STAMP)
        db.execute("INSERT INTO dbversion_log (script, action, ok, ran_at) VALUES (?, ?, 1, ?)", row)
        db.execute("REPLACE INTO _mig_seen VALUES (last_insert_rowid())")


def adopt(db: sqlite3.Connection, scripts: dict[int, Script], rulings: dict[int, bool]) -> Report:
    history, latest = History(db), news(db)
    if dirty := sorted(
        version for version, (up, _) in latest.items() if up is None and version not in rulings
    ):
        raise Halt("dirty", {"versions": dirty})
    before = {version for version in history if history[version].order}
    for version, (up, ran_at) in latest.items():
        if rulings[version] if up is None else up:
            history.finish(version, scripts.get(version), _moment(ran_at))
        elif version in history:
            history.erase(version)
    if latest:
        db.execute("REPLACE INTO _mig_seen SELECT id FROM dbversion_log")
    after = {version for version in history if history[version].order}
    return {"adopted": sorted(after - before), "dropped": sorted(before - after)}
