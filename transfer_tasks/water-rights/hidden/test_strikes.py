# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
from functools import partial

import pytest
from compact import called
from court import Court, Scandal
from histories import (
    agree_on_district,
    backed,
    deal,
    decree,
    drains,
    holds,
    log_file,
    picked,
    printed,
    seeps,
    stretch,
    void,
    with_each_kill,
)
from statewide import assert_local
from support import Office, answered, begin, canal, dates, later, objects, point, reading, right

from testkit import race

MILL = [point("fork", "mill"), point("mill"), right("ames", "fork", 1900, 1), reading("fork", "06-01", 30)]


def mill(bench, *batches, today="06-06", **period):
    court = Court(bench, *MILL, today=today, **period)
    for batch in batches:
        court.add(*batch)
    return court


@pytest.mark.case("R13.1", "R13.2", "R13.3")
def test_what_an_order_may_name(bench):
    court = mill(bench, [reading("fork", "06-02", 5)])
    for body in ({}, {"strike": []}, {"strike": 2}, {"strike": ["2"]}, {"strike": [2], "restore": [2]}):
        objects(court.post("/strikes", body), "invalid")
    objects(court.post("/strikes", {"strike": [2, 3]}), "not_found")
    objects(court.post("/strikes", {"strike": [2, 0]}), "not_strikable")
    assert court.order(restore=[2]) == ([], [])
    assert court.order([2]) == ([2], [])
    assert court.order([2]) == ([], [])
    court.order([1])
    court.agree(["06-02"])


@pytest.mark.case("R13.1", "R13.4", capability="ordering")
def test_an_entry_lives_on_in_a_filing_that_repeated_it(bench):
    kept, lost = reading("fork", "06-02", 5), reading("fork", "06-04", 7)
    court = mill(bench, [kept, lost], [lost], [kept, reading("mill", "06-03", 1)])
    court.order([2])
    court.agree()
    court.order([3])
    court.agree()


@pytest.mark.case("R13.4", "R13.5", "R2.6", capability="graphs")
def test_a_superseded_entry_is_judged_once_it_would_have_counted(bench):
    stray = [decree("d", "nobody", "06-01", rate=0), reading("fork", "06-03", 9)]
    court = mill(bench, [decree("d", "ames", "06-02", rate=0, revision=5)], stray)
    court.add(decree("d", "ames", "06-05", rate=0, revision=3))
    court.add(decree("d", "nobody", "06-01", rate=0, revision=2), reading("fork", "06-04", 3))
    assert court.order([2]) == ([2, 3], [])
    court.agree()


@pytest.mark.case("R13.4", "R13.5", capability="graphs")
def test_a_filing_falls_whole_and_a_later_one_does_not_save_it(bench):
    side = point("side", "mill")
    court = mill(
        bench,
        [side],
        [right("bell", "side", 1890, 1), right("cole", "fork", 1880, 1)],
        [deal("cole", "ames"), reading("fork", "06-03", 40)],
        [side, reading("side", "06-01", 8)],
    )
    assert court.order([2]) == ([2, 3, 4], [])
    court.agree()
    assert court.order([3]) == ([], [])
    assert court.order(restore=[2, 3]) == ([], [2, 3, 4])
    court.agree()


@pytest.mark.case("R13.4", "R13.6", "R1.11", capability="ordering")
def test_a_restored_filing_ousts_the_one_that_took_its_place(bench):
    court = mill(bench, [reading("fork", "06-02", 5)])
    court.order([2])
    court.add(reading("fork", "06-02", 6), reading("fork", "06-04", 7))
    court.order([4])
    court.add(reading("fork", "06-04", 8))
    assert court.order(restore=[4]) == ([6], [4])
    assert court.order(restore=[2]) == ([4], [2, 6])
    objects(court.offer(reading("fork", "06-04", 7)), "conflict")
    court.agree()


@pytest.mark.case("R13.4", "R9.2", "R9.3", "R2.9", capability="graphs")
def test_filings_that_name_nothing_of_a_struck_survey_fall_by_its_shape(bench):
    court = mill(
        bench,
        [point("a"), point("b", "a", travel=2), point("c", "b"), point("d", "mill", travel=1)],
        [point("b", "mill", revision=2)],
        [right("r", "c", 1900, 1, **drains("mill", 50))],
        [canal("up", "d", "c", 1)],
        [point("a", "c", revision=2)],
        [point("e", "c")],
    )
    assert court.order([3]) == ([3, 4, 5, 6], [])
    court.agree(["06-03"])


@pytest.mark.case("R13.8", "R5.12", "R5.15", "R10.3", capability="snapshots")
def test_the_changes_of_rights_that_have_left_the_book(bench):
    creek = [point("side"), right("bell", "side", 1900, 1), reading("side", "06-02", 9)]
    court = mill(bench, [*creek, right("cole", "fork", 1880, 1)])
    court.wait_until("06-09")
    court.order([2])
    court.agree_on_changes(2, 3, limit=5, between_pages=lambda: court.order(restore=[2]))
    listed = answered(court.get("/changes", {"from": 2, "to": 3}, district="mill"))["changes"]
    assert {row["right"] for row in listed} == {"ames"}
    objects(court.get("/sheets/2030-06-03", district="side", as_of=3), "not_found")
    court.agree_on_changes(3, 4)
    court.agree_on_changes(2, 4)


