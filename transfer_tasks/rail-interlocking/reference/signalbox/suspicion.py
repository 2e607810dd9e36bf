# engram-canary-2443f06c-e1f1-4ac8-8999-e6a7992c9fda
"""What a restored box must assume about the routes and orders that it has forgotten.

Every route starts as a suspect, and readings only ever narrow what it may be binding. The forgotten
orders to a device are stood in for by one that says something unknown, under a number above them all.
"""

from datetime import datetime
from typing import NamedTuple

from signalbox.outdoors import Outdoors
from signalbox.plan import Plan
from signalbox.records import RUN_DOWN, Record, Told

FORGOTTEN = "?"
NUMBERS_A_SECOND = 10**7  # more than all the orders that a device will ever get


class Caution(NamedTuple):
    routes: set[str]  # held, but not to be worked for yet
    points: set[str]  # not to be moved


def presume_orders(record: Record, marks: dict[str, int], moment: datetime) -> None:
    """The margin is laid on the mark alone. Laid on a remembered number, it could outrun a later one."""
    margin = int(moment.timestamp()) * NUMBERS_A_SECOND
    for device in record["unfenced"]:
        told: Told = record["told"].setdefault(device, {})
        told[FORGOTTEN] = max(told.get(FORGOTTEN, 0), marks[device] + margin)
    record["unfenced"] = []


def narrow_suspects(plan: Plan, record: Record, outdoors: Outdoors, moment: datetime) -> None:
    for name, suspect in list(record["suspects"].items()):
        route = plan.routes[name]
        if not suspect["barred"]:
            if outdoors.sure.get(route.signal) != "stop":
                suspect["stopped_at"] = None
                continue
            since = suspect["stopped_at"] = suspect["stopped_at"] or moment.isoformat()
            if route.approach in outdoors.occupied and moment - datetime.fromisoformat(since) < RUN_DOWN:
                continue
            suspect["barred"] = True
        for section in route.sections[suspect["released"] : -1]:
            if section in outdoors.occupied:
                break
            suspect["released"] += 1
        else:
            del record["suspects"][name]


def suspect_sections(plan: Plan, record: Record) -> set[str]:
    return {
        section
        for name, suspect in record["suspects"].items()
        for section in plan.routes[name].sections[suspect["released"] :]
    }


def _named(plan: Plan, name: str, released: int = 0) -> set[str]:
    return {point for need in plan.needs(name, released) for pair in need for point, _ in pair}


def caution(plan: Plan, record: Record) -> Caution:
    suspects, half = record["suspects"], record["half"]
    sections = suspect_sections(plan, record)
    if half:
        sections.update(section for section, (_, keeper) in half["custody"].items() if keeper != half["side"])
    if not sections:
        return Caution(set(), set())
    signals = {plan.routes[name].signal for name in suspects}
    points = {
        point for name, suspect in suspects.items() for point in _named(plan, name, suspect["released"])
    }
    routes = {
        name
        for name in record["routes"]
        if plan.routes[name].signal in signals
        or not sections.isdisjoint(plan.routes[name].sections)
        or not points.isdisjoint(_named(plan, name))
    }
    return Caution(routes, points)
