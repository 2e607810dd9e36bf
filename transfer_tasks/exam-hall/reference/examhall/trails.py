# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""The answers entered under one name by one means.

Answers are filed by position (a tick, or an instant), and never by where they are placed. Placing keeps
their order, so it is worked out only for the few that a search looks at.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import NamedTuple

from examhall import tree
from examhall.past import ERA, Past
from examhall.stopwatch import Stretch

Precedence = tuple[int, str, int]
TYPED: Precedence = (0, "", 0)


def paper_precedence(name: str) -> Precedence:
    return 1, name, 0


def desk_precedence(desk: str, boot: int) -> Precedence:
    return 2, desk, boot


class Made(NamedTuple):
    """An answer. The later of two compares as the greater."""

    at: int
    source: Precedence
    key: tree.Key
    question: str
    choice: str


class Trail:
    def __init__(self, source: Precedence, place: Callable[[int], int] = int) -> None:
        self._source = source
        self._place = place
        # A key is the position, and then the serial number followed by the choice.
        self._questions: dict[str, Past[tree.Tree]] = {}

    def add(self, question: str, position: int, choice: str, serial: int = 0) -> None:
        if question not in self._questions:
            self._questions[question] = Past(0, None)
        answers = self._questions[question]
        answers.becomes(ERA.writing, tree.plus(answers.now, (position, f"{serial:015}{choice}")))

    def remove(self, question: str, position: int) -> None:
        answers = self._questions[question]
        if key := tree.first_above(answers.now, position - 1):
            answers.becomes(ERA.writing, tree.minus(answers.now, key))

    def latest_within(self, question: str, stretches: list[Stretch]) -> Made | None:
        if question not in self._questions:
            return None
        answers, limit = self._questions[question].now, stretches[-1][1]
        while key := tree.last_before(answers, limit, self._place):
            at = self._place(key[0])
            begun = bisect_left(stretches, (at + 1,))
            if not begun:
                break
            limit = stretches[begun - 1][1]
            if at < limit:
                return Made(at, self._source, key, question, key[1][-1])
        return None

    def during(self, question: str, begin: int, end: int) -> Iterator[Made]:
        if question not in self._questions:
            return
        for key in tree.keys_reaching(self._questions[question].now, begin, self._place):
            if (at := self._place(key[0])) >= end:
                return
            yield Made(at, self._source, key, question, key[1][-1])
