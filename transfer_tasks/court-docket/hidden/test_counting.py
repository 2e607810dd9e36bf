# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
import pytest
from audit import CONFLICT, CYCLE, INVALID, UNKNOWN, Audited, names, plus
from litigation import Lawsuit, litigate
from support import case, closure, deadline, entry, refused, stay


@pytest.mark.case("R2.2", "R2.3", "R2.10", "F3", capability="time")
def test_five_in_the_afternoon_on_both_sides_of_a_clock_change(bench):
    filed = ["03-08T23:00:00", "03-08T23:00:01", "03-11T22:00:00", "03-11T22:30:00", "03-13T03:00:00"]
    office = Audited(bench, *(entry(f"e{n}", f"2030-{at}Z") for n, at in enumerate(filed)))
    office.enter(case(zone="America/Chicago"), entry("gone", struck=True))
    days = [f"2030-03-{day}" for day in ("08", "11", "11", "12", "13")]
    assert office.days("e0", "e1", "e2", "e3", "e4", "gone") == [*days, None]
    office.enter(case(zone="Pacific/Guam"), closure("2030-03-11"))
    office.audit()


@pytest.mark.case("R2.1", "R2.7", "R2.8", "R2.9", "R2.10", "F4", capability="time")
def test_every_short_period_around_a_holiday_week(bench):
    periods = [(days, count) for days in range(-12, 13) if days for count in ("court", "calendar")]
    office = Audited(bench, *(deadline(f"{c}{days}", days, "a", count=c) for days, c in periods), entry("a"))
    office.enter(*(closure(plus("2030-04-18", n)) for n in range(6)), closure("2030-04-12"))
    for day in ("2030-04-11", "2030-04-17", "2030-04-24"):
        office.enter(entry("a", day))
        office.audit()
    office.enter(closure("2030-04-22", struck=True), closure("2030-04-20", struck=True))
    office.audit()


@pytest.mark.case("R2.4", "R2.5", "R2.6", "R2.3", capability="domain")
def test_anchors_of_the_wrong_kind_and_struck_ones(bench):
    office = Audited(bench, entry("a"), entry("b", "2030-01-09"), entry("c", "2030-01-02", struck=True))
    office.enter(deadline("late", 1, "a", "b", "c"), deadline("soon", 1, "a", "b", "c", pick="earliest"))
    office.enter(deadline("none", 1, "c"), deadline("bare", 1))
    assert office.days("late", "soon", "none", "bare") == ["2030-01-10", "2030-01-08", None, None]
    for wrong in (deadline("x", 3651), deadline("x", True), deadline("x", 2, pick="any"), deadline("a.x", 2)):
        assert refused(office.send(wrong)) == INVALID
    assert refused(office.send(deadline("a", 1))) == CONFLICT
    assert refused(office.send(entry("x", meets="cv:a"))) == UNKNOWN
    assert refused(office.send(deadline("x", 1) | {"from": ["cv"]})) == UNKNOWN


@pytest.mark.case("R2.11", "R2.12", "R2.13", capability="time")
def test_met_and_missed_go_by_the_courthouse_clock(bench):
    office = Audited(bench, entry("a"), deadline("due", 3, "a"))
    office.enter(case(zone="America/Chicago", counsel=["ada"]))
    bench.clock.set("2030-01-11T05:59:59Z")
    assert office.item("due")["state"] == "open"
    office.enter(entry("ada.reply", "2030-01-10T17:05:00-06:00", meets="cv:due"), who="ada")
    assert office.item("due")["state"] == "missed"
    for change, state in (
        (closure("2030-01-10"), "met"),
        (entry("ada.reply", meets="cv:due", struck=True), "open"),
        (entry("ada.reply"), "open"),
        (deadline("due", 3, "a", struck=True), "struck"),
    ):
        office.enter(change)
        assert office.item("due")["state"] == state


@pytest.mark.case("R2.14", capability="time")
def test_the_agenda_spans_cases_and_drops_what_moved_away(bench):
    office = Audited(bench, case("ap"), entry("a"), entry("ap:a"), deadline("ap:z", 2, "ap:a"))
    office.enter(deadline("x", 2, "a"), deadline("y", 1, "a"), deadline("w", 3, "a"))
    span = {"from": "2030-01-08", "to": "2030-01-09"}
    assert names(office.read("/agenda", **span)["deadlines"]) == ["y", "z", "x"]
    office.enter(entry("a", "2030-01-08"))
    assert names(office.read("/agenda", **span)["deadlines"]) == ["z", "y"]
    for last in ("2030-01-07", "2031-01-09", None):
        assert refused(office.get("/agenda", **span | {"to": last})) == INVALID


