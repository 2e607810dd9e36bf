# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
"""The count itself, which works on numbers of like papers and never on a paper.

A paper's value depends only on which winners have held it: its *trail*, a bit for each seat. Where it goes
depends only on who has left. So for a given course, all that the papers contribute is each round's *flow*:
how many move to each holder with each trail. Flows can be added and subtracted, whatever the surpluses are.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from hustings.marks import mark_at, place_of

WHOLE = 100_000
ELECT, EXCLUDE = "+", "-"
FRESH = mark_at(0)  # the trail of a paper that no winner has held

# A key is a trail's character and then the holder's mark, if there is a holder.
Flow = dict[str, int]
# A course is written as an action and a mark for each round. A dealer is asked for the flow that each
# longer beginning of one course ends with, from the empty one, whose flow is the first preferences.
Dealer = Callable[[str], Flow]


class Round(NamedTuple):
    tallies: dict[str, int]
    kept: int
    exhausted: int
    lost: int
    action: str
    candidate: str


class Result(NamedTuple):
    valid: int
    invalid: int
    quota: int
    rounds: list[Round]

    @property
    def elected(self) -> str:
        return "".join(each.candidate for each in self.rounds if each.action == ELECT)

    @property
    def opening(self) -> list[Round]:
        return self.rounds[: [each.action for each in self.rounds].index(ELECT) + 1]


def stamped(trail: str, course: str) -> str:
    """The trail of a paper that moves in the last round of this course."""
    if course[-2] == EXCLUDE:
        return trail
    return mark_at(place_of(trail) | 1 << course.count(ELECT) - 1)


def passed_on(value: int, tally: int, quota: int) -> int:
    return value * (tally - quota) // tally if tally > quota else 0


class Table:
    """The values that lie before each continuing candidate."""

    def __init__(self, standing: str, dealer: Dealer) -> None:
        self._dealer = dealer
        self._course = ""
        self._values = {FRESH: WHOLE}
        self.tallies = dict.fromkeys(standing, 0)
        self.exhausted = 0
        first = dealer("")
        self.invalid = first.get(FRESH, 0)
        self._receive({key: papers for key, papers in first.items() if key != FRESH})

    def leave(self, decided: Round, quota: int) -> int:
        """Move the papers of the candidate who leaves, and give the value that arrives elsewhere."""
        self._course += decided.action + decided.candidate
        del self.tallies[decided.candidate]
        if decided.action == ELECT:
            tally = decided.tallies[decided.candidate]
            for trail, value in list(self._values.items()):
                self._values[stamped(trail, self._course)] = passed_on(value, tally, quota)
        return self._receive(self._dealer(self._course))

    def _receive(self, flow: Flow) -> int:
        total = 0
        for key, papers in flow.items():
            value = papers * self._values[key[0]]
            total += value
            if holder := key[1:]:
                self.tallies[holder] += value
            else:
                self.exhausted += value
        return total


def _decide(tallies: dict[str, int], quota: int, empty_seats: int) -> tuple[str, str]:
    """Tallies are in the order of the draw, and every tie favours the one drawn earlier."""
    highest = max(tallies, key=tallies.__getitem__)
    if tallies[highest] >= quota or len(tallies) <= empty_seats:
        return ELECT, highest
    return EXCLUDE, min(reversed(tallies), key=tallies.__getitem__)


def run_count(standing: str, seats: int, dealer: Dealer) -> Result:
    table = Table(standing, dealer)
    valid = sum(table.tallies.values()) // WHOLE
    quota = (valid // (seats + 1) + 1) * WHOLE
    rounds: list[Round] = []
    kept = lost = 0
    while True:
        action, candidate = _decide(table.tallies, quota, seats)
        rounds.append(Round(dict(table.tallies), kept, table.exhausted, lost, action, candidate))
        seats -= action == ELECT
        if not seats or len(table.tallies) == 1:
            return Result(valid, table.invalid, quota, rounds)
        tally = table.tallies[candidate]
        keeps = min(tally, quota) if action == ELECT else 0
        kept += keeps
        lost += tally - keeps - table.leave(rounds[-1], quota)


def follow(result: Result, dealer: Dealer) -> Iterator[Table]:
    """The table in each round, with only the dealer's papers on it."""
    table = Table("".join(result.rounds[0].tallies), dealer)
    yield table
    for decided in result.rounds[:-1]:
        table.leave(decided, result.quota)
        yield table


def holder_of(ranking: str, continuing: dict[str, int]) -> str | None:
    return next((mark for mark in ranking if mark in continuing), None)


def trace_paper(result: Result, ranking: str) -> Iterator[tuple[str | None, int]]:
    value = WHOLE if holder_of(ranking, result.rounds[0].tallies) else 0
    for each in result.rounds:
        holder = holder_of(ranking, each.tallies)
        yield holder, value
        if holder == each.candidate and each.action == ELECT:
            value = passed_on(value, each.tallies[each.candidate], result.quota)
