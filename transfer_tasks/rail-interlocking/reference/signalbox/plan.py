# engram-canary-2443f06c-e1f1-4ac8-8999-e6a7992c9fda
"""The track plan, which never changes."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

Lie = tuple[str, str]  # a point and a position
Either = tuple[Lie, Lie]  # at least one of the two; a plain demand names the same lie twice

OPPOSITE = {"N": "R", "R": "N"}


def opposite(lie: Lie) -> Lie:
    return lie[0], OPPOSITE[lie[1]]


def pairs_of(options: list[dict[str, str]]) -> list[Either]:
    """All of A or all of B is the same as: for each a of A and b of B, a or b."""
    if len(options) == 1:
        return [(lie, lie) for lie in options[0].items()]
    return [(one, other) for one in options[0].items() for other in options[1].items()]


class Route(NamedTuple):
    signal: str
    approach: str | None
    sections: list[str]
    points: dict[str, str]
    guards: list[list[Either]]

    def guard_points(self) -> set[str]:
        return {point for guard in self.guards for pair in guard for point, _ in pair}


class Road(NamedTuple):
    line: str
    place: int


class Plan:
    def __init__(self, drawing: dict[str, Any]) -> None:
        self.section_of: dict[str, str] = drawing["points"]
        self.lines: dict[str, list[list[str]]] = drawing.get("lines", {})
        self.routes = {
            name: Route(
                route["signal"],
                route.get("from"),
                route["sections"],
                route.get("points", {}),
                [pairs_of(options) for options in route.get("guards", [])],
            )
            for name, route in drawing["routes"].items()
        }
        self.signals = {route.signal for route in self.routes.values()}
        self.roads = {
            road: Road(line, number)
            for line, places in self.lines.items()
            for number, place in enumerate(places)
            for road in place
        }

    @classmethod
    def read(cls, path: Path) -> "Plan":
        return cls(json.loads(path.read_text()))

    def needs(self, name: str, released: int = 0) -> list[list[Either]]:
        """What a route asks of the points once its first sections have been given up."""
        route = self.routes[name]
        behind = route.sections[:released]
        own = [[(lie, lie)] for lie in route.points.items() if self.section_of[lie[0]] not in behind]
        return own + route.guards

    def line_of(self, name: str) -> str | None:
        route = self.routes[name]
        road = self.roads.get(route.approach or "") or self.roads.get(route.sections[-1])
        return road.line if road else None

    def sections_of(self, names: Iterable[str]) -> set[str]:
        return {section for name in names for section in self.routes[name].sections}
