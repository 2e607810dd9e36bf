# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
"""The shape of the river and the rights on it, at one version."""

from functools import cached_property
from graphlib import CycleError, TopologicalSorter

from watermaster.entries import Objection, Terms


class Basin:
    def __init__(self, points: dict[str, Terms], rights: dict[str, Terms], canals: dict[str, Terms]) -> None:
        self.points, self.rights, self.canals = points, rights, canals
        self._courses: dict[str, list[str]] = {}

    @cached_property
    def lead(self) -> dict[str, int]:
        """Days from each point to its mouth. A point is listed after all those below it."""
        feeders: dict[str | None, list[str]] = {}
        for name, point in self.points.items():
            feeders.setdefault(point["downstream"], []).append(name)
        if feeders.keys() - self.points.keys() - {None}:
            raise Objection("unknown")
        lead = dict.fromkeys(feeders.get(None, []), 0)
        reached = list(lead)
        for name in reached:
            for feeder in feeders.get(name, []):
                lead[feeder] = lead[name] + self.points[feeder]["travel"]
                reached.append(feeder)
        if len(lead) < len(self.points):
            raise Objection("loop")
        return lead

    @cached_property
    def longest_lead(self) -> int:
        return max(self.lead.values(), default=0)

    def course(self, start: str) -> list[str]:
        """The point, and all below it in order."""
        if start not in self._courses:
            course = [start]
            while below := self.points[course[-1]]["downstream"]:
                course.append(below)
            self._courses[start] = course
        return self._courses[start]

    def between(self, start: str, end: str) -> list[str]:
        """From `start` down to just above `end`."""
        course = self.course(start)
        if end not in course:
            raise Objection("not_below")
        return course[: course.index(end)]

    def _links(self) -> list[tuple[str, str]]:
        steps = [(name, point["downstream"]) for name, point in self.points.items() if point["downstream"]]
        return steps + [(canal["intake"], canal["outfall"]) for canal in self.canals.values()]

    def districts(self) -> list["Basin"]:
        neighbours: dict[str, list[str]] = {name: [] for name in self.points}
        for upper, lower in self._links():
            neighbours[upper].append(lower)
            neighbours[lower].append(upper)
        parts: list[Basin] = []
        home: dict[str, Basin] = {}
        for start in self.points:
            if start not in home:
                parts.append(Basin({}, {}, {}))
                waiting = [start]
                while waiting:
                    if (name := waiting.pop()) not in home:
                        home[name] = parts[-1]
                        parts[-1].points[name] = self.points[name]
                        waiting += neighbours[name]
        for name, right in self.rights.items():
            home[right["point"]].rights[name] = right
        for name, canal in self.canals.items():
            home[canal["intake"]].canals[name] = canal
        return parts

    def _inspect_canals(self) -> None:
        for canal in self.canals.values():
            if canal["intake"] not in self.points or canal["outfall"] not in self.points:
                raise Objection("unknown")
            if self.lead[canal["outfall"]] > self.lead[canal["intake"]]:
                raise Objection("uphill")
        order: TopologicalSorter[str] = TopologicalSorter()
        for upper, lower in self._links():
            order.add(lower, upper)
        try:
            order.prepare()
        except CycleError:
            raise Objection("loop") from None

    def inspect(self) -> None:
        """Object unless everything fits together."""
        known = self.lead
        self._inspect_canals()
        if any(right["point"] not in known for right in self.rights.values()):
            raise Objection("unknown")
        for right in self.rights.values():
            if "returns" in right:
                if right["returns"][0] not in known:
                    raise Objection("unknown")
                if not self.between(right["point"], right["returns"][0]):
                    raise Objection("not_below")
            if "seeps" in right:
                if right["seeps"][0] not in known:
                    raise Objection("unknown")
                if known[right["seeps"][0]] > known[right["point"]]:
                    raise Objection("uphill")
            if "backed_by" in right:
                pond = self.rights.get(right["backed_by"][0], {})
                if "pond" not in pond:
                    raise Objection("unknown")
                self.between(pond["point"], right["point"])
