# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""Offers, mended from the top of the table downwards.

An offer depends only on those with higher scores. So the best sitting whose offer is wrong can be given
its final one at once, and nobody is looked at whose offer ends up the same.
"""

from collections.abc import Container, Iterator
from heapq import heappop, heappush

from examhall import tree
from examhall.intakes import College, Course, Intake, kind_of
from examhall.past import Kept, Past
from examhall.register import Register


class Applicant:
    wishes = Kept[list[str]]()
    kind = Kept[int]()

    def __init__(self) -> None:
        self.key: tree.Key | None = None  # in the ranking; None while banned
        self.wishes = []
        self.kind = 0
        self.offer: str | None = None
        self.past: Past[str | None] = Past(0, None)


class Admissions:
    def __init__(self) -> None:
        self.courses: dict[str, Course] = {}
        self.applicants: dict[str, Applicant] = {}
        self._stirred: set[str] = set()  # courses
        self._stirred_colleges: set[College] = set()
        self._refiled: set[str] = set()  # sittings
        self._register = Register()  # of the numbers of the courses offered

    def set_places(self, name: str, places: int, reserved: dict[str, int] | None, revision: int) -> None:
        if name not in self.courses:
            self.courses[name] = Course(len(self.courses), revision)
        self.courses[name].places = places
        if reserved is not None:
            self.courses[name].reserved = {group: number for group, number in reserved.items() if number}
        self._stirred.add(name)

    def affiliate(self, college: College, names: list[str]) -> None:
        for name in names:
            self.courses[name].college = college
            for key in tree.keys_from(self.courses[name].offered, 0):
                college.offered = tree.plus(college.offered, key)
        self._stirred.update(names)

    def set_cap(self, college: College, cap: int) -> None:
        college.cap = cap
        self._stirred_colleges.add(college)

    def set_groups(self, sitting: str, groups: Container[str]) -> None:
        applicant = self.applicants[sitting]
        self._list(applicant, present=False)
        applicant.kind = kind_of(groups)
        self._list(applicant, present=True)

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
                course.list_offer(key, applicant.kind, present)
                return
            course.list_hope(key, applicant.kind, present)

    def _suspects(self) -> Iterator[tree.Key | None]:
        """The best sitting that each stirred course or college now treats wrongly, if any."""
        while self._stirred:
            course = self.courses[self._stirred.pop()]
            yield course.first_surplus()
            if course.college:
                course.college.nominate(course, course.first_deserving())
                self._stirred_colleges.add(course.college)
            else:
                yield course.first_deserving()
        while self._stirred_colleges:
            yield self._stirred_colleges.pop().first_wronged()

    def settle(self, revision: int) -> None:
        queue: list[tree.Key] = []
        queued: set[tree.Key] = set()
        visited: set[str] = set()
        while self._stirred or self._stirred_colleges or queue:
            visited |= self._stirred
            for wronged in self._suspects():
                if wronged and wronged not in queued:
                    queued.add(wronged)
                    heappush(queue, wronged)
            if queue:
                queued.remove(queue[0])
                self._mend(heappop(queue))
        for name in visited:
            course = self.courses[name]
            course.past.becomes(revision, Intake(course.places, course.offered))
        while self._refiled:
            sitting = self._refiled.pop()
            applicant = self.applicants[sitting]
            if applicant.offer != applicant.past.now:
                applicant.past.becomes(revision, applicant.offer)
                number = self.courses[applicant.offer].number if applicant.offer else None
                self._register.enter(sitting, number, revision)

    def _mend(self, key: tree.Key) -> None:
        applicant = self.applicants[key[1]]
        open_to_it = (name for name in applicant.wishes if self.courses[name].is_open(applicant.kind, key[0]))
        due = next(open_to_it, None)
        if due != applicant.offer:
            self._refile(key[1], key, applicant.wishes, due)

    def letters(self, earlier: int, later: int) -> list[dict[str, str | None]]:
        pasts = {
            sitting: self.applicants[sitting].past for sitting in self._register.differing(earlier, later)
        }
        return [
            {"sitting": name, "was": past.at(earlier), "now": past.at(later)} for name, past in pasts.items()
        ]
