# engram-canary-2443f06c-e1f1-4ac8-8999-e6a7992c9fda
"""Turns a line from a client into a call on the frame."""

import json
from collections.abc import Callable
from typing import Any

from signalbox.frame import Frame
from signalbox.records import Refused
from signalbox.relief import Relief

Errand = Callable[[Frame], dict[str, Any] | None]


def decode(line: str) -> dict[str, Any]:
    try:
        request = json.loads(line)
    except (ValueError, RecursionError):
        raise Refused("invalid") from None
    if not isinstance(request, dict):
        raise Refused("invalid")
    return request


def _all_text(values: list[Any]) -> bool:
    return bool(values) and all(isinstance(value, str) for value in values)


def _headings(trains: dict[str, Any]) -> bool:
    return bool(trains) and all(heading in ("up", "down") for heading in trains.values())


def _efforts(effort: dict[str, Any]) -> bool:
    return all(type(amount) is int and 1 <= amount <= 1000 for amount in effort.values())


def errand(request: dict[str, Any]) -> Errand:
    match {"dry": False, "keep": [], "effort": {}, **request}:
        case {"op": "state"}:
            return Frame.describe
        case {"op": "set", "routes": list(names), "dry": bool(dry)} if _all_text(names):
            return lambda frame: frame.set_routes(names, dry)
        case {"op": "blame", "routes": list(names)} if _all_text(names):
            return lambda frame: {"blame": frame.blame(names)}
        case {"op": "cancel", "route": str(name)}:
            return lambda frame: frame.cancel(name)
        case {"op": "put", "trains": dict(trains), "dry": bool(dry)} if _headings(trains):
            return lambda frame: frame.put(trains, dry)
        case {"op": "lift", "road": str(road)}:
            return lambda frame: frame.lift(road)
        case {"op": "close", "road": str(road), "dry": bool(dry)}:
            return lambda frame: frame.close(road, dry)
        case {"op": "open", "road": str(road)}:
            return lambda frame: frame.reopen(road)
        case {"op": "admit", "trains": dict(trains), "dry": bool(dry)} if _headings(trains):
            return lambda frame: {"entered": Relief(frame, dry).admit(trains)}
        case {"op": "shut", "roads": list(roads), "keep": list(keep), "dry": bool(dry)} if (
            roads and _all_text(roads + keep)
        ):
            return lambda frame: {"lifted": Relief(frame, dry).shut(roads, keep)}
        case {"op": "turn", "trains": dict(trains), "effort": dict(effort), "dry": bool(dry)} if _headings(
            trains
        ) and _efforts(effort):
            return lambda frame: {"turned": Relief(frame, dry).turn(trains, effort)}
    raise Refused("invalid")
