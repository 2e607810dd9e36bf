# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
import pytest
from paper import Audited
from raceday import Day
from support import Tent, course, mark, runner, seen, ticked


def instants(tent, *ticks, boot=1, mat="line"):
    return [tent.ask("when", mat=mat, boot=boot, tick=tick)["at"] for tick in ticks]


@pytest.mark.case("R2.1", "R2.2", "R2.3", "R2.4", "R2.10", capability="ordering")
def test_each_boot_waits_for_its_own_mark(bench):
    tent = Tent(bench).sprint({1: None, 2: None, 3: 700})
    for extra in ({"boot": 1}, {"tick": 1}, {"at": 1, "tick": 1}, {"at": 1, "boot": 1}, {}):
        assert tent.error("reads", reads=[{"mat": "line", "chip": 1, **extra}]) == "invalid"
    tent.write("reads", reads=[ticked(1, 40, boot=0), ticked(2, 40, boot=2)])
    tent.write("sync", marks=[mark(100, 900, boot=0), mark(0, 5, "other", 2)])
    assert (tent.times(1, 2, 3), instants(tent, 40, boot=2)) == ([840, None, 700], [None])
    tent.restart()
    tent.write("sync", marks=[mark(0, 5000, boot=2)])
    assert tent.times(1, 2, 3) == [840, 5040, 700]


@pytest.mark.case("R2.5", "R2.6", "R2.7", "F4", capability="domain")
def test_lines_are_exact_and_round_down(bench):
    tent = Tent(bench)
    tent.write("sync", marks=[mark(10, 100), mark(13, 110), mark(20, 110), mark(23, 100)])
    assert instants(tent, 9, 12, 15, 21, 24, 53, 54) == [96, 106, 110, 106, 96, 0, None]
    tent.write("sync", marks=[mark(0, 0, boot=2), mark(10**12, 10**12 - 1, boot=2)])
    assert instants(tent, 10**12 - 1, 1, boot=2) == [10**12 - 2, 0]


@pytest.mark.case("R2.6", "R2.7", "R2.11", capability="ordering")
def test_a_wild_mark_throws_reads_out_of_time_until_it_is_banned(bench):
    tent = Audited(bench).sprint({1: None, 2: None, 3: None})
    tent.write("reads", reads=[ticked(1, 10**11), ticked(2, 5), ticked(3, 11)])
    tent.write("sync", marks=[mark(10, 50), mark(11, 10**12)])
    assert tent.times(1, 2, 3) == [None, None, 10**12]
    tent.write("ban", marks=[mark(11, 10**12)])
    assert tent.times(1, 2, 3) == [10**11 + 40, 45, 51]


@pytest.mark.case("R2.6", "R2.9", "R2.11", capability="ordering")
def test_an_inner_mark_swings_reads_beyond_the_outer_ones(bench):
    tent = Audited(bench).sprint({1: None, 2: None})
    tent.write("reads", reads=[ticked(1, 0), ticked(2, 600)])
    tent.write("sync", marks=[mark(100, 1100), mark(300, 1300), mark(500, 1500)])
    tent.write("sync", marks=[mark(200, 1210)])
    tent.write("sync", marks=[mark(400, 1390)])
    assert tent.times(1, 2) == [990, 1610]
    tent.write("ban", marks=[mark(200, 1210), mark(400, 1390)])
    assert tent.times(1, 2) == [1000, 1600]


@pytest.mark.case("R2.8", "R2.9", "F5", "F6", capability="idempotency")
def test_rival_marks_and_bans_in_any_order(bench):
    tent = Tent(bench)
    steps = [("sync", 30), ("sync", 10), ("ban", 10), ("sync", 20), ("sync", 10)]
    for boot in range(5):
        for op, at in steps[boot:] + steps[:boot]:
            tent.write(op, marks=[mark(0, at, boot=boot)])
        assert instants(tent, 0, boot=boot) == [20]


@pytest.mark.case("R2.11", "R1.12", capability="ordering")
def test_a_mark_swaps_two_reads_and_takes_the_finish_away(bench):
    tent = Audited(bench)
    tent.write("wave", id="red", gun=0, course=course("mid", "line", gap=100))
    tent.write("enter", runners=[runner(1)])
    tent.write("reads", reads=[ticked(1, 150, "mid"), seen(1, 260)])
    tent.write("sync", marks=[mark(0, 0, "mid")])
    assert tent.times(1) == [260]
    tent.write("sync", marks=[mark(300, 600, "mid")])
    assert tent.times(1) == [None]


@pytest.mark.case("R2.5", "R2.6", "R2.8", "R2.9", "R2.11", capability="ordering")
def test_random_marks_and_bans(bench):
    Day(Audited(bench), 3).play(12, "ticks").play(90, "sync", "sync", "ban", "ticks")
