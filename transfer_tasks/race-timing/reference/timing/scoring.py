# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
"""A runner's time, from their reads and the protests that are taken to be upheld."""

from collections.abc import Callable, Iterable
from functools import cache

from timing.evidence import Evidence
from timing.history import Result, Snapshot
from timing.jury import Jury, Protest, leaders_first, reach
from timing.roster import Course, Holding, Roster, Runner


def earliest_finish(course: Course, gun: int, first_read: Callable[[str, int], int | None]) -> int | None:
    """Being earlier at a point never hurts, so one instant for each number of misses is enough."""
    ready = {0: gun}
    for index, (mats, gap) in enumerate(course.points, 1):
        options = []
        for missed, instant in ready.items():
            options += [(missed, at) for mat in mats if (at := first_read(mat, instant + gap)) is not None]
            if missed < course.misses and index < len(course.points):
                options.append((missed + 1, instant + gap))
        ready = dict(sorted(options, reverse=True))
    return min(ready.values(), default=None)


def held_back(own: int | None, upheld: Iterable[Protest], time_of: Callable[[int], int | None]) -> int | None:
    if own is None:
        return None
    leaders = [time_of(protest.other) for protest in upheld if protest.kind == "behind"]
    return max([own, *(time + 1 for time in leaders if time is not None)])


def is_disqualified(upheld: Iterable[Protest]) -> bool:
    return any(protest.kind == "disqualify" for protest in upheld)


class Scorer:
    """It serves one request, after the evidence has been brought up to date."""

    def __init__(self, roster: Roster, evidence: Evidence, jury: Jury, now: Snapshot) -> None:
        self.roster, self.jury, self.now = roster, jury, now
        self._evidence = evidence
        self._course = cache(roster.course)

    def _first_unstruck(self, holding: Holding, mat: str, low: int, strikes: list[Protest]) -> int | None:
        at = self._evidence.first(holding.tag, mat, max(low, holding.start), holding.end)
        for strike in strikes:
            if at is not None and strike.mat == mat and strike.low <= at <= strike.high:
                at = self._evidence.first(holding.tag, mat, strike.high + 1, holding.end)
        return at

    def own_time(self, runner: Runner, upheld: list[Protest]) -> int | None:
        """Before `behind` rulings."""
        if is_disqualified(upheld):
            return None
        holdings = self.roster.holdings(runner.bib)
        strikes = sorted((p for p in upheld if p.kind == "strike"), key=lambda strike: strike.low)
        credits = [p for p in upheld if p.kind == "credit"]

        def first_read(mat: str, low: int) -> int | None:
            found = [self._first_unstruck(holding, mat, low, strikes) for holding in holdings]
            found += [credit.low for credit in credits if credit.mat == mat and credit.low >= low]
            return min((at for at in found if at is not None), default=None)

        gun = self.now.guns[runner.wave]
        finish = earliest_finish(self._course(runner.wave), gun, first_read)
        if finish is None:
            return None
        return finish - gun + sum(p.low for p in upheld if p.kind == "penalty")

    def rescore(self, bibs: set[int]) -> dict[int, Result | None]:
        """These runners and all who are behind them, each once. None for one who is not entered."""
        results: dict[int, Result | None] = {}

        def time_of(bib: int) -> int | None:
            return self.now.time(results.get(bib) or self.now.result(bib))

        for bib in leaders_first(reach(sorted(bibs), self.jury.followers)):
            runner = self.roster.find(bib)
            if runner is None:
                results[bib] = None
                continue
            upheld = [protest for protest in self.jury.about(bib) if protest.verdict == "upheld"]
            time = held_back(self.own_time(runner, upheld), upheld, time_of)
            if time is None:
                status, stop = "disqualified" if is_disqualified(upheld) else "unfinished", None
            else:
                status, stop = "finished", time + self.now.guns[runner.wave]
            results[bib] = Result(runner.wave, runner.group, status, stop)
        return results
