"""Hosts that freeze, and hosts that are killed."""

import itertools

from support import verdict

from testkit import eventually


class Frozen:
    """A run that stands just after the first of its commits at which `condition` holds."""

    def __init__(self, site, line, condition):
        self._wire = site.bench.tripwire()
        self._gate = self._wire.hold_at(1, "after commit")
        self.process = site.bench.start(*site.words(line), tripwire=self._wire)
        self._settle(condition)

    def _settle(self, condition):
        while True:
            eventually(lambda: self._gate.reached or not self.process.running)
            assert self._gate.reached, f"it ended first: {self.process.wait()}"
            if condition():
                return
            self._step()

    def _step(self):
        passed, self._gate = self._gate, self._wire.hold_at(1, "after commit")
        passed.open()

    def go_on_until(self, condition):
        self._step()
        self._settle(condition)

    def thaw(self, error=None, **fields):
        self._gate.open()
        return verdict(self.process.wait(), error, **fields)


def killed_runs(site, line):
    """Runs the command from the same beginning, killed after each commit in turn, and yields each time.

    A kill before a commit leaves what a kill after the previous one does.
    """
    wire, original = site.bench.tripwire(), (site.bench.files / site.db).read_bytes()
    for point in itertools.count(1):
        site.db = f"killed-{point}.db"
        site.bench.write(site.db, original)
        wire.kill_at(point, "after commit")
        result = site.bench.run(*site.words(line), tripwire=wire)
        if not result.killed:
            verdict(result)
            assert point > 1
            return
        site.bench.clock.advance(minutes=10)
        yield
