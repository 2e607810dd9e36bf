# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
import pytest
from audit import INVALID, UNKNOWN, Audited, agree, assert_flat, names, plus, walk
from litigation import Lawsuit, litigate
from rulebook import zulu
from support import case, closure, deadline, entry, granted, refused, stay

MONDAY = "2030-01-07"


def weekly_chain(size, anchor="a", name="d", **more):
    return [deadline(f"{name}{n}", 7, f"{name}{n - 1}" if n else anchor, **more) for n in range(size)]


@pytest.mark.case("R4.1", "R4.2", "R4.3", "R4.8", capability="snapshots")
def test_the_past_keeps_its_closures_zones_and_states(bench):
    office = Audited(bench, entry("a", "2030-01-07T20:00:00Z"), deadline("due", 3, "a"))
    bench.clock.set("2030-01-12T03:00:00Z")
    middle = office.enter(case(zone="America/Chicago"))
    office.enter(closure("2030-01-10"), case("ap"), entry("b", meets="cv:due"))
    office.restart()
    agree(office.item("due", as_of=office.opened), {"day": "2030-01-11", "state": "open"})
    agree(office.item("due", as_of=middle), {"day": "2030-01-10", "state": "missed"})
    agree(office.item("due", as_of="2030-01-10T23:59:59-06:00"), {"day": "2030-01-11", "state": "open"})
    for path in ("/items/cv:b", "/items/2030-01-10", "/cases/ap/docket", "/items/cv:b/history"):
        assert refused(office.get(path, as_of=middle)) == UNKNOWN
    assert office.read("/cases", as_of="2029-01-01T00:00:00Z")["cases"] == []
    assert refused(office.get("/cases", as_of=zulu(bench.clock.now))) == INVALID


@pytest.mark.case("R4.4", capability="snapshots")
def test_a_walk_through_the_past_is_not_disturbed(bench):
    office = Audited(bench, *(entry(name, f"2030-01-1{n}") for n, name in enumerate("abcde")))
    cursor = office.read("/cases/cv/docket", limit=2, as_of=office.opened)["next"]
    office.enter(entry("d", "2030-01-01", title="New"), entry("a", "2030-02-01"), entry("f", "2030-02-01"))
    rest = walk(office, cursor=cursor, limit=2, as_of=office.opened)
    agree(rest, office.world(as_of=office.opened).docket("cv")[2:])


@pytest.mark.case("R4.5", "R4.6", "R4.7", "R4.2", "R1.10", capability="snapshots")
def test_there_and_back_in_one_second_is_history_but_no_move(bench):
    office = Audited(bench, entry("a"), deadline("due", 7, "a"), deadline("gone", 7, "a"))
    granted(office.send(entry("a", "2030-01-09")))
    back = office.enter(entry("a"), deadline("due", 7, "a", "a", pick="latest"))
    office.enter(deadline("gone", 7, "a", struck=True), deadline("new", 1, "a"), deadline("vague", 1))
    assert [v["at"] for v in office.read("/items/cv:a/history")["versions"]] == [office.opened, back, back]
    assert len(office.read("/items/cv:due/history")["versions"]) == 1
    assert office.read("/cases/cv/moved", since=office.opened, as_of=back)["moved"] == []
    moves = [{"id": "cv:gone", "was": "2030-01-14", "now": None}, {"id": "cv:new", "was": None}]
    agree(office.read("/cases/cv/moved", since=office.opened)["moved"], moves)
    assert refused(office.get("/cases/cv/moved", since=back, as_of=office.opened)) == INVALID


@pytest.mark.case("R4.2", "R4.3", "R4.5", "R4.6", "R4.7", "R4.8", capability="snapshots")
def test_random_lawsuits_as_of_every_moment(bench):
    office, suit = Audited(bench), Lawsuit(4)
    *_, moments = litigate(office, suit, 24)
    office.restart()
    for place, moment in enumerate(moments):
        office.audit(as_of=moment, since=suit.random.choice(moments[: place + 1]))


