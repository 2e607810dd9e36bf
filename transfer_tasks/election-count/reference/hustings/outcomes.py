# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
"""Every way to rule on the doubtful papers, and who would win."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator

from hustings.counting import OffCourse, count_with, standing
from hustings.marks import ranking_of, readings_of
from hustings.piles import Handful, combined
from hustings.refusal import Refusal
from hustings.rulebook import Flow, Result, run_count
from hustings.views import View

MOST_WAYS = 1000
FLOWS_IN_MEMORY = 2000


class Trials:
    """Counts the view with a few rankings swapped, again and again, on flows that are kept at hand."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._standing = standing(view)
        self._flows: dict[str, Flow] = {}

    def count(self, trial: dict[str, int]) -> Result:
        handful = Handful(trial, self._view.revision.withdrawn)

        def deal(course: str) -> Flow:
            if course not in self._flows:
                raise OffCourse(course)
            return combined(self._flows[course], handful.deal(course))

        try:
            return run_count(self._standing, self._view.contest.seats, deal)
        except OffCourse:
            result, flows = count_with(self._view, trial, "trial")
        if len(self._flows) > FLOWS_IN_MEMORY:
            self._flows.clear()
        self._flows.update(flows)
        return result


def _ways(papers: list[str]) -> Iterator[dict[str, int]]:
    """Each way, as its difference from the first readings."""
    alike = Counter(tuple(sorted(readings_of(paper))) for paper in papers)
    total = 1
    for readings, size in alike.items():
        total *= math.comb(size + len(readings) - 1, size)
        if total > MOST_WAYS:
            raise Refusal("too_many")
    as_counted = Counter(map(ranking_of, papers))
    choices = [
        [Counter(choice) for choice in itertools.combinations_with_replacement(readings, size)]
        for readings, size in alike.items()
    ]
    for way in itertools.product(*choices):
        trial: Counter[str] = Counter()
        for choice in way:
            trial.update(choice)
        trial.subtract(as_counted)
        yield trial


def possible_winners(view: View) -> tuple[int, set[frozenset[str]]]:
    """The number of ways, and each set of marks that some way elects."""
    trials = Trials(view)
    winners = [frozenset(trials.count(way).elected) for way in _ways([row[2] for row in view.doubtful()])]
    return len(winners), set(winners)
