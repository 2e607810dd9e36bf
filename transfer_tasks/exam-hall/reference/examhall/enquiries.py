# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""The reads."""

import re
from bisect import bisect_right
from collections.abc import Callable
from itertools import islice
from typing import Any

from examhall import appeals, tree
from examhall.bodies import Name, just_one
from examhall.conform import sieve_for
from examhall.exams import Exam
from examhall.hall import Hall
from examhall.past import as_of
from examhall.refusals import Forbidden, Invalid, Unknown, known
from examhall.staff import OWNER, Person

Reply = dict[str, Any]


class Enquiry:
    def __init__(self, hall: Hall, person: Person, now: int, query: dict[str, str]) -> None:
        self._hall = hall
        self._person = person
        self._now = now
        self._query = query

    def _number(self, name: str, pattern: str = "[0-9]{1,15}") -> int | None:
        if name not in self._query:
            return None
        if not re.fullmatch(pattern, self._query[name]):
            raise Invalid(name)
        return int(self._query[name])

    def _course(self) -> str | None:
        course: str | None = sieve_for(Name | None)(self._query.get("course"))
        return course

    def _moment(self) -> int:
        match self._number("revision"), self._number("at"):
            case None, None:
                return self._hall.revision
            case int(revision), None if revision <= self._hall.revision:
                return revision
            case None, int(instant) if instant <= self._now:
                return bisect_right(self._hall.arrivals, instant)
        raise Invalid("no such moment")

    def _owner_only(self) -> None:
        if self._person.name != OWNER:
            raise Forbidden

    def _exam(self, name: str) -> Exam:
        self._owner_only()
        return known(self._hall.exams, name)

    def sitting(self, name: str) -> Reply:
        sitting = self._hall.sitting_for(self._person, name)
        exam, revision = sitting.exam, self._moment()
        timing, table = sitting.timing.at(revision), exam.table.at(revision)
        script = exam.scripts[name].at(revision)
        return {
            "exam": exam.name,
            "room": sitting.room,
            "start": sitting.watch.start,
            "deadline": timing.deadline,
            "running": timing.running,
            "answers": script.answers,
            "score": table.base + script.points,
            "rank": None if script.banned else table.rank(script.points),
            "offer": exam.admissions.applicants[name].past.at(revision),
        }

    def ranking(self, name: str) -> Reply:
        exam, revision = self._exam(name), self._moment()
        limit = self._number("limit")
        if limit is not None and not 1 <= limit <= 500:
            raise Invalid("limit")
        table = exam.table.at(revision)
        listed = table.order
        if course := self._course():
            listed = known(exam.admissions.courses, course).past.at(revision).offered
        rows = [
            {"sitting": sitting, "score": table.base - behind, "rank": table.rank(-behind)}
            for behind, sitting in islice(tree.keys_from(listed, self._number("skip") or 0), limit or 100)
        ]
        return {"revision": revision, "count": tree.size(listed), "rows": rows}

    def course(self, name: str, course: str) -> Reply:
        exam, revision = self._exam(name), self._moment()
        places, offered = known(exam.admissions.courses, course).past.at(revision)
        taken, lowest = tree.size(offered), None
        if taken:
            lowest = exam.table.at(revision).base - next(tree.keys_from(offered, taken - 1))[0]
        reply: Reply = {"places": places, "taken": taken, "lowest": lowest}
        with as_of(revision):
            return reply | {"vacant": exam.admissions.courses[course].vacant()}

    def _two_revisions(self) -> tuple[int, int]:
        earlier, later = self._number("from"), self._number("to")
        if earlier is None or later is None or not earlier <= later <= self._hall.revision:
            raise Invalid("two revisions, in order")
        return earlier, later

    def letters(self, name: str) -> Reply:
        return {"letters": self._exam(name).admissions.letters(*self._two_revisions())}

    def amendments(self, name: str) -> Reply:
        return {"amendments": self._exam(name).amendments(*self._two_revisions())}

    def placing(self, name: str, boot: str, tick: str) -> Reply:
        self._owner_only()
        desk = known(self._hall.fleet.desks, name)
        if not re.fullmatch("[0-9]{1,30}", boot + tick):
            raise Unknown("no such event")
        with as_of(self._moment()):
            spoilt = known(desk.spoilt, (int(boot), int(tick))).now
            return {"at": desk.boots[int(boot)].place(int(tick)), "spoilt": spoilt}

    def appeal(self, name: str) -> Reply:
        sitting = self._hall.sitting_for(self._person, name)
        score, course = self._number("score", "-?[0-9]{1,15}"), self._course()
        just_one(score, course)
        revision = self._moment()
        with as_of(revision):
            if score is None:
                return {"extra": appeals.extra_for_course(sitting, str(course), revision)}
            return {"extra": appeals.extra_for_score(sitting, score)}


ENQUIRIES: dict[str, Callable[..., Reply]] = {
    "/sittings/{name}": Enquiry.sitting,
    "/sittings/{name}/appeal": Enquiry.appeal,
    "/exams/{name}/ranking": Enquiry.ranking,
    "/exams/{name}/courses/{course}": Enquiry.course,
    "/exams/{name}/letters": Enquiry.letters,
    "/exams/{name}/amendments": Enquiry.amendments,
    "/desks/{name}/events/{boot}/{tick}": Enquiry.placing,
}
