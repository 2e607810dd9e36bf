# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""The least further time that would have made a difference."""

import heapq
from itertools import groupby

from examhall.bodies import BLANK
from examhall.hall import Sitting
from examhall.refusals import Conflict, known
from examhall.stopwatch import NEVER


def extra_for_score(sitting: Sitting, wanted: int) -> int | None:
    exam = sitting.exam
    script = exam.scripts[sitting.name].now
    score = exam.table.now.base + script.points
    if score >= wanted:
        return 0
    answers = dict(script.answers)
    deadline = sitting.timing.now.deadline
    late = sitting.login.streams(exam.marks, (deadline, NEVER))
    stretches = sitting.watch.unpaused(deadline)
    # Penalties beyond the whole budget have to be paid off before the clock runs at all.
    spent = max(0, -sitting.watch.budget)
    begin = end = deadline
    for instant, together in groupby(heapq.merge(*late), key=lambda made: made.at):
        while instant >= end:
            spent += end - begin
            begin, end = next(stretches)
        if instant < begin:
            continue
        for made in together:
            score -= exam.worth(made.question, answers.get(made.question, BLANK))
            score += exam.worth(made.question, made.choice)
            answers[made.question] = made.choice
        if score >= wanted:
            return spent + int(instant) - begin + 1
    return None


def extra_for_course(sitting: Sitting, course: str, revision: int) -> int | None:
    admissions = sitting.exam.admissions
    script = sitting.exam.scripts[sitting.name].now
    known(admissions.courses, course).past.at(revision)
    applicant = admissions.applicants[sitting.name]
    if course not in applicant.wishes:
        raise Conflict("not one of its wishes")
    if script.banned:
        return None
    good_enough = applicant.wishes[: applicant.wishes.index(course) + 1]
    # A rising sitting changes no offer above its new score, so the standing bars are the ones to clear.
    easiest = max(admissions.courses[name].bar(applicant.kind) for name in good_enough)
    return extra_for_score(sitting, sitting.exam.table.now.base - easiest)
