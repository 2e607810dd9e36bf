# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
import itertools

import pytest
from audit import CYCLE, INVALID, Audited, agree, assert_flat, names, plus, walk
from counter import Annex
from library import Library
from litigation import CALLERS, Lawsuit, litigate
from support import case, closure, deadline, entry, goal, refused, seal, stay
from wire import assert_forgotten, at_every_write, deliver

MONDAY = "2030-01-07"


def under_appeal():
    """The seal lasts through 14 January."""
    papers = [case("ap"), entry("ap:notice"), deadline("ap:mandate", 7, "ap:notice")]
    return [*papers, entry("informer", title="Quimby"), seal("order", "informer", until="ap:mandate")]


def is_public(office, id="informer", **query):
    return id in names(walk(office, None, **query))


@pytest.mark.case("R9.1", "R9.2", "R9.3", capability="graphs")
def test_chains_and_circles_across_zones(bench):
    office = Audited(bench, case("ap", "Pacific/Guam"), case("bk", "America/Chicago"), entry("ap:a"))
    office.enter(deadline("bk:x", 1, "ap:a"), deadline("y", 1, "bk:x"), deadline("ap:z", 1, "ap:a"))
    assert refused(office.send(stay("ap:s", "y", None, "bk:x"))) == CYCLE
    assert refused(office.send(seal("order", "ap:a"))) == INVALID
    bench.clock.set("2030-01-09T15:00:00Z")
    assert [office.item(id)["state"] for id in ("ap:z", "bk:x")] == ["missed", "open"]
    office.enter(entry("ada.reply", meets="ap:z"), who="ada")
    office.enter(case("ap"))
    office.audit()


@pytest.mark.case("R9.4", "R4.2", capability="snapshots")
def test_joining_and_parting_cases_leaves_their_pasts(bench):
    office = Audited(bench, entry("a"), deadline("x", 7, "a"))
    moments = [office.opened, office.enter(closure("2030-01-14"))]
    moments += [office.enter(case("bk"), entry("bk:p", "2030-01-09"), deadline("bk:end", 7, "bk:p"))]
    moments += [office.enter(stay("bk:s", "bk:p", "bk:end", "x")), office.enter(entry("bk:p", "2030-01-10"))]
    moments += [office.enter(stay("bk:s", "bk:p", "bk:end"))]
    for _ in range(2):
        for since, as_of in itertools.pairwise(moments):
            office.audit(None, as_of, since)
        office.restart()


@pytest.mark.case("R9.5", "R9.6", "R5.6", capability="authority")
def test_a_sealed_bankruptcy_stops_no_public_clock(bench):
    office = Audited(bench, entry("a"), deadline("x", 7, "a"), case("bk", counsel=["eve"]), entry("bk:p"))
    then = office.enter(stay("bk:s", "bk:p", None, "x"), entry("bk:eve.r", meets="cv:x"), entry("b"))
    office.enter(seal("bk:all", covers=["bk"], counsel=True), seal("order", "b", counsel=True))
    assert [office.day("x", who) for who in (None, "ada", "eve")] == ["2030-01-14", "2030-01-14", None]
    for who in ("ada", "eve"):
        assert office.audit_question("a", "2029-12-01", "2030-02-01", goal("x", by="2030-01-20"), who=who)
        office.audit(who)
    office.audit_twin("ada", then)


@pytest.mark.case("R9.7", "R9.10", "R9.2", capability="time")
def test_a_seal_lapses_at_its_own_courthouses_midnight(bench):
    office = Audited(bench, *under_appeal())
    office.enter(case(zone="America/Chicago"), case("ap", "Europe/London"))
    bench.clock.set("2030-01-15T05:59:59Z")
    assert not is_public(office)
    bench.clock.advance(seconds=1)
    assert is_public(office, as_of=office.opened)
    office.enter(case(zone="Pacific/Honolulu"))
    assert not is_public(office)
    office.server.kill()
    bench.clock.advance(hours=4)
    office.restart()
    assert is_public(office)


