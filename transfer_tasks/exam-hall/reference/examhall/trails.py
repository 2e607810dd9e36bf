# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""A sitting's answers from one source, and which of them count.

Answers are filed by position (a tick, or an instant), and never by where they are placed. Placing keeps
their order, so it is worked out only for the few that a search looks at.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from examhall.bodies import BLANK
from examhall.stopwatch import Stretch

Precedence = tuple[int, str, int]
TYPED: Precedence = (0, "", 0)
PAPER: Precedence = (1, "", 0)


def desk_precedence(desk: str, boot: int) -> Precedence:
    return 2, desk, boot


class Made(NamedTuple):
    """An answer. The later of two compares as the greater."""

    at: int
    source: Precedence
    serial: int
    question: str
    choice: str


class Trail:
    def __init__(self, source: Precedence, place: Callable[[int], int] = int) -> None:
        self._source = source
        self._place = place
        self._questions: dict[str, tuple[list[int], list[str]]] = {}

    def add(self, question: str, position: int, choice: str) -> None:
        positions, choices = self._questions.setdefault(question, ([], []))
        index = bisect_right(positions, position)
        positions.insert(index, position)
        choices.insert(index, choice)

    def remove(self, question: str, position: int) -> None:
        positions, choices = self._questions[question]
        index = bisect_left(positions, position)
        del positions[index], choices[index]

    def latest_within(self, question: str, running: list[Stretch]) -> Made | None:
        if question not in self._questions:
            return None
        positions, choices = self._questions[question]
        index = len(positions) - 1
        while index >= 0:
            at = self._place(positions[index])
            begun = bisect_left(running, (at + 1,))
            if not begun:
                break
            stopped = running[begun - 1][1]
            if at < stopped:
                return Made(at, self._source, index, question, choices[index])
            index = bisect_left(positions, stopped, hi=index, key=self._place) - 1
        return None

    def onwards(self, question: str, instant: int) -> Iterator[Made]:
        positions, choices = self._questions.get(question, ([], []))
        for index in range(bisect_left(positions, instant, key=self._place), len(positions)):
            yield Made(self._place(positions[index]), self._source, index, question, choices[index])


def counting(trails: list[Trail], questions: Iterable[str], running: list[Stretch]) -> dict[str, str]:
    """The choice that counts, for each question that is not blank."""
    answers = {}
    for question in questions:
        rivals = [made for trail in trails if (made := trail.latest_within(question, running))]
        if rivals and (choice := max(rivals).choice) != BLANK:
            answers[question] = choice
    return answers
