# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
"""An installation whose own part of the data folder is copied and put back."""

import shutil
import signal

from airline import listed
from support import Control, NightDesk, accepted


class Site:
    """`air` is what must hold after the next run. Writes through it are checked as they are made."""

    def __init__(self, bench, air):
        self.bench, self.air, self.desk = bench, air, NightDesk(bench)
        self.control, self._copies = air.open(bench), 0

    def copy(self):
        self._copies += 1
        target, server = self.bench.files / f"copy-{self._copies}", self.control and self.control.server
        if server:
            server.signal(signal.SIGSTOP)
        try:
            shutil.copytree(self.bench.data, target, ignore=self._not_ours)
        finally:
            if server:
                server.signal(signal.SIGCONT)
        return target

    def _not_ours(self, folder, _names):
        return ["board"] if str(folder) == str(self.bench.data) else []

    def stop(self):
        if self.control:
            self.control.server.kill()
        self.control = None

    def start(self):
        self.control = self.air.control = self.control or Control(self.bench)
        return self.control

    def put_back(self, copy, start=True):
        self.stop()
        for path in self.bench.data.iterdir():
            if path != self.desk.folder:
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        if copy:
            shutil.copytree(copy, self.bench.data, dirs_exist_ok=True)
        return self.start() if start else None

    def lose(self, copy):
        """Make everything safe, and then put the copy back."""
        self.desk.sync()
        return self.put_back(copy)

    def force(self, *moves, **more):
        return accepted(self.control.change(*moves, force=True, **more))

    def expect(self, trip, **shares):
        """Each share is the last letters of its legs."""
        kept = {(crew, leg) for crew, leg in self.air.seats if leg not in self.air.trips[trip]}
        self.air.seats = kept | {(crew, trip + part) for crew, parts in shares.items() for part in parts}

    def _shares(self):
        replies = {trip: self.control.ask(f"/trips/{trip}/shares") for trip in self.air.trips}
        filed = {trip: accepted(reply)["shares"] for trip, reply in replies.items() if reply.status != 404}
        return {(crew, trip): set(legs) for trip in filed for crew, legs in filed[trip].items()}

    def check(self):
        air = self.air
        assert self._shares() == {pair: air.share(*pair) for pair in air.assignments()}
        assert self.desk.names() == air.assignments()
        air.agree()
        air.late()

    def run(self):
        before = self._shares()
        known = {(item["crew"], item["duty"], item["rule"]) for item in self.control.breaches()}
        told = self.desk.sync()
        self.check()
        after = self._shares()
        assert told["changed"] == sum(before.get(pair) != after.get(pair) for pair in {*before, *after})
        assert told["breaches"] == listed(self.air.outlook().breaches() - known)
        return told

    def statuses(self, *offers):
        return [self.control.status(offer) for offer in offers]
