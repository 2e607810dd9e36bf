# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
import pytest
from growth import assert_flat
from paper import Audited, Kicked
from raceday import OLD_PROGRAM, Day, Volunteers, dial, window
from support import Tent, mark, protest, runner, ticked

from testkit import background, eventually

THREE = ("time 00:01.0", "time 00:02.0", "time 00:03.0", "bib 1", "bib 2", "bib 3")


def manned(bench, kind=Audited):
    tent = kind(bench).sprint(dict.fromkeys(range(1, 5)))
    tent.write("sync", marks=[mark(0, 0, boot=0)])
    return tent, Volunteers(tent)


@pytest.mark.case("R7.1", "R7.2", "R7.6", "R7.7", "F10", capability="ordering")
def test_a_forgotten_bib_shifts_every_pair_after_it(bench):
    tent, crew = manned(bench)
    assert tent.error("chute", mat="nowhere") == "unknown"
    crew.hand_in()
    crew.type(*THREE)
    before = crew.hand_in(key="first")
    crew.type("insbib 2 4")
    assert tent.ask("chute", mat="line", key="first")["version"] == before
    assert tent.times(1, 2, 3, 4) == [1000, 2000, 3000, None]
    crew.hand_in()
    assert (tent.times(1, 2, 3, 4), tent.times(3, version=before)) == ([1000, 3000, None, 2000], [3000])


@pytest.mark.case("R7.2", "R7.6", capability="parsing")
def test_the_watch_goes_round_and_a_bib_comes_twice(bench):
    tent, crew = manned(bench)
    watches = ("99:58.0", "99:57.9", "00:03.0", "50:03.0", "00:03.0", "70:00.0", "10:00.0")
    for watch, bib in zip(watches, ("1", "002", "0", "3", "4", "0", "01"), strict=True):
        crew.type(f"bib {bib}", f"time {watch}")
        crew.hand_in()
    assert tent.times(1, 2, 3, 4) == [12_600_000, 5_997_900, 9_003_000, 6_003_000]
    crew.type("deltime 6")
    crew.hand_in()


@pytest.mark.case("R7.2", "R7.6", capability="parsing")
def test_undo_reaches_back_over_requests_and_a_restart_but_not_a_tidy(bench):
    tent, crew = manned(bench)
    crew.type(*THREE, "delbib 1", "delbib 9", "insbib 0 4", "instime 99 00:09.0")
    crew.hand_in()
    tent.restart()
    for command in ("undo", "undo", "undo", "bib 4", "tidy", "undo", "deltime 1", "undo", "undo"):
        crew.type(command)
        crew.hand_in()
    assert tent.times(1, 2, 3, 4) == [1000, 2000, None, 3000]


@pytest.mark.case("R7.3", "R7.6", capability="parsing")
def test_a_line_that_counted_is_spoilt_by_the_next(bench):
    tent, crew = manned(bench)
    crew.type(*THREE[:4])
    for lost in (2, 1, 3):
        crew.die_in("bib 2", lost)
        crew.hand_in()
        assert tent.times(2) == [2000 if lost < 3 else None]
        crew.type("bib 3")
        crew.hand_in()
        assert tent.times(2, 3) == [None, None]


@pytest.mark.case("R7.3", "R7.6", capability="parsing")
def test_a_tidied_log_that_has_grown_back_to_the_same_length(bench):
    tent, crew = manned(bench)
    crew.type(*THREE, "tidy")
    crew.hand_in()
    crew.type("delbib 1", "insbib 1 4", "tidy")
    crew.hand_in()
    crew.type("delbib 2", "tidy", "bib 1", "bib 2", "time 00:04.0")
    crew.hand_in()
    assert tent.times(4, 3, 1, 2) == [1000, 2000, 3000, 4000]


@pytest.mark.case("R7.3", "R7.8", capability="parsing")
def test_a_tidy_that_died_is_read_and_left_as_it_lies(bench):
    tent, crew = manned(bench)

    def hand_in():
        def state():
            return {p.name: (p.read_bytes(), p.stat().st_mtime_ns) for p in crew.folder.iterdir()}

        before = state()
        crew.hand_in()
        assert state() == before

    crew.type(*THREE)
    crew.new.write_bytes(crew.log.read_bytes()[:20])
    hand_in()
    crew.type("delbib 1", "tidy")
    crew.log.rename(crew.new)
    hand_in()
    crew.type("bib 4")
    hand_in()
    assert tent.times(1, 2, 3, 4) == [None, 1000, 2000, 3000]


@pytest.mark.case("R7.4", "R7.5", "R7.6", capability="ordering")
def test_hand_times_are_the_bibs_and_drift_like_any_other(bench):
    tent, crew = manned(bench)
    crew.type(*THREE[:3], "bib 101", "bib 2", "bib 3")
    tent.write("reads", reads=[ticked(2, 2000, boot=0)])
    crew.hand_in()
    tent.write("enter", runners=[runner(101)])
    tent.write("sync", marks=[mark(1000, 1100, boot=0)])
    tent.uphold(protest("s", 3, "strike", **window(3300, 3300)))
    crew.type("delbib 2", "insbib 2 0")
    crew.hand_in()
    assert tent.times(1, 101, 2, 3) == [None, 1100, 2200, None]


@pytest.mark.case("R7.6", "R1.5", "R1.7", capability="idempotency")
def test_a_chute_killed_at_every_point(bench):
    tent, crew = manned(bench, Kicked)
    crew.type(*THREE)
    crew.hand_in()
    tent.kicking = True
    crew.type("time 00:04.0", "bib 1")
    crew.hand_in()
    assert tent.times(1) == [4000]


@pytest.mark.case("R7.2", "R7.6", capability="ordering")
def test_what_is_typed_during_one_chute_is_there_after_the_next(bench):
    wire = bench.tripwire()
    tent, crew = manned(bench, lambda bench: Tent(bench, wire))
    crew.type(*THREE)
    tent.write("chute", mat="line")
    for point, meanwhile in enumerate((["time 00:04.0"], ["delbib 1", "tidy"]), 1):
        crew.type("bib 4")
        gate = wire.hold_at(point)
        held = background(lambda: tent.write("chute", mat="line"))
        eventually(lambda gate=gate, held=held: gate.reached or held.done)
        wire.disarm()
        crew.type(*meanwhile)
        gate.open()
        held.result()
        tent.write("chute", mat="line")
        assert tent.times(1, 2, 3, 4) == [crew.printed().get(bib) for bib in (1, 2, 3, 4)]


@pytest.mark.case("R7.2", "R7.3", "R7.6", "R7.7", capability="parsing")
def test_random_volunteers(bench):
    day = Day(Audited(bench), 9).play(50, "chute")
    day.tent.restart()
    day.play(50, "chute", "chute", "chute", "lodge", "rule", "enter").tent.audit_past(day.dice)


@pytest.mark.case("R7.9", capability="bounded-resources")
def test_cost_of_polling_a_long_chute(bench):
    tent, crew = manned(bench, Tent)

    def pass_through(bibs):
        lines = (OLD_PROGRAM["seal"](text) for bib in bibs for text in (f"T {dial(9)}", f"B {bib}"))
        with crew.log.open("a", newline="") as log:
            log.writelines(line + "\r\n" for line in lines)

    def step(round):
        crew.type(f"time {dial(10 + round)}", f"bib {round % 4 + 1}")
        tent.write("chute", mat="line")
        tent.write("chute", mat="line")
        assert tent.times(round % 4 + 1) == [1000 + 100 * round]

    pass_through(range(10, 210))
    assert_flat(tent, step, lambda: pass_through(range(210, 10_000)), rounds=60)