@pytest.mark.case("R4.9", "R4.10", "R4.14", "R4.16", capability="graphs")
def test_a_correction_that_a_weekend_swallows_costs_two_links(bench):
    def build(office, size):
        office.enter(entry("a"), deadline("first", 5, "a"), *weekly_chain(size, "first"))

    def work(office, turn, size):
        since = office.enter(entry("a", plus(MONDAY, turn % 3)))
        assert office.day(f"d{size - 1}") == plus(MONDAY, 7 + 7 * size)
        assert office.read("/cases/cv/moved", since=since)["moved"] == []

    assert_flat(bench, build, work)


@pytest.mark.case("R4.9", "R4.12", capability="graphs")
def test_the_end_of_a_chain_is_cheap_to_extend_and_to_rehang(bench):
    def work(office, turn, size):
        office.enter(deadline(f"d{size + turn}", 7, f"d{size + turn - 1}"))
        office.enter(deadline("leaf", 7, f"d{size + turn}"))
        assert office.day("leaf") == plus(MONDAY, 7 * (size + turn + 2))

    def build(office, size):
        office.enter(entry("a"), *weekly_chain(size))

    assert_flat(bench, build, work)


@pytest.mark.case("R4.9", "R4.10", capability="graphs")
def test_an_item_is_counted_once_however_many_ways_lead_to_it(bench):
    def build(office, size):
        chain = weekly_chain(60)
        if size > 1:
            # Each link gets a short cut from the root, and another over the link before it.
            for n, link in enumerate(chain[2:], 2):
                link["from"] += ["cv:a", f"cv:d{n - 2}"]
        office.enter(entry("a"), *chain)

    def work(office, turn, _):
        office.enter(entry("a", plus(MONDAY, 700 * (turn % 2))))
        assert office.day("d59") == plus(MONDAY, 700 * (turn % 2) + 420)

    assert_flat(bench, build, work, sizes=(1, 2), rounds=24)