@pytest.mark.case("R9.8", "R9.9", "F10", capability="authority")
def test_a_seal_goes_by_the_true_day_of_a_deadline_that_it_hides(bench):
    office = Audited(
        bench, entry("informer"), entry("late", "2030-01-14"), deadline("end", 7, "informer", "late")
    )
    office.enter(seal("order", "informer", "end", until="cv:end"), seal("other", "late"))
    bench.clock.set("2030-01-18T12:00:00Z")
    assert not is_public(office)
    bench.clock.set("2030-01-22T00:00:00Z")
    agree(office.item("end", None), {"day": "2030-01-14", "from": ["cv:informer"]})
    office.enter(deadline("end", 7, "informer", struck=True))
    assert not is_public(office)


@pytest.mark.case("R9.11", "R9.10", "R9.9", "F10", capability="time")
def test_a_closure_or_a_far_stay_closes_a_lapsed_seal_again(bench):
    office = Audited(bench, *under_appeal(), case("bk"), entry("bk:p", "2030-01-09"))
    bench.clock.set("2030-01-15T10:00:00Z")
    for change, public in (
        (entry("b"), True),
        (closure("2030-01-14"), False),
        (closure("2030-01-14", struck=True), True),
        (stay("bk:s", "bk:p", None, "ap:mandate"), False),
        (stay("bk:s", "bk:p", "bk:p", "ap:mandate"), False),
    ):
        office.enter(change)
        assert is_public(office) == public
    bench.clock.set("2030-01-16T00:00:00Z")
    assert is_public(office)


@pytest.mark.case("R9.12", "R7.2", "R7.7", "R7.13", capability="authority")
def test_the_library_follows_a_seal_that_lapses_and_returns(bench):
    office = Audited(bench, *under_appeal(), deadline("ap:x", 3, "informer"))
    library = Library(office)
    library.sync()
    bench.clock.set("2030-01-15T10:00:00Z")
    library.sync()
    office.enter(closure("2030-01-14"))
    library.sync()
    assert_forgotten(library.folder, "informer", "Quimby")
    twin = office.twin(None)
    for request in library.line.requests:
        assert deliver(office, request, True).body == deliver(twin, request, True).body


@pytest.mark.case("R9.12", "R9.5", "R7.10", capability="graphs")
def test_the_library_keeps_its_links_when_the_case_in_the_middle_goes(bench):
    office = Audited(bench, case("ap"), case("bk"), entry("a"), deadline("bk:x", 1, "a"))
    office.enter(deadline("ap:y", 1, "bk:x"), stay("s", "bk:x", "ap:y"), deadline("bk:z", 1, "ap:y"))
    library = Library(office)
    library.sync()
    before = library.expected()
    office.enter(seal("bk:all", covers=["bk"]))
    after = library.expected()
    assert at_every_write(bench, ["mirror"], lambda: library.assert_sound(before, after)).code == 0
    assert library.shows(after)


@pytest.mark.case("R9.12", "R9.11", "R8.10", "R8.11", capability="migration")
def test_an_amendment_at_the_counter_revives_the_seal_on_another_card(bench):
    office = Audited(bench)
    annex = Annex(office, "Judgment", "Quimby")
    annex.sync()
    office.enter(case("ap"), deadline("ap:time", 7, "card-1"), seal("order", "card-2", until="ap:time"))
    annex.sync()
    bench.clock.set("2030-01-12T10:00:00Z")
    annex.sync()
    assert annex.titles() == ["Judgment", "Quimby"]
    annex.do("time", 1, "01/09/30 09:30")
    annex.sync()
    assert annex.titles() == ["Judgment", "SEALED"]
    assert_forgotten(annex.folder, "Quimby")


@pytest.mark.case("R9.1", "R9.4", "R9.5", "R9.7", "R9.8", "R9.10", "R9.11", "F10", capability="authority")
def test_random_related_lawsuits_as_the_weeks_pass(bench):
    office, suit = Audited(bench), Lawsuit(11, ("cv", "ap", "bk"), sealed=True, related=True)
    for moments in litigate(office, suit, 20, hours=120):
        if len(moments) == 12:
            office.restart()
        office.audit(suit.random.choice(CALLERS[:3]))
        since, as_of = sorted(suit.random.choices(moments, k=2))
        office.audit(suit.random.choice(CALLERS), as_of, since)


