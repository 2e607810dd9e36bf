# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""The signing service, and the hospital's view of the reports."""

import itertools

from support import reports_in

from testkit import Gate, Response, eventually

LEASE = 120


class Signer:
    def __init__(self, bench):
        self.bench = bench
        self.sealed = {}  # by seal: what it was given for
        self.mishaps = {}  # by sample: the answer that it gets in place of a seal
        self._numbers = itertools.count(1)
        self._gates = []
        self.asked = []
        bench.http_peer("signer", self._answer)

    def _answer(self, request):
        assert (request.method, request.path) == ("POST", "/seal")
        sample, seal = request.json()["sample"], f"seal{next(self._numbers)}"
        self.asked.append(sample)
        if sample in self.mishaps:
            return self.mishaps[sample]
        self.sealed[seal] = (sample, request.json()["calls"])
        if self._gates:
            self._gates.pop().hold()
        return Response(200, {"seal": seal})

    def stalled_worker(self):
        """A worker that is waiting for its first seal, and the gate that lets it have it."""
        gate = Gate()
        self._gates.append(gate)
        worker = self.bench.start("work")
        assert stalls(worker, gate), worker.wait()
        return worker, gate

    def work(self):
        result = self.bench.run("work")
        assert result.code == 0 and result.json()["failed"] == [], result
        return result.json()["published"]

    def published(self):
        """The flu call in each report. Each must be whole, and carry the seal for its own calls."""
        calls = {}
        for name, report in reports_in(self.bench).items():
            assert name == report["sample"] + ".json"
            assert self.sealed[report["seal"]] == (report["sample"], report["calls"])
            calls[report["sample"]] = report["calls"].get("flu")
        return calls


def stalls(process, gate):
    eventually(lambda: gate.reached or not process.running, "the worker to stall or end")
    return gate.reached


def wake(worker, gate):
    gate.open()
    result = worker.wait()
    assert result.code == 0, result
    return result.json()["published"]
