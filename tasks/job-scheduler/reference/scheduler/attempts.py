"""Handing runs to workers, and taking them back."""

import os
from sqlite3 import Row

from scheduler.jobs import Jobs
from scheduler.message import SOME_TEXT, Answer, Message, Refusal, stamp

MOST_LOSSES = 3
NEXT_RUN = """
SELECT id, job, due FROM run
WHERE status = 'open' AND resume <= :now
  AND job NOT IN (SELECT job FROM attempt WHERE occupying AND expires > :now)
  AND NOT EXISTS (SELECT 1 FROM unmet WHERE consumer = run.id)
ORDER BY due, job LIMIT 1
"""


class Attempts:
    def __init__(self, jobs: Jobs) -> None:
        self.jobs, self.db, self.now = jobs, jobs.db, jobs.now

    def claim(self, ask: Message) -> Answer:
        worker = ask.text("worker", SOME_TEXT)
        run = self.db.execute(NEXT_RUN, {"now": self.now}).fetchone()
        if run is None:
            return {"work": None}
        job, ticket = self.jobs[run["job"]], os.urandom(12).hex()
        expires = self.now + min(job.patience, job.limit)
        terms = [self.now + job.limit, job.patience, job.tries, job.pause]
        self.db.execute(
            "INSERT INTO attempt (ticket, run, job, worker, started, expires, cutoff, patience, tries, pause)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [ticket, run["id"], job.job, worker, self.now, expires, *terms],
        )
        self.db.execute("UPDATE run SET status = 'running' WHERE id = ?", [run["id"]])
        work = {"job": job.job, "due": stamp(run["due"]), "command": job.command}
        return {"work": work | {"ticket": ticket, "expires": stamp(expires)}}

    def beat(self, ask: Message) -> Answer:
        attempt = self._find(ask)
        if attempt["outcome"]:
            return self._dismiss(attempt)
        expires = min(self.now + attempt["patience"], attempt["cutoff"])
        self.db.execute("UPDATE attempt SET expires = ? WHERE id = ?", [expires, attempt["id"]])
        return {"expires": stamp(expires)}

    def finish(self, ask: Message) -> Answer:
        code = ask.whole("exit", -(2**63), 2**63 - 1)
        attempt = self._find(ask)
        if attempt["outcome"]:
            return {} if attempt["exit"] == code else self._dismiss(attempt)
        self.db.execute("UPDATE attempt SET exit = ? WHERE id = ?", [code, attempt["id"]])
        self._end(attempt, "error" if code else "ok", self.now)
        return {}

    def expire(self) -> None:
        silent = self.db.execute("SELECT * FROM attempt WHERE occupying AND expires <= ?", [self.now])
        for attempt in silent.fetchall():
            if attempt["outcome"]:
                self._dismiss(attempt)
            else:
                outcome = "timeout" if attempt["expires"] == attempt["cutoff"] else "lost"
                self._end(attempt, outcome, attempt["expires"])

    def _find(self, ask: Message) -> Row:
        found: Row | None = self.db.execute(
            "SELECT * FROM attempt WHERE ticket = ?", [ask.text("ticket")]
        ).fetchone()
        if found is None:
            raise Refusal("void-ticket")
        return found

    def _dismiss(self, attempt: Row) -> Answer:
        """The refusal is returned, not raised, because freeing a recalled worker's job has to be kept."""
        self.db.execute("UPDATE attempt SET occupying = 0 WHERE id = ?", [attempt["id"]])
        return Refusal("void-ticket").answer

    def _end(self, attempt: Row, outcome: str, moment: int) -> None:
        self.db.execute(
            "UPDATE attempt SET outcome = ?, ended = ?, occupying = 0 WHERE id = ?",
            [outcome, moment, attempt["id"]],
        )
        used, losses = self.db.execute(
            "SELECT used, losses FROM run WHERE id = ?", [attempt["run"]]
        ).fetchone()
        status, resume = "done", moment
        if outcome == "lost":
            losses += 1
            status = "open" if losses < MOST_LOSSES else "failed"
        elif outcome != "ok":
            resume += attempt["pause"] << min(used, 40)
            used += 1
            status = "open" if used < attempt["tries"] else "failed"
        self.db.execute(
            "UPDATE run SET status = ?, resume = ?, used = ?, losses = ? WHERE id = ?",
            [status, resume, used, losses, attempt["run"]],
        )
