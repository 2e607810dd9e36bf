# engram-canary-2443f06c-e1f1-4ac8-8999-e6a7992c9fda
"""A railway whose boxes can lose their disks. The referee remembers the lost routes for them."""

import shutil
from pathlib import Path

from railway import LIVE, RUN_DOWN, Railway
from support import YARD


def folder_of(box):
    return Path(box.env.get("DATA_DIR") or box.bench.env.get("DATA_DIR") or box.bench.data)


class Aftermath(Railway):
    def __init__(self, bench, plan=YARD, panel=False):
        super().__init__(bench, plan, panel)
        self.lost, self.backups = {}, 0

    def backup(self, box=None, tripwire=None):
        box = box or self.box
        box.process.kill()
        self.backups += 1
        copy = self.bench.files / f"backup{self.backups}"
        shutil.copytree(folder_of(box), copy, symlinks=True)
        box.reboot(tripwire)
        return copy

    def blank(self):
        """A backup from before the box was first started."""
        copy = self.bench.files / "blank"
        copy.mkdir()
        return copy

    def put_back(self, copy, box):
        """Up to the point where `restore` is due."""
        for name, route in box.do("state")["routes"].items():
            if route["phase"] in LIVE:
                self.lost[name] = {**route, "since": None}
        box.process.kill()
        shutil.rmtree(folder_of(box))
        shutil.copytree(copy, folder_of(box), symlinks=True)
        self.bench.clock.advance(seconds=1)
        self.exact = False

    def restore(self, copy, box=None):
        box = box or self.box
        self.put_back(copy, box)
        assert self.bench.run("restore", env=box.env).code == 0
        box.reboot()

    def ticks(self, count=6, box=None):
        for _ in range(count):
            self.tick(box)

    def tick(self, box=None):
        sure = self.sure()
        self.lost = {name: route for name, route in self.lost.items() if self._binds(name, route, sure)}
        return super().tick(box)

    def _binds(self, name, route, sure):
        drawn, held = self.plan["routes"][name], route["sections"]
        if held[0] in self.occupied:
            route["phase"] = "running"
        if route["phase"] == "running" and self.occupied.isdisjoint(held):
            return False
        if sure.get(drawn["signal"]) != "stop":
            route["since"] = None
            return True
        if route["phase"] == "running":
            route["sections"] = held[min(n for n, part in enumerate(held) if part in self.occupied) :]
            return len(route["sections"]) > 1
        route["since"] = route["since"] or self.bench.clock.now
        return drawn.get("from") in self.occupied and self.bench.clock.now - route["since"] < RUN_DOWN

    def _judge_safety(self, orders, after, sure, at):
        def claims(name, route):
            return {self.plan["routes"][name]["signal"], *route["sections"]}

        for name, route in after.items():
            for other, lost in self.lost.items():
                clash = route["phase"] in LIVE and claims(name, route) & claims(other, lost)
                assert not clash, f"{name} is offered against the lost {other}"
        super()._judge_safety(orders, after | self.lost, sure, at)

    def _judge_signals(self, box, told, after, sure):
        """A signal that a forgotten order may have cleared has no live route, and must be put to stop."""
        if not self.exact:
            routes = self.plan["routes"]
            served = {routes[name]["signal"] for name, route in after.items() if route["phase"] in LIVE}
            idle = {route["signal"] for route in routes.values()} - served - set(getattr(box, "foreign", ()))
            for signal in idle:
                assert "stop" in (sure.get(signal), told.get(signal)), f"{signal} was not put to stop"
            sure = sure | dict.fromkeys(idle, "stop")
        super()._judge_signals(box, told, after, sure)
