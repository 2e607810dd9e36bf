"""The command line."""

import json
import sqlite3
from argparse import ArgumentParser, Namespace
from pathlib import Path

from migrator import Halt, Report, database, perl_log
from migrator.history import History
from migrator.runs import Run
from migrator.scripts import Script, read_folder

REQUIRED = {"down": ["to"], "reseal": ["version"], "unlock": ["host"]}


def natural(word: str) -> int:
    if not word.isdecimal():
        raise ValueError(word)
    return int(word)


def _options() -> Namespace:
    parser = ArgumentParser(allow_abbrev=False)
    parser.add_argument("command", choices=["up", "down", "status", "check", "reseal", "unlock", "adopt"])
    parser.add_argument("--dir", type=Path, required=True)
    for name in ("db", "host"):
        parser.add_argument(f"--{name}")
    for name in ("to", "version", "ttl", "batches"):
        parser.add_argument(f"--{name}", type=natural)
    for name in ("applied", "pending"):
        parser.add_argument(f"--{name}", type=natural, action="append", default=[])
    given = parser.parse_args()
    for name in [] if given.command == "check" else ["db", *REQUIRED.get(given.command, [])]:
        if vars(given)[name] is None:
            parser.error(f"{given.command} needs --{name}")
    if 0 in (given.ttl, given.batches):
        parser.error("--ttl and --batches start at 1")
    return given


def _outline(script: Script) -> Report:
    return {
        "version": script.version,
        "up": [line for step in script.steps for line, _ in step.statements],
        "down": script.down and [line for line, _ in script.down],
    }


def _reseal(history: History, script: Script | None) -> None:
    if script is None or script.version not in history:
        raise Halt("not_applied", {})
    history[script.version].seal(script)
    history.save(history[script.version])


def _perform(given: Namespace, report: Report) -> None:
    scripts = read_folder(given.dir)
    if given.command == "check":
        report["scripts"] = [_outline(script) for script in scripts.values()]
        return
    db = database.connect(given.db)
    if given.command == "status":
        history = History(db)
        report["scripts"] = [history.describe(v, scripts.get(v)) for v in sorted({*history, *scripts})]
        report["lease"] = database.live_lease(db)
        return
    if given.command == "unlock":
        database.unlock(db, given.host)
        return
    with database.Lease(db, given.host or "local", given.ttl or 60) as lease:
        if given.command == "up":
            report.update(applied=[], paused=None)
            Run(lease, scripts, report).up(given.to, given.batches)
        elif given.command == "down":
            report["reverted"] = []
            Run(lease, scripts, report).down(given.to)
        elif given.command == "reseal":
            with lease.transaction():
                _reseal(History(db), scripts.get(given.version))
        else:
            rulings = dict.fromkeys(given.applied, True) | dict.fromkeys(given.pending, False)
            with lease.transaction():
                report.update(perl_log.adopt(db, scripts, rulings))


def main() -> int:
    report: Report = {}
    try:
        _perform(_options(), report)
    except Halt as halt:
        report.update(halt.args[1], error=halt.args[0])
    except sqlite3.Error as error:
        report.update(error="database", message=str(error))
    print(json.dumps(report))
    return int("error" in report)