@pytest.mark.case("R9.5", "R9.6", "R9.12", "R5.6", "F10", capability="graphs")
def test_random_related_lawsuits_with_questions_a_mirror_and_a_twin(bench):
    office, suit = Audited(bench), Lawsuit(12, ("cv", "ap"), sealed=True, related=True)
    library = Library(office)
    for moments in litigate(office, suit, 12, hours=200):
        office.audit_question(*suit.question(office.world(None)), who=None)
        if len(moments) % 4 == 1:
            library.sync()
    office.audit_twin(None, moments[4])


@pytest.mark.case("R9.13", "R9.14", capability="graphs")
def test_a_correction_is_cheap_in_a_family_of_a_thousand_cases(bench):
    def build(office, size):
        papers = [entry("a"), entry("b", "2030-01-14"), deadline("d", 5, "a", "b"), seal("order", "b")]
        for n in range(size):
            papers += [case(f"k{n}"), deadline(f"k{n}:d", 7, f"k{n - 1}:d" if n else "d")]
        office.enter(*papers)

    def work(office, turn, size):
        then = office.enter(entry("a", plus(MONDAY, turn % 3)), deadline("k1:side", turn + 1, "a"))
        assert office.day(f"k{size - 1}:d", None) == plus(MONDAY, 7 * size + 7)
        assert office.day(f"k{size - 1}:d", as_of=then) == plus(MONDAY, 7 * size + 14)

    assert_flat(bench, build, work, sizes=(10, 1000))


@pytest.mark.case("R9.14", capability="time")
def test_moving_the_end_of_a_seal_costs_no_more_than_moving_a_day(bench):
    def build(office, size):
        office.enter(*under_appeal(), *(deadline(f"d{n}", 7, "informer") for n in range(size)))

    def work(office, turn, _):
        office.enter(entry("ap:notice", plus(MONDAY, turn + 1)))
        assert office.day("d0", None) is None

    assert_flat(bench, build, work, sizes=(25, 2500))


@pytest.mark.case("R9.13", "R9.14", "R9.10", capability="time")
def test_seals_lapse_one_by_one_while_hundreds_wait(bench):
    def build(office, size):
        today, papers = str(bench.clock.now.date()), []
        for n in range(size + 37):
            c, days = f"k{n}", 7 * n + 7 if n < 37 else 3000
            papers += [case(c), entry(f"{c}:a", today), deadline(f"{c}:d", days, f"{c}:a")]
            papers += [seal(f"{c}:o", f"{c}:a", until=f"{c}:d")]
        office.enter(*papers)
        bench.clock.advance(days=1)
        return today

    def work(office, turn, today):
        bench.clock.set(plus(today, 7 * turn + 8) + "T09:00:00Z")
        assert [office.get(f"/items/k{n}:a", None).status for n in (turn, turn + 1)] == [200, 404]
        # The next court must open on a weekday, and after this one's last day.
        bench.clock.advance(days=turn == 36)

    assert_flat(bench, build, work, sizes=(7, 700))


@pytest.mark.case("R9.14", "R9.4", "R4.9", "R4.16", capability="snapshots")
def test_one_creditor_does_not_pay_for_the_others_that_a_bankruptcy_holds(bench):
    own = [f"d{n}" for n in range(20)]

    def build(office, size):
        others = [f"bk:d{n}" for n in range(size)]
        papers = [case("bk"), entry("a"), entry("bk:a"), entry("bk:p", "2030-01-09")]
        papers += [deadline(id, 7, "a") for id in own] + [deadline(id, 7, "bk:a") for id in others]
        opened = office.enter(*papers)
        return opened, office.enter(stay("bk:s", "bk:p", "bk:p", *own, *others))

    def work(office, turn, moments):
        opened, stayed = moments
        office.enter(entry("a", plus(MONDAY, turn % 2)))
        assert office.day("d0") == plus(MONDAY, 8 + turn % 2)
        assert names(office.read("/cases/cv/moved", since=opened, as_of=stayed)["moved"]) == sorted(own)

    assert_flat(bench, build, work)
