"""The command line."""

import json
import sqlite3
import sys
from getopt import GetoptError, gnu_getopt
from pathlib import Path
from types import SimpleNamespace

from migrator import Halt, Report, database, perl_log
from migrator.history import History
from migrator.runs import Run
from migrator.scripts import Script, read_folder

REQUIRED = {
    "check": "dir",
    "status": "dir db",
    "up": "dir db",
    "adopt": "dir db",
    "down": "dir db to",
    "reseal": "dir db version",
    "unlock": "dir db host",
}
LEAST = {"to": 0, "version": 0, "ttl": 1, "batches": 1, "applied": 1, "pending": 1}


def _options(words: list[str]) -> SimpleNamespace:
    """With getopt, since argparse is slow to load and most runs have nothing to do."""
    pairs, commands = gnu_getopt(words, "", [f"{name}=" for name in ("db", "dir", "host", *LEAST)])
    if len(commands) != 1 or commands[0] not in REQUIRED:
        raise GetoptError(f"give one command of {', '.join(REQUIRED)}")
    for name in REQUIRED[commands[0]].split():
        if f"--{name}" not in dict(pairs):
            raise GetoptError(f"{commands[0]} needs --{name}")
    given = SimpleNamespace(command=commands[0], host="local", ttl=60, to=None, batches=None, rulings={})
    for flag, value in pairs:
        name = flag.removeprefix("--")
        if name in LEAST and not (value.isdecimal() and int(value) >= LEAST[name]):
            raise GetoptError(f"{flag} takes a number from {LEAST[name]} up")
        if name in ("applied", "pending"):
            given.rulings[int(value)] = name == "applied"
        else:
            setattr(given, name, int(value) if name in LEAST else value)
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


def _perform(given: SimpleNamespace, report: Report) -> None:
    scripts = read_folder(Path(given.dir))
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
    with database.Lease(db, given.host, given.ttl) as lease:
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
            with lease.transaction():
                report.update(perl_log.adopt(db, scripts, given.rulings))


def main() -> int:
    report: Report = {}
    try:
        _perform(_options(sys.argv[1:]), report)
    except GetoptError as error:
        print(error, file=sys.stderr)
        return 2
    except Halt as halt:
        report.update(halt.args[1], error=halt.args[0])
    except sqlite3.Error as error:
        report.update(error="database", message=str(error))
    print(json.dumps(report))
    return int("error" in report)
