# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
import pytest
from growth import assert_flat, in_batches
from paper import Audited, Kicked
from raceday import EVERYTHING, Day, Volunteers, chipless, loan, window
from support import Tent, boot_frame, course, mark, mark_frame, protest, reads_frame, runner, seen

SPARE = 800  # the bib that chip 900 would have


@pytest.mark.case("R10.1", "R10.3", "R10.4", "R10.7", "R1.3", capability="domain")
def test_loans_and_entries_that_are_refused(bench):
    tent = Tent(bench).sprint({1: 50})
    tent.write("enter", runners=[chipless(2), chipless(3), chipless(1)])
    assert tent.error("enter", runners=[runner(2)]) == "conflict"
    assert tent.error("lend", loans=[loan(101, 5, 2), loan(101, 6, 9)]) == "unknown"
    assert tent.error("lend", loans=[loan(101, 5, 2), loan(101, 5, 3)]) == "invalid"
    tent.write("lend", loans=[loan(101, 60), loan(104, 0, 2)])
    assert tent.error("unlend", loans=[loan(101, 60), loan(101, 5)]) == "unknown"
    assert tent.error("unlend", loans=[loan(101, 60)] * 2) == "invalid"
    tent.write("enter", runners=[runner(4), runner(1)])
    tent.write("unlend", loans=[loan(101, 60)])
    assert tent.times(1, 2) == [50, None]


@pytest.mark.case("R1.5", "R1.6", "R5.1", "R7.7", "R10.4", capability="idempotency")
def test_resent_writes_that_would_now_be_refused(bench):
    tent = Tent(bench).sprint({1: 50, 2: None})
    crew = Volunteers(tent)
    tent.write("lend", loans=[loan(101, 5, 2)])
    writes = {
        "unlend": {"loans": [loan(101, 5)]},
        "protest": {"protests": [protest("p", 1, "disqualify")]},
        "chute": {"mat": "line"},
    }
    versions = [tent.write(op, key=op, **fields) for op, fields in writes.items()]
    crew.folder.rename(crew.folder.with_name("away"))
    tent.restart()
    assert [tent.write(op, key=op, **fields) for op, fields in writes.items()] == versions
    assert tent.error("lend", key="unlend", **writes["unlend"]) == "conflict"
    assert tent.write("reads", reads=[]) == versions[-1] + 1


@pytest.mark.case("R10.1", "R10.2", "R10.3", "R10.4", capability="ordering")
def test_wet_paper_in_no_order(bench):
    tent = Audited(bench).sprint({1: None, 2: None})
    tent.write("reads", reads=[seen(SPARE, at) for at in (100, 200, 300)])
    for op, change, times in (
        ("lend", loan(900, 300, 2), [None, 300]),
        ("lend", loan(900, 101, 1), [200, 300]),
        ("lend", loan(900, 200), [None, 300]),
        ("lend", loan(900, 200, 2), [None, 200]),
        ("unlend", loan(900, 200), [200, 300]),
    ):
        tent.write(op, loans=[change])
        assert tent.times(1, 2) == times
    tent.write("enter", runners=[runner(SPARE)])
    assert tent.times(SPARE) == [100]


@pytest.mark.case("R10.5", "R10.9", capability="ordering")
def test_a_repaired_mark_carries_a_read_across_a_handover(bench):
    tent = Audited(bench).sprint({1: None, 2: None, 3: 20})
    tent.write("lend", loans=[loan(101, 1000, 2)])
    tent.uphold(protest("b", 3, "behind", other=1))
    since = tent.feed(0, boot_frame(1) + mark_frame(0, 990) + reads_frame((1, 9)))
    assert tent.times(1, 2, 3) == [999, None, 1000]
    tent.feed(10, mark_frame(0, 991))
    assert (tent.times(1, 2, 3), tent.ask("changes", since=since)["bibs"]) == ([None, 1000, 20], [1, 2, 3])
    assert tent.times(1, version=since) == [999]


