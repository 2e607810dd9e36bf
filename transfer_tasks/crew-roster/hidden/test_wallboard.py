# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
import fcntl
import itertools
import random
import shutil

import pytest
from airline import Airline
from nightshift import Shift, short_trips
from support import H, NightDesk, accepted, at, breach, off, on, wallboard_source

from testkit import background, eventually, race


@pytest.mark.case("R7.1", "R7.2", "R7.3", "R7.7", capability="migration")
def test_the_sample_board_is_taken_in_with_no_service_up(bench):
    air, desk = short_trips(4), NightDesk(bench)
    air.bases.update(ana="lis", tiago="lis", bea="lis")
    control = air.open(bench)
    air.change(on("bea", "t1"), on("ines", "t2"))
    control.server.kill()
    shutil.copytree(wallboard_source().with_name("sample"), desk.folder, copy_function=shutil.copyfile)
    desk.folder.chmod(0o755)
    cards = desk.do("show")
    assert desk.sync()["changed"] == 6
    cards["T1"]["names"].append("BEA")
    assert desk.do("show") == cards


@pytest.mark.case("R7.5", "R7.6", "R7.3", "R7.10", capability="migration")
def test_both_sides_edit_one_trip(bench):
    air = short_trips(2)
    shift = Shift(bench, air)
    air.change(on("ines", "t0"), on("rui", "t0"), on("rui", "t1"))
    shift.run()
    air.change(off("ines", "t0"), on("marta", "t0"), off("rui", "t1"))
    for crew, trip in (("joao", "t0"), ("marta", "t0"), ("rui", "t1")):
        shift.toggle_on_board(crew, trip)
    assert shift.run()["changed"] == 1
    assert air.members("t0") == ["joao", "marta", "rui"]
    assert shift.run()["changed"] == 0


@pytest.mark.case("R7.4", "R6.4", capability="migration")
def test_edits_are_forced_move_legs_and_lapse_offers(bench):
    air = Airline()
    air.add("a", at(0, 8), crew="ines")
    air.add("b", at(0, 17), crew="rui")
    shift = Shift(bench, air)
    air.offer("o", "rui", "b", "a")
    shift.toggle_on_board("ines", "b")
    shift.toggle_on_board("rui", "b")
    assert shift.run()["breaches"] == [breach("ines", "b", "rest")]
    assert air.late() == {"b": 3 * H + 1800} and shift.control.status("o") == "lapsed"


@pytest.mark.case("R7.7", "R7.2", capability="migration")
def test_remarks_leads_and_order_survive(bench):
    air = short_trips(3)
    shift = Shift(bench, air)
    desk = shift.desk
    for trip, crew in itertools.product(("t0", "t1"), ("rui", "ines", "marta")):
        desk.do("put", trip, crew)
        desk.do("lead", trip, crew)
    for trip, text in (("t0", " São; à +é "), ("t2", "END 3 *X"), ("gone", "not ours")):
        desk.do("note", trip, text)
    shift.run()
    cards = desk.do("show")
    air.change(on("joao", "t0"), off("ines", "t0"), off("marta", "t1"))
    shift.run()
    cards["T0"]["names"] = ["RUI", "MARTA", "JOAO"]
    cards["T1"].update(names=["RUI", "INES"], lead="")
    assert desk.do("show") == cards


@pytest.mark.case("R7.8", "F9", capability="migration")
def test_strangers_wait_on_the_board_until_they_are_filed(bench):
    air = short_trips(1)
    shift = Shift(bench, air)
    desk, control = shift.desk, shift.control
    pairs = {("ana", "t0"), ("ines", "extra"), ("rui", "t0")}
    for crew, trip in sorted(pairs):
        desk.do("put", trip, crew)
    assert desk.sync()["changed"] == 1 and desk.names() == pairs
    air.add("extra", at(9, 9))
    accepted(control.send("/timetable", crew=[{"id": "ana", "base": "lis"}], trips=[air.filing("extra")]))
    assert desk.sync()["changed"] == 2 and desk.names() == pairs
    assert (control.crew("t0"), control.crew("extra")) == (["ana", "rui"], ["ines"])


@pytest.mark.case("R7.2", capability="migration")
def test_a_save_that_died_between_its_renames_or_before_them(bench):
    shift = Shift(bench, short_trips(1))
    folder = shift.desk.folder
    shift.toggle_on_board("ines", "t0")
    (folder / "BOARD.TXT").rename(folder / "BOARD.NEW")
    assert shift.desk.sync()["changed"] == 1
    kept = (folder / "BOARD.TXT").read_bytes() if shift.desk.names() else b""
    shift.toggle_on_board("rui", "t0")
    (folder / "BOARD.TXT").rename(folder / "BOARD.NEW")
    (folder / "BOARD.TXT").write_bytes(kept)
    assert shift.desk.sync()["changed"] == 0
    assert shift.control.crew("t0") == ["ines"] and shift.desk.names() == {("ines", "t0")}


