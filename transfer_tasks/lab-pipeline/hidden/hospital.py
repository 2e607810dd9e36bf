# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""A hospital that takes reports and checks each against those that it has, and the signer that it trusts."""

import json

from strain import rewinds
from support import fill, full_lab, op, read

from testkit import Gate, Response


class Hospital:
    def __init__(self, bench):
        self.bench, self.lab = bench, full_lab(bench)
        self.filed = {}  # by sample: the last report taken
        self._sealed, self._gates = [], []
        bench.http_peer("signer", self._seal)

    def _seal(self, request):
        self._sealed.append(request.json())
        seal = str(len(self._sealed) - 1)
        if self._gates:
            self._gates.pop().hold()
        return Response(200, {"seal": seal})

    def slow_signer(self):
        self._gates.append(Gate())
        return self._gates[-1]

    def admit(self, *samples):
        """Each is negative, in the tube and the reading of its own name."""
        self.lab.record(*(entry for name in samples for entry in (fill(name, name), read(name, name))))
        self.lab.measure(**dict.fromkeys(samples, 1))
        self.lab.run()

    def work(self):
        result = self.bench.run("work")
        assert result.code == 0, result
        return result.json()["published"]

    def take(self, only="*"):
        """The flu call in each report taken."""
        news, tray = {}, self.bench.files / "tray"
        for path in (self.bench.files / "reports").glob(f"{only}.json"):
            path.rename(tray)
            report = json.loads(tray.read_text())
            tray.unlink()
            last = self.filed.get(path.stem, {"calls": {}, "seal": None})
            assert report["calls"] != last["calls"], f"told twice: {report}"
            assert report.get("replaces") == last["seal"], f"{report} came after {last}"
            sealed = self._sealed[int(report["seal"])]
            assert all(sealed.get(key) == report.get(key) for key in ("sample", "calls", "replaces")), report
            self.filed[path.stem], news[path.stem] = report, report["calls"].get("flu")
        return news

    def seal_of(self, sample):
        return self.filed.get(sample, {}).get("seal")

    def belief(self, sample):
        return self.filed.get(sample, {}).get("calls", {}).get("flu")

    def audit(self, **calls):
        """Runs the script, with what the desk must say of the hospital if those are all the calls."""
        wrong = [name for name in sorted(self.filed) if self.belief(name) != calls[name]]
        self.lab.expect(op("behind"), samples=wrong)
        self.lab.expect(op("taken", samples=list(calls)), seals={name: self.seal_of(name) for name in calls})
        self.lab.run()

    def catches_up(self, **calls):
        self.work()
        self.take()
        assert {name: self.belief(name) for name in calls} == calls

    def rewinds(self):
        filed = dict(self.filed)
        for point in rewinds(self.bench, self.bench.data, self.bench.files / "reports"):
            self.filed = dict(filed)
            yield point
