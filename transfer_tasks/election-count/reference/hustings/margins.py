# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
"""How few papers could upset the opening.

Other papers upset it just when, dealt along the present course, they break one of the comparisons that
decided some round: the first round to go differently was reached along that course. Until somebody is
elected every paper is whole, so each comparison is a sum over papers, and the papers that do most for it
are the fewest that break it.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from hustings.rulebook import ELECT, WHOLE, Result, Round, holder_of

INVALID, EXHAUSTED = "invalid", "exhausted"  # where a paper is, when no candidate holds it
Pull = tuple[int, int]  # what a paper's best other reading does for a comparison, and that reading's place


class Comparison(NamedTuple):
    """It breaks when the scores of all papers come to `breaks_at` or more."""

    weights: dict[str, int]  # by holder
    each_valid: int
    breaks_at: int

    def score(self, place: str) -> int:
        return 0 if place == INVALID else self.weights.get(place, 0) + self.each_valid

    def shortfall(self, decided: Round, valid: int) -> int:
        held = sum(weight * decided.tallies[mark] // WHOLE for mark, weight in self.weights.items())
        return self.breaks_at - held - self.each_valid * valid


def _overtakes(one: str, other: str) -> Comparison:
    return Comparison({one: 1, other: -1}, 0, 0 if one < other else 1)


def _comparisons(decided: Round, seats: int) -> Iterator[Comparison]:
    """A whole tally has the quota just when it, times one more than the seats, exceeds the valid papers."""
    leaver = decided.candidate
    rivals = [mark for mark in decided.tallies if mark != leaver]
    if decided.action == ELECT:
        yield from (_overtakes(rival, leaver) for rival in rivals)
        if len(decided.tallies) > seats:
            yield Comparison({leaver: -seats - 1}, 1, 0)
    else:
        yield from (_overtakes(leaver, rival) for rival in rivals)
        yield from (Comparison({mark: seats + 1}, -1, 1) for mark in decided.tallies)


def _fewest(gains: Counter[int], needed: int) -> tuple[int, int] | None:
    """How many of the greatest gains make up what is needed, and the least that one of them could be."""
    used = 0
    for gain in sorted((gain for gain in gains if gain > 0), reverse=True):
        wanted = -(-needed // gain)
        if wanted <= gains[gain]:
            return used + wanted, needed - (wanted - 1) * gain
        used += gains[gain]
        needed -= gain * gains[gain]
    return None


def swap_margin(result: Result, seats: int) -> int | None:
    margins = []
    for decided in result.opening:
        papers = {mark: tally // WHOLE for mark, tally in decided.tallies.items()}
        papers[EXHAUSTED] = decided.exhausted // WHOLE
        for comparison in _comparisons(decided, seats):
            best = max(map(comparison.score, decided.tallies))
            gains: Counter[int] = Counter()
            for place, held in papers.items():
                gains[best - comparison.score(place)] += held
            if found := _fewest(gains, comparison.shortfall(decided, result.valid)):
                margins.append(found[0])
    return min(margins, default=None)


class Upset:
    """The smallest sets of doubtful papers that have been found. Papers go by their place in the list."""

    def __init__(self) -> None:
        self.fewest: int | None = None
        self.papers: set[int] = set()
        self.example: list[tuple[int, int]] = []  # papers, and the places of their readings

    def consider(self, groups: list[tuple[Pull, list[int]]], needed: int) -> None:
        gains: Counter[int] = Counter()
        for (gain, _), papers in groups:
            gains[gain] += len(papers)
        found = _fewest(gains, needed)
        if found is None or (self.fewest is not None and found[0] > self.fewest):
            return
        size, least_gain = found
        if size != self.fewest:
            ranked = sorted(groups, reverse=True)
            self.fewest, self.papers = size, set()
            self.example = [(paper, reading) for (_, reading), papers in ranked for paper in papers][:size]
        for (gain, _), papers in groups:
            if gain >= least_gain:
                self.papers.update(papers)


def _pull(comparison: Comparison, places: tuple[str, ...]) -> Pull:
    now = comparison.score(places[0])
    return max((comparison.score(place) - now, reading) for reading, place in enumerate(places))


def smallest_upset(result: Result, seats: int, doubtful: list[list[str]]) -> Upset:
    upset = Upset()
    standing = result.rounds[0].tallies

    def whereabouts(ranking: str, decided: Round) -> str:
        return holder_of(ranking, decided.tallies) or (EXHAUSTED if holder_of(ranking, standing) else INVALID)

    for decided in result.opening:
        placed: dict[tuple[str, ...], list[int]] = {}
        for paper, readings in enumerate(doubtful):
            placed.setdefault(tuple(whereabouts(ranking, decided) for ranking in readings), []).append(paper)
        for comparison in _comparisons(decided, seats):
            groups = [(_pull(comparison, places), papers) for places, papers in placed.items()]
            upset.consider(groups, comparison.shortfall(decided, result.valid))
    return upset
