"""One request at a time across all daemons, each after the world has caught up with the clock."""

import fcntl
import json
import sqlite3
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path

import plumbing
from scheduler.attempts import Attempts
from scheduler.crontab import import_crontab
from scheduler.jobs import Jobs
from scheduler.message import Answer, Message, Refusal
from scheduler.runs import Runs

LAYOUT = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
BEGIN;
CREATE TABLE IF NOT EXISTS calendar (name TEXT PRIMARY KEY, closed TEXT);
CREATE TABLE IF NOT EXISTS job (name TEXT PRIMARY KEY, settings TEXT, window_start INT, upcoming INT);
CREATE INDEX IF NOT EXISTS job_upcoming ON job (upcoming);
CREATE TABLE IF NOT EXISTS run (
  id INTEGER PRIMARY KEY, job TEXT, due INT, deadline INT, status TEXT DEFAULT 'open',
  resume INT DEFAULT 0, used INT DEFAULT 0, losses INT DEFAULT 0, UNIQUE (job, due));
CREATE INDEX IF NOT EXISTS run_queue ON run (due, job) WHERE status = 'open';
CREATE TABLE IF NOT EXISTS feed (consumer INT, source INT, PRIMARY KEY (consumer, source)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS feed_source ON feed (source);
CREATE VIEW IF NOT EXISTS unmet AS
  SELECT consumer, source FROM feed JOIN run ON id = source WHERE status NOT IN ('done', 'waived');
CREATE TABLE IF NOT EXISTS attempt (
  id INTEGER PRIMARY KEY, ticket TEXT UNIQUE, run INT, job TEXT, worker TEXT, started INT, expires INT,
  cutoff INT, patience INT, tries INT, pause INT, ended INT, outcome TEXT, exit INT, occupying INT DEFAULT 1);
CREATE INDEX IF NOT EXISTS attempt_run ON attempt (run);
CREATE INDEX IF NOT EXISTS attempt_occupying ON attempt (expires) WHERE occupying;
COMMIT;
"""


class Desk:
    def __init__(self, folder: Path) -> None:
        self._threads = threading.Lock()
        self._daemons = (folder / "turn.lock").open("a")
        fcntl.flock(self._daemons, fcntl.LOCK_EX)
        self._db = sqlite3.connect(folder / "schedule.db", check_same_thread=False)
        self._db.row_factory = sqlite3.Row
        self._db.executescript(LAYOUT)
        fcntl.flock(self._daemons, fcntl.LOCK_UN)

    def reply(self, line: str) -> str:
        with self._threads:
            fcntl.flock(self._daemons, fcntl.LOCK_EX)
            try:
                return json.dumps({"ok": True, **self._carry_out(json.loads(line))})
            except Refusal as refusal:
                return json.dumps(refusal.answer)
            except (ValueError, OverflowError, RecursionError):
                return json.dumps(Refusal().answer)
            finally:
                fcntl.flock(self._daemons, fcntl.LOCK_UN)

    def _carry_out(self, request: object) -> Answer:
        if not isinstance(request, dict):
            raise Refusal
        jobs = Jobs(self._db, int(plumbing.now().timestamp()))
        attempts, runs = Attempts(jobs), Runs(jobs)
        actions: dict[str, Callable[[Message], Answer]] = {
            "define": jobs.define,
            "show": jobs.show,
            "preview": jobs.preview,
            "calendar": jobs.set_calendar,
            "import": partial(import_crontab, jobs),
            "claim": attempts.claim,
            "beat": attempts.beat,
            "finish": attempts.finish,
            "runs": runs.history,
            "explain": runs.explain,
            "overdue": runs.overdue,
            "redo": runs.redo,
            "waive": runs.waive,
        }
        ask = Message(request)
        with self._db:
            jobs.catch_up()
            attempts.expire()
        with self._db:
            return actions[ask.text("do", "|".join(actions))](ask)