@pytest.mark.case("R4.9", "R4.11", capability="time")
def test_a_closure_costs_the_counts_that_run_across_it(bench):
    def build(office, size):
        others = [entry("old", "2021-01-04"), entry("far", "2040-01-02"), entry("halt", "2021-01-06")]
        for n in range(size // 3):
            others += [deadline(f"x{n}", 9, "far"), deadline(f"y{n}", 9, "old"), entry(f"z{n}", "2022-01-03")]
        endless = stay("s", "halt", None, *(f"y{n}" for n in range(0, size // 3, 2)))
        office.enter(entry("a"), deadline("due", 10, "a", count="court"), endless, *others)

    def work(office, turn, _):
        office.enter(closure("2030-01-15", struck=turn % 2 == 1))
        assert office.day("due") == ("2030-01-21" if turn % 2 else "2030-01-22")

    assert_flat(bench, build, work, sizes=(45, 4500))


@pytest.mark.case("R4.9", "R4.11", "R4.16", capability="time")
def test_closures_and_agendas_do_not_visit_every_case(bench):
    def build(office, size):
        for year, ids in (("2030", ["k"]), ("2024", [f"k{n}" for n in range(size)])):
            papers = [
                (case(c), entry(f"{c}:a", f"{year}-01-08"), deadline(f"{c}:d", 7, f"{c}:a")) for c in ids
            ]
            office.enter(*(item for three in papers for item in three))

    def work(office, turn, _):
        then = office.enter(closure("2030-01-15", struck=turn % 2 == 1))
        for as_of in (None, then):
            listed = office.read("/agenda", as_of=as_of, **{"from": "2030-01-15", "to": "2030-01-15"})
            assert len(listed["deadlines"]) == turn % 2

    assert_flat(bench, build, work, sizes=(12, 1200))


@pytest.mark.case("R4.13", capability="time")
def test_ten_years_are_counted_as_quickly_as_a_week(bench):
    def build(office, days):
        periods = [deadline(f"d{n}", days, "a", count=("calendar", "court")[n % 2]) for n in range(30)]
        pause = stay("s", "b", "b", *(f"d{n}" for n in range(30)))
        office.enter(entry("a"), entry("b", "2030-01-09"), closure("2030-01-10"), pause, *periods)

    def work(office, turn, days):
        office.enter(entry("a", plus(MONDAY, 7 + 7 * turn)))
        assert office.day("d1") == plus(MONDAY, 7 + 7 * turn + days // 5 * 7)

    assert_flat(bench, build, work, sizes=(5, 3650))


@pytest.mark.case("R4.14", "R4.16", capability="snapshots")
def test_a_new_moment_costs_nothing_at_the_end_of_a_chain(bench):
    def build(office, size):
        office.enter(entry("a"), *weekly_chain(size))
        moments = [office.enter(entry(f"note{n}"), deadline("side", n + 1, "a")) for n in range(38)]
        office.enter(entry("a", "2030-01-08"))
        return size, moments

    def work(office, turn, built):
        size, moments = built
        assert office.day(f"d{size - 1}", as_of=moments[turn]) == plus(MONDAY, 7 * size)
        moved = office.read("/cases/cv/moved", since=moments[turn], as_of=moments[turn + 1])["moved"]
        assert names(moved) in ([], ["side"])
        week = {"from": "2030-03-04", "to": "2030-03-04"}
        assert names(office.read("/agenda", as_of=moments[turn], **week)["deadlines"]) == ["d7"]

    assert_flat(bench, build, work)


@pytest.mark.case("R4.9", "R4.14", "R4.16", capability="snapshots")
def test_a_long_history_does_not_slow_the_next_correction(bench):
    def build(office, size):
        office.enter(entry("a"), *weekly_chain(12))
        return [office.enter(entry("a", plus(MONDAY, n % 4))) for n in range(size)][-2]

    def work(office, turn, old):
        since = office.enter(entry("a", plus(MONDAY, turn % 2)))
        office.enter(entry("a", plus(MONDAY, 3)))
        assert len(office.read("/cases/cv/moved", since=since)["moved"]) == 12
        assert office.day("d11", as_of=old) == plus(MONDAY, 84 + 2)

    assert_flat(bench, build, work, sizes=(4, 400))


@pytest.mark.case("R4.15", "R4.9", capability="snapshots")
def test_the_last_page_of_a_long_docket_after_a_late_paper(bench):
    def build(office, size):
        office.enter(*(entry(f"e{n:05}") for n in range(size + 9)))
        cursor, limit = None, min(size, 500)
        for _ in range(size // limit):
            cursor = office.read("/cases/cv/docket", limit=limit, cursor=cursor)["next"]
        return size, cursor

    def work(office, turn, built):
        office.enter(entry(f"late{turn}", "2030-01-02"))
        page = office.read("/cases/cv/docket", limit=3, cursor=built[1])
        assert (page["entries"][0]["no"], page["total"]) == (built[0] + turn + 2, built[0] + turn + 10)

    assert_flat(bench, build, work, sizes=(50, 5000))


@pytest.mark.case("R4.9", "R4.12", capability="graphs")
def test_dropping_an_anchor_that_decided_nothing_leaves_the_chain_alone(bench):
    served = [f"served{n}" for n in range(37)]

    def build(office, size):
        papers = [entry(name, "2030-01-02") for name in served]
        office.enter(entry("a"), *papers, deadline("first", 7, "a", *served), *weekly_chain(size, "first"))

    def work(office, turn, size):
        office.enter(deadline("first", 7, "a", *served[turn + 1 :]))
        assert office.day(f"d{size - 1}") == plus(MONDAY, 7 + 7 * size)

    assert_flat(bench, build, work)
