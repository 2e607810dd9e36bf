# engram-canary-2443f06c-e1f1-4ac8-8999-e6a7992c9fda
"""Ends one box and founds two. The old record is sealed first, and the halves follow from it alone."""

import contextlib
from pathlib import Path

from signalbox.plan import Plan
from signalbox.records import NOBODYS, Half, Record, Refused, blank_record
from signalbox.suspicion import suspect_sections
from signalbox.tenure import Tenure, found


class Territory:
    """What goes with a set of signals."""

    def __init__(self, plan: Plan, signals: set[str]) -> None:
        self.signals = signals
        self.routes = {name for name, route in plan.routes.items() if route.signal in signals}
        self.sections = plan.sections_of(self.routes)
        self.guarded = {point for name in self.routes for point in plan.routes[name].guard_points()}
        self.points = self.guarded.union(*(plan.routes[name].points for name in self.routes))
        self.lines = {line for name in self.routes if (line := plan.line_of(name))}


def _territories(plan: Plan, east_signals: set[str]) -> tuple[Territory, Territory]:
    if not east_signals or not east_signals <= plan.signals:
        raise Refused("unknown")
    west, east = Territory(plan, plan.signals - east_signals), Territory(plan, east_signals)
    if west.guarded & east.points or east.guarded & west.points or west.lines & east.lines:
        raise Refused("entangled")
    west.lines = set(plan.lines) - east.lines
    return west, east


def _seal(folder: Path, arguments: list[str]) -> Tenure:
    tenure = Tenure(folder, "")
    while True:
        record = tenure.seize()
        if record["half"] is None and record["divided"] is None:
            record["divided"] = arguments
        with contextlib.suppress(Refused):  # a running copy took a term in between
            tenure.write()
            break
    if record["divided"] != arguments:
        raise Refused("moved")
    return tenure


def _custody(plan: Plan, old: Record, west: Territory, east: Territory) -> dict[str, tuple[int, str]]:
    eastern = {
        section
        for name, holding in old["routes"].items()
        if name in east.routes
        for section in plan.routes[name].sections[holding["released"] :]
    }
    doubtful = suspect_sections(plan, old)
    return {
        section: NOBODYS if section in doubtful else (0, "east" if section in eastern else "west")
        for section in west.sections & east.sections
    }


def _share(plan: Plan, old: Record, territory: Territory, common: set[str]) -> Record:
    record = blank_record()
    devices = territory.signals | territory.points
    roads = {road for road, where in plan.roads.items() if where.line in territory.lines}
    record["tickets"] = old["tickets"]
    record["routes"] = {name: holding for name, holding in old["routes"].items() if name in territory.routes}
    record["told"] = {device: told for device, told in old["told"].items() if device in devices}
    record["suspects"] = {name: state for name, state in old["suspects"].items() if name in territory.routes}
    record["unfenced"] = [
        device
        for device in old["unfenced"]
        if device in devices and plan.section_of.get(device) not in common
    ]
    record["trains"] = {road: heading for road, heading in old["trains"].items() if road in roads}
    record["closed"] = [road for road in old["closed"] if road in roads]
    return record


def divide(plan: Plan, folder: Path, west_folder: Path, east_folder: Path, east_signals: list[str]) -> None:
    west, east = _territories(plan, set(east_signals))
    tenure = _seal(folder, [str(west_folder.resolve()), str(east_folder.resolve()), *sorted(east.signals)])
    old = tenure.record
    custody = _custody(plan, old, west, east)
    for side, territory, target in (("west", west, west_folder), ("east", east, east_folder)):
        record = _share(plan, old, territory, set(custody))
        record["half"] = Half(
            side=side,
            signals=sorted(territory.signals),
            lines=sorted(territory.lines),
            custody=custody,
            life=0,
            knows=0,
            said="",
            stamp=0,
            heard=None,
        )
        if side == "west":
            record["replies"] = old["replies"]
        # Terms count on from the old box's, since the panel's drafts are named after them.
        found(target, tenure.term, record)
