# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""Writes about exams, sittings, paper and courses."""

from typing import Any, TypedDict

from examhall import bodies
from examhall.deeds import Caller, Occasion, deed
from examhall.exams import Exam, Sheet
from examhall.hall import Sitting
from examhall.intakes import College
from examhall.refusals import Conflict, all_different, known, unused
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
        hall.sittings[name] = Sitting(hall.login(name), exam, entry["room"], watch, hall.coming)
        hall.login(name).set_sheet(exam.sheets.get(name), exam.marks)
        hall.touched.add(name)


@deed("/answers", Caller.STAFF)
def type_answers(on: Occasion, body: bodies.Answers) -> None:
    for answer in body["answers"]:
        known(on.hall.sitting_for(on.person, answer["sitting"]).exam.marks, answer["question"])
    for answer in body["answers"]:
        login = on.hall.login(answer["sitting"])
        login.typed.add(answer["question"], on.now, answer["choice"], next(on.hall.keystrokes))
    for name in {answer["sitting"] for answer in body["answers"]}:
        on.hall.touched |= on.hall.login(name).holders(on.now, on.now + 1)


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
        old = exam.sheets.pop(name, None)
        if sheet:
            exam.sheets[name] = Sheet(*sheet)
        if name in exam.scripts:
            login, new = on.hall.login(name), exam.sheets.get(name)
            login.set_sheet(new, exam.marks)
            for at in {version.at for version in (old, new) if version}:
                on.hall.touched |= login.holders(at, at + 1)
    return {"sheets": len(exam.sheets)}


@deed("/exams/{subject}/courses")
def set_places(on: Occasion, body: bodies.Courses) -> None:
    exam = known(on.hall.exams, on.subject)
    all_different([course["id"] for course in body["courses"]])
    for course in body["courses"]:
        exam.admissions.set_places(course["id"], course["places"], course["reserved"], on.hall.coming)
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


@deed("/colleges")
def found_college(on: Occasion, body: bodies.NewCollege) -> None:
    all_different(body["courses"])
    exam = known(on.hall.exams, body["exam"])
    unused(on.hall.colleges, body["id"])
    if any(known(exam.admissions.courses, name).college for name in body["courses"]):
        raise Conflict("a course has one college")
    college = College(body["cap"])
    on.hall.colleges[body["id"]] = exam, college
    exam.admissions.affiliate(college, body["courses"])
    on.hall.stirred.add(exam)


@deed("/colleges/{subject}/cap")
def set_cap(on: Occasion, body: bodies.Cap) -> None:
    exam, college = known(on.hall.colleges, on.subject)
    exam.admissions.set_cap(college, body["cap"])
    on.hall.stirred.add(exam)
