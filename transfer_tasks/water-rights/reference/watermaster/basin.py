# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
"""The shape of the river and the rights on it, at one version."""

from functools import cached_property

from watermaster.book import Book
from watermaster.entries import Objection


class Basin:
    def __init__(self, book: Book, version: int) -> None:
        self.points = book.counting("point", version)
        self.rights = book.counting("right", version)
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

    def inspect(self) -> None:
        """Object unless everything fits together."""
        known = self.lead
        if any(right["point"] not in known for right in self.rights.values()):
            raise Objection("unknown")
        for right in self.rights.values():
            if "returns" in right:
                if right["returns"][0] not in known:
                    raise Objection("unknown")
                if not self.between(right["point"], right["returns"][0]):
                    raise Objection("not_below")
            if "backed_by" in right:
                pond = self.rights.get(right["backed_by"][0], {})
                if "pond" not in pond:
                    raise Objection("unknown")
                self.between(pond["point"], right["point"])