@pytest.mark.case("R3.1", "R3.2", capability="graphs")
def test_an_anchor_to_come_is_waited_for_and_a_struck_one_is_not(bench):
    office = Audited(bench, entry("a"), deadline("first", 5, "a"), deadline("vague", 1))
    office.enter(
        deadline("both", 1, "first", "vague"), deadline("either", 1, "first", "vague", pick="earliest")
    )
    assert office.days("both", "either") == [None, "2030-01-15"]
    office.enter(deadline("vague", 1, struck=True))
    assert office.day("both") == "2030-01-15"
    office.enter(deadline("vague", 1))
    assert office.day("both") is None


@pytest.mark.case("R3.4", "R3.5", "R3.7", "R3.8", "R3.10", "F5", "F6", capability="time")
def test_overlapping_stays_against_every_short_period(bench):
    periods = {f"{c}{n}": (n, c) for n in (-3, *range(1, 12)) for c in ("court", "calendar")}
    office = Audited(bench, entry("a"), *(deadline(id, n, "a", count=c) for id, (n, c) in periods.items()))
    office.enter(*(entry(f"j{day}", f"2030-01-{day:02}") for day in (2, 8, 14, 15, 16, 17, 18, 22)))
    for spans in ([(14, 16)], [(14, 16), (15, 18), (22, 22)], [(2, 8), (17, 15), (14, 18)]):
        office.enter(*(stay(f"s{n}", f"j{a}", f"j{b}", *periods) for n, (a, b) in enumerate(spans)))
        office.audit()


@pytest.mark.case("R3.6", "R3.8", "R3.9", "R2.10", capability="time")
def test_a_closure_tips_a_deadline_into_an_endless_stay_and_out_again(bench):
    office = Audited(bench, entry("a"), entry("motion", "2030-01-14"), entry("ruling", struck=True))
    office.enter(deadline("due", 4, "a"), deadline("next", 1, "due"), stay("s", "motion", "ruling", "due"))
    assert office.days("due", "next") == ["2030-01-11", "2030-01-14"]
    office.enter(closure("2030-01-11"))
    assert office.days("due", "next") == [None, None]
    office.enter(closure("2030-01-11", struck=True))
    assert office.days("due", "next") == ["2030-01-11", "2030-01-14"]
    office.enter(deadline("due", 9, "a"), stay("s", "ruling", None, "due"))
    assert office.day("due") == "2030-01-16"


@pytest.mark.case("R3.11", "R3.12", "R1.1", capability="graphs")
def test_circles_are_judged_by_the_outcome_of_the_batch(bench):
    office = Audited(bench, entry("a"), deadline("x", 1, "a"), deadline("y", 2, "x"), deadline("z", -1, "y"))
    for batch in (
        [deadline("x", 1, "x")],
        [deadline("x", 1, "a", "z", struck=True), entry("a", "2030-02-01")],
        [stay("s", "a", "y", "x", struck=True)],
        [stay("s", "z", None, "z")],
        [deadline("p", 1, "q"), deadline("q", 1, "p")],
    ):
        assert refused(office.send(*batch)) == CYCLE
    office.audit()
    office.enter(deadline("x", 1, "y"), deadline("y", 2, "z"), deadline("z", 7, "a"))
    office.enter(entry("a", "2030-01-08"))
    office.audit()


@pytest.mark.case("R3.3", "R3.11", "R3.12", capability="graphs")
def test_a_long_braid_entered_backwards(bench):
    links = [
        deadline(f"d{n}", 1, f"d{n - 1}", f"d{max(n - 2, 0)}", count="court") for n in range(5000, 0, -1)
    ]
    office = Audited(bench, *links, deadline("d0", 7, "a"), entry("a"))
    assert office.day("d5000") == plus("2030-01-14", 7000)
    assert refused(office.send(deadline("d0", 7, "d5000"))) == CYCLE


@pytest.mark.case("R3.1", "R3.2", "R3.7", "R3.9", "R3.12", "R2.10", "R2.12", "F5", "F6", capability="graphs")
def test_random_lawsuits_keep_their_days_right(bench):
    office = Audited(bench)
    for _ in litigate(office, Lawsuit(3), 40):
        office.audit()
