# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
"""Counts a view from the nearest earlier count that took the same course, or else from its papers."""

import json
import zlib

from hustings import workings
from hustings.piles import Handful, SignedPiles, combined
from hustings.rulebook import Flow, Result, Round, run_count
from hustings.views import View
from hustings.workings import Working


class OffCourse(Exception):
    """The count has taken a turn for which there are no flows at hand."""

    def __init__(self, course: str) -> None:
        super().__init__(course)
        self.course = course


def standing(view: View) -> str:
    return "".join(mark for mark in view.contest.marks.values() if mark not in view.revision.withdrawn)


class Attempt:
    """One run of the rule book, on an earlier count's flows and the papers changed since."""

    def __init__(self, view: View, start: tuple[int, dict[str, Flow]] | None, trial: dict[str, int]) -> None:
        withdrawn = view.revision.withdrawn
        self._earlier = start[1] if start else None
        self._changed = SignedPiles(view.since(start[0]) if start else view.whole_revision(), withdrawn)
        self._findings = SignedPiles(view.findings(), withdrawn) if view.petition else None
        self._trial = Handful(trial, withdrawn)
        self.of_revision: dict[str, Flow] = {}
        self.of_view: dict[str, Flow] = {}

    def deal(self, course: str) -> Flow:
        if self._earlier is not None and course not in self._earlier:
            raise OffCourse(course)
        flow = combined(self._earlier[course] if self._earlier else {}, self._changed.deal(course))
        self.of_revision[course] = flow
        if self._findings:
            flow = combined(flow, self._findings.deal(course))
        self.of_view[course] = flow
        return combined(flow, self._trial.deal(course))


def count_with(view: View, trial: dict[str, int], purpose: str) -> tuple[Result, dict[str, Flow]]:
    """The result with some rankings added or taken away, and the view's own flows along that course."""
    known = workings.usable(view)
    allowance = view.revision.papers  # past this, the papers themselves are the shorter way
    course = ""
    while True:
        nearest = next((each for each in known if each.course.startswith(course)), None)
        start = None
        if nearest is not None and nearest.distance <= allowance:
            known.remove(nearest)
            flows = workings.read(view, nearest)
            if flows is None:
                continue
            allowance -= nearest.distance
            start = nearest.revision, flows
        attempt = Attempt(view, start, trial)
        try:
            result = run_count(standing(view), view.contest.seats, attempt.deal)
        except OffCourse as turn:
            course = turn.course
        else:
            _remember(view, purpose, attempt, nearest if start else None)
            return result, attempt.of_view


def _remember(view: View, purpose: str, attempt: Attempt, source: Working | None) -> None:
    path = workings.path_for(view, purpose, max(attempt.of_revision, key=len))
    if source is None or (source.path, source.revision) != (path, view.revision.number):
        workings.save(view, path, attempt.of_revision)


def result_of(view: View) -> Result:
    if not view.petition:
        declared = view.db.row(
            "SELECT result FROM results WHERE contest = ? AND revision = ?",
            *(view.contest.id, view.revision.number),
        )
        if declared:
            valid, invalid, quota, rounds = json.loads(zlib.decompress(declared[0]))
            return Result(valid, invalid, quota, [Round(*each) for each in rounds])
    return count_with(view, {}, "count")[0]


def store_declared(view: View, result: Result) -> None:
    """Compressed, since the tallies of sixty rounds can outweigh a small contest's papers."""
    view.db.run(
        "INSERT OR IGNORE INTO results VALUES (?, ?, ?)",
        *(view.contest.id, view.revision.number, zlib.compress(json.dumps(result).encode())),
    )
