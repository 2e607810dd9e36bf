# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
import pytest
from audit import INVALID, UNKNOWN, Audited, alike, assert_flat, plus
from litigation import Lawsuit, litigate
from support import closure, deadline, entry, goal, granted, refused, seal, stay

SPRING = "2030-01-01", "2030-06-30"


def tolling(start="2030-03-04"):
    """A motion stays the answer for a fortnight, which matters only while the answer's time is running."""
    papers = [entry("served", start), entry("motion", "2030-01-02"), deadline("answer", 28, "served")]
    return [*papers, deadline("ruling", 14, "motion"), stay("s", "motion", "ruling", "answer")]


def assert_range_is_free(bench, papers, *questions):
    """Each question is an answer, what is wanted, and its goals."""

    def build(office, years):
        office.enter(*papers)
        return ("2030-01-01", "2030-12-31") if years == 1 else ("1995-01-01", "2195-01-01")

    def work(office, turn, span):
        answer, want, *goals = questions[turn % len(questions)]
        office.enter(entry("note", title=f"Note {turn}"))
        assert granted(office.ask("motion", *span, *goals, want=want))["day"] == answer

    assert_flat(bench, build, work, sizes=(1, 200), rounds=24)


@pytest.mark.case("R6.1", "R6.7", "R6.6", "R6.2", "F8", capability="domain")
def test_questions_that_are_refused_and_goals_that_stand_alone(bench):
    office = Audited(bench, *tolling(), deadline("vague", 1), entry("motion2", struck=True))
    office.enter(deadline("due", 7, "motion2"))
    assert refused(office.ask("motion", *SPRING)) == INVALID
    assert refused(office.ask("motion", *SPRING[::-1], goal("answer"))) == INVALID
    assert refused(office.ask("motion", *SPRING, goal("answer"), want="any")) == INVALID
    assert refused(office.ask("ruling", *SPRING, goal("answer"))) == UNKNOWN
    assert refused(office.ask("motion", *SPRING, goal("served"))) == UNKNOWN
    assert office.audit_question("served", *SPRING, goal("ruling"), who=None)[-1] == "2030-06-28"
    assert not office.audit_question("served", *SPRING, goal("vague", not_before="2030-01-01"))
    assert not office.audit_question("served", "2030-01-05", "2030-01-06", goal("ruling"))
    assert office.audit_question("motion2", *SPRING, goal("due", by="2030-02-01"))[-1] == "2030-01-25"
    office.audit()


@pytest.mark.case("R6.2", "R6.3", "R6.4", capability="time")
def test_the_last_day_through_closures_and_a_count_back(bench):
    office = Audited(bench, entry("a"), deadline("x", 10, "a", count="court"), deadline("y", -3, "x"))
    office.enter(*(closure(plus("2030-03-07", n)) for n in range(6)))
    for n in range(0, 24, 3):
        day = plus("2030-03-01", n)
        office.audit_question("a", *SPRING, goal("y", by=day), goal("x", not_before=plus(day, -2)))


@pytest.mark.case("R6.3", "R6.5", capability="graphs")
def test_the_days_that_work_lie_on_both_sides_of_days_that_fail(bench):
    office = Audited(bench, *tolling())
    works = office.audit_question("motion", *SPRING, goal("answer", by="2030-04-01"))
    assert works[0] == "2030-01-01" and "2030-03-15" not in works and works[-1] == "2030-06-28"
    office.audit_question("motion", "2030-01-01", "2030-03-29", goal("answer", by="2030-04-05"))
    office.audit_question("motion", "2030-03-01", "2030-06-30", goal("answer", by="2030-04-05"))
    office.audit_question("motion", *SPRING, goal("answer", not_before="2030-04-10"))
    exact = goal("answer", not_before="2030-04-03", by="2030-04-03")
    assert len(office.audit_question("motion", *SPRING, exact)) == 1


@pytest.mark.case("R6.3", "R6.5", "R3.9", capability="graphs")
def test_a_later_paper_can_bring_a_deadline_forward_or_give_it_a_day(bench):
    office = Audited(bench, entry("a"), entry("m"), entry("r", "2030-03-01"), deadline("x", 30, "a"))
    office.enter(deadline("own", 5, "m"), deadline("y", 1, "x", "own"), stay("s", "m", "r", "x"))
    assert office.audit_question("m", *SPRING, goal("y", by="2030-03-08"))
    office.enter(stay("s", "m", None, "x"))
    assert office.audit_question("m", *SPRING, goal("y"))[0] == "2030-02-07"


