# engram-canary-2443f06c-e1f1-4ac8-8999-e6a7992c9fda
"""What the signaller can ask for. None of it looks at the field, and a refusal changes nothing."""

from typing import Any

from signalbox.consistency import consistent, pare
from signalbox.plan import Either, Plan
from signalbox.records import Holding, Record, Refused
from signalbox.singleline import admit, book, insist_clearable


class Frame:
    def __init__(self, plan: Plan, record: Record) -> None:
        self.plan = plan
        self.record = record
        self.held = record["routes"]
        self.half = record["half"]

    def set_routes(self, names: list[str], dry: bool = False) -> None:
        self._insist_new(names)
        if self._clash([*self.held, *names]):
            raise Refused("conflict")
        trains = dict(self.record["trains"])
        lines = {name: line for name in names if (line := self.plan.line_of(name))}
        for name in lines:
            book(self.plan, trains, self.record["closed"], name)
        insist_clearable(self.plan, lines.values(), trains, self.record["closed"])
        if dry:
            return
        self.record["trains"] = trains
        common = self.half["custody"] if self.half else {}
        for name in names:
            self.record["tickets"] += 1
            shares = any(section in common for section in self.plan.routes[name].sections)
            self.held[name] = Holding(
                phase="asking" if shares else "waiting",
                ticket=self.record["tickets"],
                released=0,
                reached=0,
                stopped_at=None,
                aim={},
            )

    def cancel(self, name: str) -> None:
        self._insist_ours(name)
        holding = self.held.get(name)
        if holding is None:
            return
        if holding["phase"] == "running":
            raise Refused("in_use")
        if self.plan.line_of(name):
            raise Refused("booked")
        if holding["phase"] in ("asking", "waiting"):
            del self.held[name]
        else:
            holding["phase"] = "cancelling"

    def blame(self, names: list[str]) -> list[str] | None:
        self._insist_new(names)
        if not self._clash([*self.held, *names]):
            return None
        return pare(list(self.held), lambda others: self._clash(others + names))

    def put(self, arrivals: dict[str, str], dry: bool) -> None:
        lines = [self.line_with(road) for road in arrivals]
        trains = dict(self.record["trains"])
        for road, heading in arrivals.items():
            admit(trains, self.record["closed"], road, heading)
        insist_clearable(self.plan, lines, trains, self.record["closed"])
        if not dry:
            self.record["trains"] = trains

    def lift(self, road: str) -> None:
        self.line_with(road)
        if self.record["trains"].pop(road, None) is None:
            raise Refused("no_train")

    def close(self, road: str, dry: bool) -> None:
        line = self.line_with(road)
        if road in self.record["trains"]:
            raise Refused("taken")
        closed = sorted({road, *self.record["closed"]})
        insist_clearable(self.plan, [line], self.record["trains"], closed)
        if not dry:
            self.record["closed"] = closed

    def reopen(self, road: str) -> None:
        self.line_with(road)
        self.record["closed"] = [other for other in self.record["closed"] if other != road]

    def describe(self) -> dict[str, Any]:
        routes = {
            name: {"phase": holding["phase"], "sections": self._sections(name)}
            for name, holding in self.held.items()
        }
        return {"routes": routes, "trains": dict(self.record["trains"]), "closed": self.record["closed"]}

    def _released(self, name: str) -> int:
        return self.held[name]["released"] if name in self.held else 0

    def _sections(self, name: str) -> list[str]:
        return self.plan.routes[name].sections[self._released(name) :]

    def _clash(self, names: list[str]) -> bool:
        wanted = [part for name in names for part in (self.plan.routes[name].signal, *self._sections(name))]
        if len(set(wanted)) < len(wanted):
            return True
        pairs: list[Either] = []
        for name in names:
            for need in self.plan.needs(name, self._released(name)):
                pairs += need
        return not consistent(pairs)

    def _insist_ours(self, name: str) -> None:
        if name not in self.plan.routes:
            raise Refused("unknown")
        if self.half and self.plan.routes[name].signal not in self.half["signals"]:
            raise Refused("elsewhere")

    def _insist_new(self, names: list[str]) -> None:
        if len(set(names)) < len(names):
            raise Refused("invalid")
        for name in names:
            self._insist_ours(name)
            if name in self.held:
                raise Refused("already")

    def line_with(self, road: str) -> str:
        if road not in self.plan.roads:
            raise Refused("unknown")
        line = self.plan.roads[road].line
        if self.half and line not in self.half["lines"]:
            raise Refused("elsewhere")
        return line
