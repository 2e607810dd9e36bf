# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""All that was entered under one sitting's name, and who holds that name at each instant.

A mix-up moves no answers. It changes which stretches of which names a sitting looks in.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from itertools import pairwise
from typing import NamedTuple

from examhall import tree
from examhall.bodies import BLANK
from examhall.exams import Sheet
from examhall.past import Kept
from examhall.stopwatch import Stretch
from examhall.trails import TYPED, Made, Trail, paper_precedence


class Mixup(NamedTuple):
    name: str
    entered: Login
    really: Login
    begin: int
    end: int


class Login:
    """It exists from the first answer that names it, which may be before the sitting is begun."""

    _paper = Kept[Trail | None]()
    _turns = Kept[tree.Tree]()  # where its turn on each boot is placed
    _lent = Kept[tree.Tree]()  # the standing mix-ups on this name
    _borrowed = Kept[tree.Tree]()  # those that point to it

    def __init__(self, name: str) -> None:
        self.name = name
        self.typed = Trail(TYPED)
        self._paper = None
        self._turns = self._lent = self._borrowed = None
        self._boots: dict[str, tuple[Trail, Stretch]] = {}
        self._mixups: dict[str, Mixup] = {}

    def set_sheet(self, sheet: Sheet | None, questions: Iterable[str]) -> None:
        paper = None
        if sheet:
            paper = Trail(paper_precedence(self.name))
            for question, letter in zip(questions, sheet.letters, strict=False):
                if letter != BLANK:
                    paper.add(question, sheet.at, letter)
        self._paper = paper

    def set_turn(self, boot: str, trail: Trail, placed: Stretch) -> None:
        if boot in self._boots:
            old = self._boots[boot][1]
            if old == placed:
                return
            self._turns = tree.minus(self._turns, (old[0], boot))
        self._boots[boot] = trail, placed
        self._turns = tree.plus(self._turns, (placed[0], boot), placed[1])

    def set_mixup(self, mixup: Mixup, stands: bool) -> None:
        key, other = (mixup.begin, mixup.name), mixup.really
        if stands:
            self._mixups[mixup.name] = other._mixups[mixup.name] = mixup
            self._lent = tree.plus(self._lent, key, mixup.end)
            other._borrowed = tree.plus(other._borrowed, key, mixup.end)
        else:
            self._lent = tree.minus(self._lent, key)
            other._borrowed = tree.minus(other._borrowed, key)

    @property
    def is_lent(self) -> bool:
        return self._lent is not None

    def holders(self, begin: int, end: int) -> set[str]:
        return {holder.name for holder, _ in self._tenures(begin, end)}

    def _tenures(self, begin: int, end: int) -> Iterator[tuple[Login, Stretch]]:
        """That stretch of this name, cut up by who holds it."""
        mixups = [self._mixups[name] for name in sorted(tree.meeting(self._lent, begin, end), reverse=True)]
        if not mixups:
            yield self, (begin, end)
            return
        waiting = sorted(range(len(mixups)), key=lambda index: -mixups[index].begin)
        edges = {edge for mixup in mixups for edge in (mixup.begin, mixup.end) if begin < edge < end}
        covering: list[int] = []
        for first, last in pairwise([begin, *sorted(edges), end]):
            while waiting and mixups[waiting[-1]].begin <= first:
                heappush(covering, waiting.pop())
            while covering and mixups[covering[0]].end <= first:
                heappop(covering)
            yield mixups[covering[0]].really if covering else self, (first, last)

    def _holdings(self, stretches: list[Stretch]) -> dict[Trail, list[Stretch]]:
        """Each trail that may have answers of this sitting's in those stretches, and where, in order."""
        found: dict[Trail, list[Stretch]] = {}
        for begin, end in stretches:
            leads = {self: [(begin, end)]}
            for name in tree.meeting(self._borrowed, begin, end):
                mixup = self._mixups[name]
                leads.setdefault(mixup.entered, []).append((max(begin, mixup.begin), min(end, mixup.end)))
            for login, asked in leads.items():
                tenures = (tenure for lead in joined(asked) for tenure in login._tenures(*lead))
                for held in joined(stretch for holder, stretch in tenures if holder is self):
                    for trail in login._trails(*held):
                        found.setdefault(trail, []).append(held)
        return found

    def _trails(self, begin: int, end: int) -> Iterator[Trail]:
        yield self.typed
        if self._paper:
            yield self._paper
        for boot in tree.meeting(self._turns, begin, end):
            yield self._boots[boot][0]

    def counting(self, questions: Iterable[str], running: list[Stretch]) -> dict[str, str]:
        """The choice that counts, for each question that is not blank."""
        answers, holdings = {}, self._holdings(running).items()
        for question in questions:
            rivals = [made for trail, held in holdings if (made := trail.latest_within(question, held))]
            if rivals and (choice := max(rivals).choice) != BLANK:
                answers[question] = choice
        return answers

    def streams(self, questions: Iterable[str], stretch: Stretch) -> list[Iterator[Made]]:
        """This sitting's answers in that stretch. Each stream is in order, and is read on demand."""
        holdings = self._holdings([stretch]).items()
        return [
            trail.during(question, *part)
            for question in questions
            for trail, held in holdings
            for part in held
        ]


def joined(stretches: Iterable[Stretch]) -> list[Stretch]:
    """The same instants, in order and in as few stretches as possible."""
    whole: list[Stretch] = []
    for begin, end in sorted(stretches):
        if whole and begin <= whole[-1][1]:
            whole[-1] = whole[-1][0], max(end, whole[-1][1])
        else:
            whole.append((begin, end))
    return whole