@pytest.mark.case("R6.8", "R6.9", "R5.6", capability="authority")
def test_a_question_cannot_feel_for_a_sealed_stay(bench):
    office = Audited(bench, *tolling(), entry("secret"), deadline("private", 1, "served"))
    office.enter(closure("2030-04-01"), stay("s", "motion", "ruling"))
    office.enter(stay("t", "motion", "ruling", "answer"), seal("one", "t", "secret", "private", counsel=True))
    pushed = goal("answer", not_before="2030-04-10")
    for who, as_of, found in ((None, None, False), ("ada", None, True), (None, office.opened, True)):
        assert bool(office.audit_question("motion", *SPRING, pushed, who=who, as_of=as_of)) == found
    twin = office.twin(None)
    for id, target in (("secret", "answer"), ("motion", "private"), ("motion", "secret")):
        assert "error" in alike(office, twin, lambda o, i=id, t=target: o.ask(i, *SPRING, goal(t), who=None))


@pytest.mark.case("R6.3", "R6.4", "R6.5", "R6.8", "R6.9", "F8", capability="graphs")
def test_random_questions(bench):
    office, suit = Audited(bench), Lawsuit(8, sealed=True)
    for moments in litigate(office, suit, 30):
        for who, as_of in (("clerk", None), ("judge", suit.random.choice(moments))):
            world = office.world(who, as_of)
            if world.of_kind("entry") and len(world.of_kind("deadline")) > 1:
                office.audit_question(*suit.question(world), who=who, as_of=as_of)


@pytest.mark.case("R6.10", capability="time")
def test_two_centuries_for_a_plain_chain(bench):
    chain = [deadline(f"d{n}", 7, f"d{n - 1}" if n else "motion") for n in range(10)]
    weekend = goal("d9", not_before="2030-08-03", by="2030-08-04")
    assert_range_is_free(
        bench,
        [entry("motion"), *chain],
        ("2030-05-24", "latest", goal("d9", by="2030-08-04")),
        (None, "earliest", weekend),
    )


@pytest.mark.case("R6.10", "R6.5", capability="graphs")
def test_two_centuries_with_one_day_that_works_or_none(bench):
    needle = goal("answer", not_before="2030-04-03", by="2030-04-03")
    assert_range_is_free(
        bench,
        tolling(),
        ("2030-02-20", "latest", needle),
        ("2030-02-20", "earliest", needle),
        (None, "latest", goal("answer", not_before="2030-05-01")),
    )


@pytest.mark.case("R6.10", "R6.5", capability="graphs")
def test_two_centuries_with_goals_that_pull_against_each_other(bench):
    second = [entry("again", "2030-03-04"), deadline("brief", 56, "again"), deadline("wait", 7, "motion")]
    second += [stay("t", "motion", "wait", "brief"), deadline("trial", 7, "brief", "answer")]
    prompt, delayed = goal("answer", by="2030-04-01"), goal("trial", not_before="2030-05-14")
    assert_range_is_free(
        bench,
        tolling() + second,
        ("2030-04-02", "earliest", prompt, delayed),
        ("2030-04-29", "latest", prompt, delayed),
        (None, "latest", goal("answer", not_before="2030-04-02"), goal("ruling", not_before="2030-05-01")),
    )


@pytest.mark.case("R6.11", capability="graphs")
def test_a_question_leaves_alone_what_its_goals_do_not_need(bench):
    def build(office, size):
        office.enter(*tolling(), *(deadline(f"d{n}", 7, ("motion", "answer")[n % 2]) for n in range(size)))

    def work(office, turn, _):
        office.enter(entry("note", title=f"Note {turn}"))
        answer = office.ask("motion", *SPRING, goal("ruling", by=plus("2030-01-21", 7 * (turn % 20))))
        assert granted(answer)["day"] == plus("2030-01-07", 7 * (turn % 20))

    assert_flat(bench, build, work)


@pytest.mark.case("R6.12", capability="graphs")
def test_what_stands_still_is_not_counted_for_each_day(bench):
    chain = [deadline(f"d{n}", 7, f"d{n - 1}" if n else "old") for n in range(2000)]
    office = Audited(bench, entry("old", plus("2030-03-04", -14000)), *chain, *tolling())
    office.enter(deadline("answer", 28, "d1999"), *(entry(f"e{n}") for n in range(500)))
    office.read("/cases/cv/docket", limit=500)
    granted(office.ask("motion", "2030-01-07", "2030-01-07", goal("answer")))
    start = office.server.cpu_seconds
    for _ in range(30):
        office.read("/cases/cv/docket", limit=500)
    pages = office.server.cpu_seconds - start
    answer = office.ask("motion", "2030-01-01", "2030-12-31", goal("answer", not_before="2030-05-01"))
    assert granted(answer)["day"] is None
    assert office.server.cpu_seconds - start - pages <= pages + 0.3
