# engram-canary-2443f06c-e1f1-4ac8-8999-e6a7992c9fda
"""The life of a held route: offered, entered, given up behind the train, or withdrawn."""

from datetime import datetime

from signalbox.outdoors import Outdoors
from signalbox.plan import Plan, Route
from signalbox.records import RUN_DOWN, Holding, Record
from signalbox.suspicion import Caution


def _follow_train(route: Route, holding: Holding, outdoors: Outdoors) -> bool:
    """Whether the route is over."""
    for index, section in enumerate(route.sections):
        if section in outdoors.occupied:
            holding["reached"] = max(holding["reached"], index)
    if outdoors.sure.get(route.signal) != "stop":
        return False
    for section in route.sections[holding["released"] : holding["reached"]]:
        if section in outdoors.occupied:
            break
        holding["released"] += 1
    return holding["released"] == len(route.sections) - 1


def _withdrawn(route: Route, holding: Holding, outdoors: Outdoors, moment: datetime) -> bool:
    """Whether no driver can still be acting on the signal."""
    if outdoors.sure.get(route.signal) != "stop":
        holding["stopped_at"] = None
        return False
    since = holding["stopped_at"] = holding["stopped_at"] or moment.isoformat()
    return route.approach not in outdoors.occupied or moment - datetime.fromisoformat(since) >= RUN_DOWN


def advance(plan: Plan, record: Record, outdoors: Outdoors, moment: datetime) -> None:
    for name, holding in list(record["routes"].items()):
        route = plan.routes[name]
        if holding["phase"] in ("offered", "cancelling") and route.sections[0] in outdoors.occupied:
            holding["phase"] = "running"
        if holding["phase"] == "running":
            if _follow_train(route, holding, outdoors):
                del record["routes"][name]
        elif holding["phase"] in ("offered", "cancelling") and _withdrawn(route, holding, outdoors, moment):
            if holding["phase"] == "cancelling":
                del record["routes"][name]
            else:
                holding["phase"] = "waiting"


def work_signals(plan: Plan, record: Record, outdoors: Outdoors, caution: Caution) -> None:
    aspects = dict.fromkeys(record["half"]["signals"] if record["half"] else sorted(plan.signals), "stop")
    for name, holding in record["routes"].items():
        route = plan.routes[name]
        if (
            holding["phase"] in ("waiting", "offered")
            and name not in caution.routes
            and outdoors.occupied.isdisjoint(route.sections)
            and all(map(outdoors.met, plan.needs(name)))
        ):
            aspects[route.signal] = name
            holding["phase"], holding["stopped_at"], holding["aim"] = "offered", None, {}
    for signal, aspect in aspects.items():
        if outdoors.sure.get(signal) != aspect:
            outdoors.order(signal, aspect)
