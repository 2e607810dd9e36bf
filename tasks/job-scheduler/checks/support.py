"""Talks to the scheduler. The clock starts on Monday 2030-01-07 at 09:00 UTC."""


def jan7(time):
    """`10:00` or `10:00:30` on the first day, as an instant."""
    return f"2030-01-07T{time}{':00' if len(time) == 5 else ''}Z"


def pairs(runs):  # from stage 3
    return [(run["job"], run["due"]) for run in runs]


class Scheduler:
    def __init__(self, bench):
        self.clock = bench.clock
        self.daemon = bench.serve()

    def send(self, do, **fields):
        return self.daemon.ask_json({"do": do, **fields})

    def do(self, do, **fields):
        answer = self.send(do, **fields)
        assert answer.get("ok") is True, f"{do} {fields} got {answer}"
        return answer

    def refusal(self, do, **fields):
        answer = self.send(do, **fields)
        assert answer.get("ok") is False, f"{do} {fields} got {answer}"
        return answer["why"]

    def define(self, job, when="0 10 * * *", **settings):
        self.do("define", **{"job": job, "when": when, "command": f"{job}.sh", **settings})

    def preview(self, when, after, count, **settings):
        """Slots in UTC to the minute, from a job defined for the purpose."""
        self.define("probe", when, **settings)
        slots = self.do("preview", job="probe", after=after, count=count)["slots"]
        return [slot.removesuffix(":00Z") for slot in slots]

    def runs(self, job, field):
        return [run[field] for run in self.do("runs", job=job)["runs"]]

    def claim(self, worker="w"):  # from stage 2
        return self.do("claim", worker=worker)["work"]

    def take(self, job, worker="w"):  # from stage 2
        """Claims a run, which has to be one of that job's, and gives the ticket."""
        work = self.claim(worker)
        assert work and work["job"] == job, f"expected {job}, got {work}"
        return work["ticket"]

    def work(self, *jobs, exit=0):  # from stage 2
        for job in jobs:
            self.do("finish", ticket=self.take(job), exit=exit)
