# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""Writes about exams, sittings, paper and courses."""

from typing import Any, TypedDict

from examhall import bodies
from examhall.deeds import Caller, Occasion, deed
from examhall.exams import Exam, Sheet
from examhall.hall import Sitting
from examhall.refusals import all_different, known, unused
from examhall.stopwatch import Stopwatch

PAPER_PATH = "/exams/{subject}/paper"


class SheetChanges(TypedDict):
    """What an import found. The journal holds this, since the scanner's files will have moved on."""

    sheets: dict[str, tuple[int, str] | None]


@deed("/exams")
def set_exam(on: Occasion, body: bodies.NewExam) -> None:
    all_different([question["id"] for question in body["questions"]])
    on.hall.exams[unused(on.hall.exams, body["id"])] = Exam(body, on.hall.coming)


@deed("/sittings", Caller.STAFF)
def begin_sittings(on: Occasion, body: bodies.NewSittings) -> None:
    hall = on.hall
    all_different([entry["id"] for entry in body["sittings"]])
    for entry in body["sittings"]:
        on.person.must_have(entry["room"])
        known(hall.exams, entry["exam"])
        unused(hall.sittings, entry["id"])
    for entry in body["sittings"]:
        name, exam = entry["id"], hall.exams[entry["exam"]]
        start = on.now if entry["start"] is None else entry["start"]
        watch = Stopwatch(name, start, exam.budget, hall.rooms[entry["room"]])
        hall.sittings[name] = Sitting(name, exam, entry["room"], watch, hall.coming)
        hall.touched.add(name)


@deed("/answers", Caller.STAFF)
def type_answers(on: Occasion, body: bodies.Answers) -> None:
    for answer in body["answers"]:
        known(on.hall.sitting_for(on.person, answer["sitting"]).exam.marks, answer["question"])
    for answer in body["answers"]:
        on.hall.sittings[answer["sitting"]].typed.add(answer["question"], on.now, answer["choice"])
        on.hall.touched.add(answer["sitting"])


@deed("/exams/{subject}/regrade")
def regrade(on: Occasion, body: bodies.Regrade) -> None:
    exam = known(on.hall.exams, on.subject)
    known(exam.marks, body["question"])
    exam.regrade(body["question"], body["marks"], on.hall.coming)
    on.hall.stirred.add(exam)


@deed(PAPER_PATH)
def take_sheets(on: Occasion, body: SheetChanges) -> dict[str, Any]:
    exam = on.hall.exams[on.subject]
    for name, sheet in body["sheets"].items():
        if sheet is None:
            del exam.sheets[name]
        else:
            exam.sheets[name] = Sheet(*sheet)
        if name in exam.scripts:
            on.hall.touched.add(name)
    return {"sheets": len(exam.sheets)}


@deed("/exams/{subject}/courses")
def set_places(on: Occasion, body: bodies.Courses) -> None:
    exam = known(on.hall.exams, on.subject)
    all_different([course["id"] for course in body["courses"]])
    for course in body["courses"]:
        exam.admissions.set_places(course["id"], course["places"], on.hall.coming)
    on.hall.stirred.add(exam)


@deed("/wishes", Caller.STAFF)
def set_wishes(on: Occasion, body: bodies.Wishes) -> None:
    all_different([wish["sitting"] for wish in body["wishes"]])
    exams = [on.hall.sitting_for(on.person, wish["sitting"]).exam for wish in body["wishes"]]
    for exam, wish in zip(exams, body["wishes"], strict=True):
        all_different(wish["courses"])
        for course in wish["courses"]:
            known(exam.admissions.courses, course)
    for exam, wish in zip(exams, body["wishes"], strict=True):
        exam.admissions.set_wishes(wish["sitting"], wish["courses"])
    on.hall.stirred.update(exams)