@pytest.mark.case("R10.6", "R10.8", capability="ordering")
def test_a_run_on_two_chips_with_a_strike_and_a_hand_time(bench):
    tent = Audited(bench)
    tent.write("wave", id="red", gun=0, course=course("mid", "line"))
    tent.write("enter", runners=[runner(1), runner(2)])
    tent.write("reads", reads=[seen(1, 50, "mid"), seen(2, 60, "mid"), seen(SPARE, 300), seen(SPARE, 400)])
    tent.write("lend", loans=[loan(900, 70, 1), loan(101, 70, 2), loan(1, 0, 2)])
    tent.uphold(protest("s", 1, "strike", **window(300, 300)))
    assert tent.times(1, 2) == [400, None]
    crew = Volunteers(tent)
    crew.type("time 00:00.9", "bib 1")
    crew.hand_in()
    tent.write("sync", marks=[mark(0, 0, boot=0)])
    tent.write("lend", loans=[loan(900, 70, 2)])
    assert tent.times(1, 2) == [900, 300]


@pytest.mark.case("R10.9", "R9.3", capability="ordering")
def test_a_gun_passes_a_read_of_a_borrowed_chip(bench):
    tent = Audited(bench).sprint({1: 40, 2: 900})
    tent.write("lend", loans=[loan(101, 30, 2), loan(101, 45)])
    for gun, time in ((50, 850), (10, 30)):
        tent.write("regun", wave="red", gun=gun)
        assert tent.times(1, 2) == [None, time]


@pytest.mark.case("R10.1", "R10.4", "R10.5", "R10.6", capability="ordering")
def test_random_loans_under_drifting_clocks(bench):
    Day(Audited(bench), 12).play(14, "ticks", "sync").play(
        90, "lend", "lend", "unlend", "sync", "ban", "enter"
    )


@pytest.mark.case("R10.5", "R10.8", "R10.9", "R4.2", capability="snapshots")
def test_a_random_day_with_everything(bench):
    day = Day(Audited(bench), 13)
    for _ in range(4):
        day.play(40, *EVERYTHING).prospects()
    day.tent.restart()
    day.tent.audit_past(day.dice)


@pytest.mark.case("R10.9", "R4.2", "R1.5", "R1.7", capability="idempotency")
def test_a_random_day_with_everything_killed_at_every_point(bench):
    day = Day(Kicked(bench), 14).play(50, *EVERYTHING)
    day.tent.kicking = True
    for happening in (day.lend, day.feed, day.ban, day.unlend):
        happening()
    day.tent.kicking = False
    day.play(15, *EVERYTHING).tent.audit_past(day.dice)


@pytest.mark.case("R10.10", "R10.11", "R10.12", capability="bounded-resources")
def test_cost_of_a_chip_that_goes_round_all_day(bench):
    tent = Tent(bench).sprint({})

    def grow(bibs):
        in_batches(tent, "enter", "runners", map(chipless, bibs))
        in_batches(tent, "lend", "loans", (loan(900, 1000 * bib, bib) for bib in bibs))
        in_batches(tent, "reads", "reads", (seen(SPARE, 1000 * bib + 900) for bib in bibs))

    def step(round):
        bib = round % 80 + 2
        at = 1000 * bib + 800 - round
        tent.write("reads", reads=[seen(SPARE, at)])
        tent.write("lend", loans=[loan(900, at, 1)])
        assert tent.times(bib) == [None]
        tent.write("unlend", loans=[loan(900, at)])
        assert tent.times(bib) == [at]

    grow(range(1, 101))
    assert_flat(tent, step, lambda: grow(range(101, 4001)), rounds=60)


@pytest.mark.case("R10.11", "R4.10", capability="bounded-resources")
def test_cost_of_lending_a_chip_with_a_heap_of_reads(bench):
    tent = Tent(bench).sprint({1: None, 2: None})

    def lie_there(count):
        in_batches(tent, "reads", "reads", (seen(1, n + 1) for n in range(count)), 5000)

    def step(round):
        tent.write("lend", loans=[loan(101, 7, 2)])
        assert tent.times(1, 2) == [1, 7]
        tent.write("unlend", loans=[loan(101, 7)])

    lie_there(400)
    assert_flat(tent, step, lambda: lie_there(16_000))