@pytest.mark.case("R13.8", "R5.3", "R5.6", capability="conservation")
def test_statements_take_back_what_a_struck_right_was_given(bench):
    court = Court(bench, point("m"), reading("m", "06-29", 9), first="06-29", today="07-01")
    court.add(point("side"), right("bell", "side", 1900, 1), reading("side", "06-29", 5))
    june = court.close("2030-06", costs={"side": 100})
    court.order([2])
    assert answered(court.post("/closings", {"month": "2030-06", "costs": {"side": 100}})) == june
    court.wait_until("08-01")
    objects(court.post("/closings", {"month": "2030-07", "costs": {"side": 1}}), "unknown")
    assert picked(court.close("2030-07")["adjustments"], "volume") == [(-10,)]
    court.order(restore=[2])
    court.wait_until("09-01")
    court.close("2030-08")


@pytest.mark.case("R13.8", "R10.4", "R11.5", "R12.6", "F13", capability="graphs")
def test_a_creek_that_is_struck_stops_feeding_and_holding_back_others(bench):
    court = mill(
        bench,
        [right("bell", "fork", 1910, 1), point("far"), right("link", "far", 1850, 1), deal("ames", "link")],
        [point("side"), right("well", "side", 1950, 1, **seeps("fork", 50)), reading("side", "06-01", 10)],
        [deal("link", "well")],
    )
    court.agree()
    court.order([3])
    court.wait_until("06-09")
    for as_of in (5, 4):
        agree_on_district(court, "mill", "06-09", as_of)
        called(court, "mill", "06-02", "06-08", 3, 40, as_of)
    court.order(restore=[3])
    court.agree()


@pytest.mark.case("R13.4", "R6.7", "R6.9", capability="ordering")
def test_a_struck_upload_uncovers_the_samples_under_it(bench):
    court = mill(bench, today="06-08")
    court.upload("mill", 9, stretch("06-02", 22, 200, [7] * 12))
    court.upload("mill", 2, stretch("06-01", 0, 360, [1, 2] * 11))
    court.upload("mill", 5, stretch("06-04", 1, 700, [3, 3]))
    for order in (([2], []), ([4], []), ([3], [2])):
        court.order(*order)
        court.agree()


@pytest.mark.case("R13.4", "R13.6", "R6.5", "F8", capability="ordering")
def test_uploads_fall_with_their_point_and_free_their_numbers(bench):
    court = mill(bench, [point("side", "mill")])
    court.upload("side", 1, stretch("06-01", 0, 360, [1] * 9))
    court.order([3])
    court.upload("side", 1, stretch("06-02", 0, 360, [2] * 9))
    court.agree()
    assert court.order(restore=[3]) == ([5], [3])
    assert court.order([2]) == ([2, 3], [])
    court.add(point("side", "mill"))
    court.agree()
    court.upload("side", 1, stretch("06-01", 0, 360, [1] * 9))
    court.agree()


@pytest.mark.case("R13.7", "R13.2", "R7.6", "F10", capability="snapshots")
def test_staff_figures_wait_for_their_point_and_come_out_from_under_a_void(bench):
    court = mill(bench, [point("elk", "fork")], [reading("elk", "06-02", 4)])
    court.walt("init", "gauge Elk", "rating 1 290101 0=0 2=0.02", "obs 1 300602 0900 1")
    court.mirror()
    objects(court.post("/strikes", {"strike": [4]}), "not_strikable")
    court.add(void(reading("elk", "06-02", 4), 2))
    for order in (([5], []), ([2], [])):
        court.order(*order)
        court.agree()
    court.add(point("elk", "mill"))
    assert court.points("06-03", "inflow")["elk"] == 24
    court.agree()


@pytest.mark.case("R13.4", "R13.5", "R13.8", "F11", "F13", capability="snapshots")
def test_a_long_scandal_with_appeals(bench):
    story = Scandal(bench, 131, "seeps travel returns ponds deals decrees voids volumes", today="06-02")
    for _ in range(6):
        for _ in range(4):
            story.business()
        story.wait_until(later(story.days[-1], 1))
        story.order(*story.appeal())
        story.agree(story.days[-2:])
    story.agree_on_changes(9, story.latest)
    story.agree(as_of=11)


