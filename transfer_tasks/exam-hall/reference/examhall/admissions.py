# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""Offers, mended from the top of the table downwards.

An offer depends only on those with higher scores. So the best sitting whose offer is wrong can be given
its final one at once, and nobody is looked at whose offer ends up the same.
"""

from bisect import bisect_left, bisect_right, insort
from heapq import heappop, heappush
from typing import NamedTuple

from examhall import tree
from examhall.past import Past
from examhall.stopwatch import NEVER


class Intake(NamedTuple):
    places: int
    offered: tree.Tree


class Course:
    def __init__(self, revision: int) -> None:
        self.places = 0
        self.offered: tree.Tree = None
        self.hopefuls: list[tree.Key] = []  # who would rather have it than their offer
        self.past = Past(revision, Intake(0, None))

    def bar(self) -> int:
        """The course is open to the keys whose number is no higher than this."""
        if self.places == 0:
            return -NEVER
        if tree.size(self.offered) < self.places:
            return NEVER
        return next(tree.keys_from(self.offered, self.places - 1))[0]

    def first_wronged(self) -> tree.Key | None:
        """The best sitting that lacks this course though it is open, or has it though it is not."""
        bar = self.bar()
        if self.hopefuls and self.hopefuls[0][0] <= bar:
            return self.hopefuls[0]
        return tree.first_above(self.offered, bar)


class Applicant:
    def __init__(self) -> None:
        self.key: tree.Key | None = None  # in the ranking; None while banned
        self.wishes: list[str] = []
        self.offer: str | None = None
        self.past: Past[str | None] = Past(0, None)


class Admissions:
    def __init__(self) -> None:
        self.courses: dict[str, Course] = {}
        self.applicants: dict[str, Applicant] = {}
        self._stirred: set[str] = set()  # courses
        self._refiled: set[str] = set()  # sittings
        self._changes: list[tuple[int, str]] = []

    def set_places(self, name: str, places: int, revision: int) -> None:
        if name not in self.courses:
            self.courses[name] = Course(revision)
        self.courses[name].places = places
        self._stirred.add(name)

    def set_key(self, sitting: str, key: tree.Key | None) -> None:
        if sitting not in self.applicants:
            self.applicants[sitting] = Applicant()
        applicant = self.applicants[sitting]
        self._refile(sitting, key, applicant.wishes, applicant.offer if key else None)

    def set_wishes(self, sitting: str, wishes: list[str]) -> None:
        applicant = self.applicants[sitting]
        self._refile(sitting, applicant.key, wishes, applicant.offer if applicant.offer in wishes else None)

    def _refile(self, sitting: str, key: tree.Key | None, wishes: list[str], offer: str | None) -> None:
        applicant = self.applicants[sitting]
        self._list(applicant, present=False)
        applicant.key, applicant.wishes, applicant.offer = key, wishes, offer
        self._list(applicant, present=True)
        self._refiled.add(sitting)

    def _list(self, applicant: Applicant, present: bool) -> None:
        if (key := applicant.key) is None:
            return
        for name in applicant.wishes:
            course = self.courses[name]
            self._stirred.add(name)
            if name == applicant.offer:
                course.offered = (tree.plus if present else tree.minus)(course.offered, key)
                return
            if present:
                insort(course.hopefuls, key)
            else:
                del course.hopefuls[bisect_left(course.hopefuls, key)]

    def settle(self, revision: int) -> None:
        queue: list[tree.Key] = []
        visited: set[str] = set()
        while self._stirred or queue:
            visited |= self._stirred
            while self._stirred:
                if wronged := self.courses[self._stirred.pop()].first_wronged():
                    heappush(queue, wronged)
            if queue:
                self._mend(heappop(queue))
        for name in visited:
            course = self.courses[name]
            course.past.becomes(revision, Intake(course.places, course.offered))
        while self._refiled:
            sitting = self._refiled.pop()
            applicant = self.applicants[sitting]
            if applicant.offer != applicant.past.now:
                applicant.past.becomes(revision, applicant.offer)
                self._changes.append((revision, sitting))

    def _mend(self, key: tree.Key) -> None:
        applicant = self.applicants[key[1]]
        due = next((name for name in applicant.wishes if key[0] <= self.courses[name].bar()), None)
        if due != applicant.offer:
            self._refile(key[1], key, applicant.wishes, due)

    def letters(self, earlier: int, later: int) -> list[dict[str, str | None]]:
        low, high = (bisect_right(self._changes, edge, key=lambda c: c[0]) for edge in (earlier, later))
        letters: list[dict[str, str | None]] = []
        for sitting in sorted({sitting for _, sitting in self._changes[low:high]}):
            past = self.applicants[sitting].past
            if past.at(earlier) != past.at(later):
                letters.append({"sitting": sitting, "was": past.at(earlier), "now": past.at(later)})
        return letters