@pytest.mark.case("R7.9", capability="migration")
def test_a_damaged_board_is_left_alone_and_loses_nothing(bench):
    shift = Shift(bench, short_trips(1))
    board = shift.desk.folder / "BOARD.TXT"
    shift.toggle_on_board("ines", "t0")
    shift.air.change(on("rui", "t0"))
    sound = board.read_bytes()
    board.write_bytes(sound.replace(b"INES", b"JOAO"))
    assert bench.run("sync").code == 2
    assert board.read_bytes() == sound.replace(b"INES", b"JOAO") and shift.control.crew("t0") == ["rui"]
    board.write_bytes(sound)
    shift.run()


@pytest.mark.case("R7.10", "F10", capability="migration")
def test_a_vanished_board_takes_nobody_off(bench):
    shift = Shift(bench, short_trips(1))
    shift.toggle_on_board("ines", "t0")
    shift.run()
    (shift.desk.folder / "BOARD.TXT").unlink()
    assert shift.desk.sync()["changed"] == 0
    assert shift.desk.names() == {("ines", "t0")} and shift.control.crew("t0") == ["ines"]


@pytest.mark.case("R7.11", "R7.12", capability="contention")
def test_work_on_both_sides_while_a_run_is_held_at_each_file_write(bench):
    air = short_trips(1)
    shift = Shift(bench, air)
    desk, wire = shift.desk, shift.wire
    for point in itertools.count(1):
        wanted = bool(point % 2)
        accepted(shift.control.change({**on("rui", "t0"), "on": wanted}))
        gate = wire.hold_at(point, "before file")
        run = bench.start("sync", tripwire=wire)
        eventually(lambda run=run: wire.tripped or not run.running)
        change = background(lambda w=wanted: shift.control.change({**on("joao", "t0"), "on": w}))
        with (desk.folder / "BOARD.LCK").open("a") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                gate.open()
        desk.do("put" if wanted else "take", "t0", "ines")
        gate.open()
        assert run.wait().code == 0
        accepted(change.result())
        desk.sync()
        crew = ["ines", "joao", "rui"] * wanted
        assert shift.control.crew("t0") == crew and desk.names() == {(name, "t0") for name in crew}
        if not wire.tripped:
            break


@pytest.mark.case("R7.12", capability="contention")
def test_runs_started_together_take_an_edit_once(bench):
    shift = Shift(bench, short_trips(1))
    shift.toggle_on_board("ines", "t0")
    shift.air.change(on("rui", "t0"))
    assert sorted(told["changed"] for told in race(*[shift.desk.sync] * 3)) == [0, 0, 1]
    assert shift.desk.names() == {("ines", "t0"), ("rui", "t0")}


@pytest.mark.case("R7.13", "R7.14", capability="idempotency")
def test_an_edit_reversed_after_a_kill_stays_reversed(bench):
    air = short_trips(1)
    shift = Shift(bench, air)
    for point in itertools.count(1):
        shift.toggle_on_board("marta", "t0")
        was, killed = air.members("t0"), shift.killed_run(point, "after commit")
        if air.members("t0") != was:
            shift.toggle_in_service("marta", "t0")
        shift.run()
        if not killed:
            break


@pytest.mark.case("R7.13", "R7.15", capability="migration")
def test_the_desk_turns_a_killed_runs_board_back_to_the_byte(bench):
    air = short_trips(1)
    shift = Shift(bench, air)
    for point in itertools.count(1):
        shift.toggle_in_service("marta", "t0")
        shift.toggle_in_service("rui", "mark")
        shift.toggle_on_board("ines", "mark")
        names, killed = shift.desk.names(), shift.killed_run(point, "after")
        for pair in sorted(names ^ shift.desk.names()):
            shift.toggle_on_board(*pair)
        shift.run()
        if not killed:
            break


@pytest.mark.case("R7.16", "R7.14", "R7.15", capability="migration")
def test_a_seeded_night_of_runs_killed_one_after_another(bench):
    air, dice = short_trips(1), random.Random(7)
    shift = Shift(bench, air)

    def killed_after_work(point):
        shift.toggle_on_board(dice.choice(sorted(air.bases)), "t0")
        shift.toggle_in_service(dice.choice(sorted(air.bases)), "t0")
        return shift.killed_run(point)

    writes = next(point for point in itertools.count(1) if not killed_after_work(point))
    for point in range(writes - 1, 0, -2):
        killed_after_work(point)
    shift.run()