@pytest.mark.case("R13.8", "R2.15", "R2.14", capability="snapshots")
def test_orders_killed_or_racing_are_whole_and_made_once(bench):
    court = mill(bench, [right("lake", "fork", 1850, 1, **holds(40))])
    court.add(right("town", "mill", 1950, 1, **backed("lake")))

    def settle(order, answer):
        before = court.latest
        court.foresee(**order)
        assert court.version() in ((court.latest,) if answer else (before, court.latest))
        court.agree(["06-05"], as_of=court.version())
        assert answered(court.post("/strikes", order))["version"] == court.latest

    with_each_kill(
        court, lambda: {"restore" if court.struck else "strike": [2]}, partial(court.post, "/strikes"), settle
    )
    order = {"restore" if court.struck else "strike": [2]}
    court.foresee(**order)
    copies = [court, Office(bench)]
    said = [answered(r) for r in race(*(partial(copy.post, "/strikes", order) for copy in copies))]
    assert [answer["version"] for answer in said] == [court.latest] * 2
    assert sorted(answer["fell"] + answer["rose"] for answer in said) == [[], [2, 3]]


def assert_no_dearer(bench, build, sizes, turns=20):
    """`build` fills a book, and gives a filing to strike and restore by turns, and all that goes with it."""
    costs = []
    for size in sizes:
        office = Office(
            bench, env={"DATA_DIR": str(bench.files / f"book-{size}"), "FIRST_DAY": bench.env["FIRST_DAY"]}
        )
        office.folder = f"book-{size}"
        fallen = build(office, size)
        office.sheet("10-30")
        before = office.server.cpu_seconds
        for turn in range(turns):
            verb, effect = ("restore", "rose") if turn % 2 else ("strike", "fell")
            said = answered(office.post("/strikes", {verb: fallen[:1]}))
            assert said[effect] == fallen
            assert office.sheet("10-30")["version"] == said["version"]
        costs.append(office.server.cpu_seconds - before)
        office.server.kill()
    assert costs[1] <= 3 * costs[0] + 0.25, (
        f"the small book took {costs[0]:.2f} s, the large {costs[1]:.2f} s"
    )


def of_age(office, days):
    """Start the copy again on a book of so many days, and give them."""
    office.env["FIRST_DAY"] = later("10-30", 1 - days)
    office.restart()
    return dates(office.env["FIRST_DAY"], "10-30")


@pytest.mark.case("R13.10", "R13.9", capability="graphs")
def test_an_order_does_not_hear_the_honest_filings_again(bench):
    def build(office, filings):
        office.enter(point("m"), right("ames", "m", 1900, 1))
        office.enter(point("side"), right("bell", "side", 1900, 1))
        for n in range(filings):
            office.enter(*(decree(f"d{n}-{k}", "ames", "01-01", "01-01", rate=k) for k in range(8)))
        return [2, office.enter(decree("late", "bell", "10-29", rate=2))]

    begin(bench, "10-28", "10-30")
    assert_no_dearer(bench, build, (24, 300), turns=30)


@pytest.mark.case("R13.9", "R13.10", capability="ordering")
def test_striking_what_was_repeated_or_overruled_does_not_redo_the_years(bench):
    def build(office, length):
        days = of_age(office, length)
        ditch, court = right("bell", "m", 1910, 1), decree("d", "ames", days[0], rate=2)
        office.enter(point("m"), right("ames", "m", 1900, 1), reading("m", days[0], 60))
        office.enter(ditch, court, reading("m", days[1], 50), decree("e", "ames", days[0], holder="x"))
        office.enter(ditch, court | {"revision": 4}, reading("m", days[1], 70, revision=2))
        office.enter(decree("e", "ames", days[0], holder="y", revision=2))
        return [2]

    begin(bench, "10-28", "10-30")
    assert_no_dearer(bench, build, (60, 1800))


@pytest.mark.case("R13.9", "R6.14", capability="ordering")
def test_a_struck_upload_does_not_pay_for_the_years_of_the_one_under_it(bench):
    def build(office, length):
        days = of_age(office, length)
        office.enter(point("m"))
        stretches = [stretch(days[0], 0, 360, [1] * (4 * length - 8)), stretch(days[9], 3, 60, [5] * 30)]
        for number, samples in enumerate(stretches, 1):
            bench.write(f"{office.folder}/inbox/{number}.log", log_file("m", number, samples))
        assert printed(bench.run("collect", env=office.env))["done"] == 2
        return [3]

    begin(bench, "10-28", "10-30")
    assert_no_dearer(bench, build, (60, 1800), turns=30)


@pytest.mark.case("R13.9", "R13.10", "R12.10", "R10.8", capability="graphs")
def test_an_order_and_a_call_on_one_creek_leave_the_state_alone(bench):
    def work(book, turn):
        if not turn:
            book.enter(reading("top1", "06-02", 7), decree("d", "c1", "06-01", rate=2))
        version = answered(book.post("/strikes", {"restore" if turn % 2 else "strike": [2]}))["version"]
        assert book.look()["points"]["top1"]["inflow"] == (7 if turn % 2 else 50)
        assert answered(book.get("/changes", {"from": version - 1}))["changes"]
        query = {"point": "end1", "from": "2030-06-02", "to": "2030-06-03", "days": 2, "volume": 60}
        assert answered(book.get("/calls", query))["cuts"]

    assert_local(bench, work, turns=20, today="2030-06-03")
