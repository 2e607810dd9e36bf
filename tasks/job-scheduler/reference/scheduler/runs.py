"""The graph of runs. Being blocked or stranded is never stored: it is read off the inputs."""

from sqlite3 import Row

from scheduler.jobs import Jobs
from scheduler.message import Answer, Message, Refusal, run_list, stamp

UPSTREAM = """
WITH RECURSIVE behind(id) AS (
  SELECT source FROM unmet WHERE consumer = ?
  UNION SELECT source FROM behind JOIN run USING (id) JOIN unmet ON consumer = id WHERE status = 'open')
SELECT due, job, status FROM behind JOIN run USING (id)
WHERE status != 'open' OR NOT EXISTS (SELECT 1 FROM unmet WHERE consumer = run.id)
"""
DOWNSTREAM = """
WITH RECURSIVE tainted(id) AS (
  SELECT ?
  UNION SELECT consumer FROM tainted JOIN feed ON source = tainted.id JOIN run ON run.id = consumer
  WHERE status != 'waived')
SELECT id, due, job FROM tainted JOIN run USING (id)
"""


class Runs:
    def __init__(self, jobs: Jobs) -> None:
        self.jobs, self.db = jobs, jobs.db

    def _named(self, ask: Message) -> Row:
        key = [self.jobs[ask.text("job")].job, ask.instant("due")]
        run: Row | None = self.db.execute("SELECT * FROM run WHERE job = ? AND due = ?", key).fetchone()
        if run is None:
            raise Refusal("no-run")
        return run

    def _causes(self, run: Row) -> list[Row]:
        return self.db.execute(UPSTREAM, [run["id"]]).fetchall() if run["status"] == "open" else []

    def _state(self, run: Row) -> str:
        if causes := self._causes(run):
            return "stranded" if any(cause["status"] == "failed" for cause in causes) else "blocked"
        return "waiting" if run["status"] == "open" else str(run["status"])

    def _describe(self, run: Row) -> Answer:
        inputs = "SELECT due, job FROM feed JOIN run ON id = source WHERE consumer = ?"
        attempts = "SELECT worker, started, ended, outcome FROM attempt WHERE run = ? ORDER BY id"
        return {
            "due": stamp(run["due"]),
            "deadline": stamp(run["deadline"]),
            "state": self._state(run),
            "inputs": run_list(self.db.execute(inputs, [run["id"]])),
            "attempts": [
                {"worker": worker, "started": stamp(started), "ended": stamp(ended), "outcome": outcome}
                for worker, started, ended, outcome in self.db.execute(attempts, [run["id"]])
            ],
        }

    def history(self, ask: Message) -> Answer:
        found = self.db.execute(
            "SELECT * FROM run WHERE job = ? ORDER BY due", [self.jobs[ask.text("job")].job]
        )
        return {"runs": [self._describe(run) for run in found]}

    def explain(self, ask: Message) -> Answer:
        return {"causes": run_list(cause[:2] for cause in self._causes(self._named(ask)))}

    def overdue(self, _: Message) -> Answer:
        late = "SELECT due, job FROM run WHERE deadline <= ? AND status NOT IN ('done', 'waived')"
        return {"runs": run_list(self.db.execute(late, [self.jobs.now]))}

    def waive(self, ask: Message) -> Answer:
        run = self._named(ask)
        if self._state(run) not in ("failed", "stranded"):
            raise Refusal("wrong-state")
        self.db.execute("UPDATE run SET status = 'waived' WHERE id = ?", [run["id"]])
        return {}

    def redo(self, ask: Message) -> Answer:
        dry = ask.get("dry", False)
        if not isinstance(dry, bool):
            raise Refusal
        tainted = self.db.execute(DOWNSTREAM, [self._named(ask)["id"]]).fetchall()
        for run, _, _ in [] if dry else tainted:
            self.db.execute(
                "UPDATE run SET status = 'open', resume = 0, used = 0, losses = 0 WHERE id = ?", [run]
            )
            self.db.execute(
                "UPDATE attempt SET outcome = 'recalled', ended = ? WHERE run = ? AND outcome IS NULL",
                [self.jobs.now, run],
            )
        return {"reset": run_list(run[1:] for run in tainted)}
