# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""Living beside signup.py."""

import fcntl
import random

import pytest
from support import Camera, Queue, Staff, at, wish

from testkit import Gate, background, eventually


def closed_slots(queue, start, end, on="cam"):
    """Those that a probe cannot have, in an empty book."""
    most, _ = queue.probe(wish(None, end - start, (start, end), on=on))
    if most in (0, end - start):
        return [] if most else list(range(start, end))
    middle = (start + end) // 2
    return closed_slots(queue, start, middle, on) + closed_slots(queue, middle, end, on)


def append(staff, text):
    with staff.sheet.open("a") as sheet:
        sheet.write(text)


@pytest.mark.case("R8.1", capability="time")
def test_the_sheet_has_a_clock_of_its_own(bench):
    staff, queue = Staff(bench, "-0330"), Queue(bench, options=("--zone", "Europe/Berlin"))
    staff("book cam 300701 2105 2115 ines")
    first = 175 * 144 + 93
    assert staff(f"who cam {at(first, 300)}") == "ines"
    assert closed_slots(queue, first - 50, first + 50) == [first, first + 1]


@pytest.mark.case("R8.1", capability="time")
def test_times_run_on_past_midnight_and_past_noon(bench):
    staff, queue = Staff(bench), Queue(bench, "cam spec wide")
    staff("book cam 300107 2450 0110 ines")
    staff("book spec 300107 1100 1300 ines")
    staff("book wide 300107 2000 2000 ines")
    assert closed_slots(queue, 0, 300) == [95, 96]
    assert closed_slots(queue, 0, 300, "spec") == list(range(156, 168))
    assert closed_slots(queue, 0, 300, "wide") == list(range(66, 210))


@pytest.mark.case("R8.1", "R8.7", capability="domain")
def test_names_are_folded_cut_and_redirected(bench):
    staff, queue = Staff(bench), Queue(bench, "Spectrograph spectrogram cam")
    staff("book SPECTROG 300107 1200 1210 ines")
    staff("book oldcam 300107 1210 1220 ines")
    staff("book Dome 300107 1230 1240 ines")
    assert closed_slots(queue, 10, 30) == [21]
    staff("same oldcam ccd")
    staff("same cam ccd")
    queue.do("instrument", id="CCD")
    assert [closed_slots(queue, 10, 30, on) for on in (*queue.instruments, "CCD")] == [[18, 21]] * 2 + [
        [19, 21]
    ] * 2


@pytest.mark.case("R8.1", "R8.3", capability="time")
def test_a_skipped_date_stays_behind_when_a_series_moves(bench):
    staff, queue = Staff(bench), Queue(bench)
    staff("book cam 300107 1200 1210 ines 3")
    staff("skip 1 300114")
    assert closed_slots(queue, 0, 900) + closed_slots(queue, 900, 1800) + closed_slots(queue, 1800, 2700) == [
        18,
        2034,
    ]
    staff("move 1 300114")
    assert [closed_slots(queue, 1008 * week, 1008 * week + 40) for week in range(4)] == [
        [],
        [],
        [2034],
        [3042],
    ]


@pytest.mark.case("R8.2", "R8.3", capability="domain")
def test_staff_win_and_give_back(bench):
    staff, queue = Staff(bench), Queue(bench)
    queue.book(wish("old", 2, (18, 22)), wish("young", 2, (18, 22)))
    staff("book cam 300107 1200 1230 ines")
    assert queue.shorts() == {"old": 1, "young": 2}
    queue.close("fan", 18, 19)
    queue.server.kill()
    staff("drop 1")
    queue.restart()
    assert queue.shorts() == {"young": 1}


@pytest.mark.case("R8.4", "R8.1", capability="leases")
def test_pencil_fades_unless_it_is_inked(bench):
    staff, queue = Staff(bench), Queue(bench)
    queue.book(wish("a", 3, (450, 453)))
    queue.go(0, 45)
    staff("pencil cam 300110 1200 1210 ines")
    staff("pencil cam 300110 1210 1220 omar")
    staff("ink 2")
    queue.go(288, -1)
    assert queue.shorts() == {"a": 2}
    queue.go(288)
    assert queue.shorts() == {"a": 1}


@pytest.mark.case("R8.5", "R8.1", capability="crash-safety")
def test_old_and_torn_records(bench):
    staff = Staff(bench)
    append(staff, "\nres 4 CAM 07.01.30 ines ;\nbook 5 cam 300107 1200 1300 1 omar\nbook 6 cam 3001\ndrop 4")
    append(staff, "\ndrop 77 ;\nres 7 cam 08.01.30 omar ;\ndrop 7 ;\n")
    assert closed_slots(Queue(bench), 0, 300) == list(range(54, 126))


@pytest.mark.case("R8.5", capability="domain")
def test_a_record_is_read_in_two_halves(bench):
    staff, queue = Staff(bench), Queue(bench)
    for part, closed in (("\nbook 1 cam 300107 1200 12", []), ("10 1 ines ", []), (";", [18])):
        append(staff, part)
        assert closed_slots(queue, 10, 30) == closed


@pytest.mark.case("R8.6", "R8.3", capability="domain")
def test_a_tidied_sheet_of_the_same_length_is_a_new_sheet(bench):
    staff, queue = Staff(bench), Queue(bench)
    staff("book cam 300107 1200 1210 ines")
    staff("book cam 300107 1300 1310 omar")
    assert closed_slots(queue, 10, 40) == [18, 24]
    for words in ("drop 1", "tidy", "book cam 300107 1400 1410 ines", "tidy"):
        staff(words)
    assert closed_slots(queue, 10, 40) == [24, 30]
    staff("drop 1")
    assert closed_slots(queue, 10, 40) == [30]


@pytest.mark.case("R8.7", "R8.3", capability="domain")
def test_a_sheet_appears_in_mid_season(bench):
    queue, camera = Queue(bench), Camera(bench)
    queue.book(wish("a", 3, (17, 20)))
    queue.tick(17)
    assert not (bench.data / "signup" / "sheet.txt").exists()
    Staff(bench)("book cam 300107 1200 1210 ines")
    queue.tick(18, 19)
    assert [slot for slot, _ in camera.taken] == [17, 19]


@pytest.mark.case("R8.8", "R8.10", "R3.9", capability="unreliable-peers")
def test_a_sheet_appears_before_a_lost_order_is_repeated(bench):
    queue, cam, spec = Queue(bench, "cam spec"), Camera(bench), Camera(bench, "spec")
    queue.book(wish("a", 1, (18, 19)), wish("b", 1, (18, 19), on="spec"))
    cam.link = spec.link = "late"
    queue.tick(18)
    staff, signed = Staff(bench), []
    staff("book cam 300107 1200 1210 ines")
    cam.link = spec.link = "fine"
    spec.on_order = lambda: signed.append(staff(f"who spec {at(18)}"))
    queue.tick(18)
    assert (cam.taken, staff(f"who cam {at(18)}")) == ([], "ines")
    assert (spec.taken, set(signed)) == ([(18, "b")], {"queue"})


@pytest.mark.case("R8.1", capability="domain")
def test_an_instrument_named_dome_meets_every_booking(bench):
    staff, queue = Staff(bench), Queue(bench, "cam Dome")
    staff("book spec 300107 1200 1210 ines")
    assert staff(f"who Dome {at(18)}") == "ines"
    assert (closed_slots(queue, 10, 30, on="Dome"), closed_slots(queue, 10, 30)) == ([18], [])


@pytest.mark.case("R8.8", "R8.9", capability="time")
@pytest.mark.parametrize("clock", ["+0545", "-1100"])
def test_the_queue_signs_first_and_for_its_slot_alone(bench, clock):
    staff, queue, camera = Staff(bench, clock), Queue(bench, "cam spec"), Camera(bench)
    Camera(bench, "spec")
    signed, slots = [], (17, 84, 89, 127, 155)
    camera.on_order = lambda: signed.append(staff(f"who cam {at(camera.slot)}"))
    queue.book(wish("a", 5, *((slot, slot + 1) for slot in slots)))
    for slot in slots:
        queue.tick(slot)
        assert [staff(f"who cam {at(slot, seconds)}") for seconds in (-1, 0, 599, 600)] == [
            "",
            "queue",
            "queue",
            "",
        ]
        assert staff(f"who spec {at(slot)}") == ""
    assert signed == ["queue"] * 5


@pytest.mark.case("R8.11", "R8.5", capability="crash-safety")
def test_the_queue_s_records_harm_nobody_else_s(bench):
    staff, queue, _ = Staff(bench), Queue(bench), Camera(bench)
    queue.book(wish("a", 3, (0, 9)))
    queue.tick(0)
    first = staff("book cam 300108 1200 1300 ines")
    append(staff, "\nbook 40 cam 300108 1400 1500 1 om")
    queue.tick(1)
    dropped = staff("book cam 300108 1600 1700 omar")
    staff(f"drop {dropped}")
    queue.tick(2)
    assert not staff.manages(f"drop {dropped}")
    assert [staff(f"who cam {at(slot)}") for slot in (0, 1, 2, 162, 174)] == ["queue"] * 3 + ["ines", ""]
    staff(f"drop {first}")
    assert [staff(f"who cam {at(slot)}") for slot in (2, 162)] == ["queue", ""]


@pytest.mark.case("R8.11", "R8.10", capability="unreliable-peers")
def test_staff_book_while_the_tick_waits_for_an_instrument(bench):
    staff, queue, camera = Staff(bench), Queue(bench), Camera(bench)
    queue.book(wish("a", 1, (18, 30)))
    queue.go(18)
    gate = camera.gate = Gate()
    tick = background(lambda: queue.aside("tick"))
    gate.wait()
    staff("book cam 300107 1205 1210 ines")
    gate.open()
    assert tick.result()["ok"] and camera.orders == []
    booked = []
    camera.on_order = lambda: booked.append(staff.manages("book cam 300108 1200 1300 ines"))
    queue.tick(19)
    assert booked and all(booked)


@pytest.mark.case("R8.12", "R8.10", capability="leases")
def test_a_tick_waits_for_the_pen(bench):
    staff, queue, camera = Staff(bench), Queue(bench), Camera(bench)
    queue.book(wish("a", 1, (18, 30)))
    queue.go(18)
    with (staff.folder / "sheet.lock").open("a") as pen:
        fcntl.flock(pen, fcntl.LOCK_EX)
        ticks = [background(lambda: queue.aside("tick")) for _ in range(2)]
        first = eventually(lambda: [tick for tick in ticks if tick.done], "one of two ticks to be refused")[0]
        assert first.result().get("refused") == "busy"
        for _ in range(20):
            assert queue.show("a", "open") == 0
        append(staff, "\nbook 1 cam 300107 1200 1210 1 ines ;")
    assert any(tick.result().get("ok") for tick in ticks)
    assert camera.orders == []


@pytest.mark.case("R8.10", capability="leases")
def test_staff_book_at_every_write_of_a_tick(bench):
    wire = bench.tripwire()
    staff, queue, camera = Staff(bench), Queue(bench, tripwire=wire), Camera(bench)
    queue.book(wish("a", 60, (18, 90)))
    for point in range(1, 60):
        slot = 17 + point
        queue.go(slot)
        gate = wire.hold_at(point)
        tick = background(lambda: queue.aside("tick"))
        eventually(lambda gate=gate, tick=tick: gate.reached or tick.done)
        start, end = (at(edge)[11:16].replace(":", "") for edge in (slot, slot + 1))
        booked = staff.manages(f"book cam 300107 {start} {end} ines")
        wire.disarm()
        gate.open()
        assert tick.result()["ok"]
        assert ((slot, "a") in camera.taken) != booked
        assert not booked or staff(f"who cam {at(slot)}") == "ines"
        if not wire.tripped:
            break


@pytest.mark.case("R8.9", "R8.10", "R3.9", "R3.10", capability="crash-safety")
def test_a_tick_is_killed_at_every_write_beside_the_sheet(bench):
    wire = bench.tripwire()
    staff, queue, camera = Staff(bench), Queue(bench, tripwire=wire), Camera(bench)
    queue.book(wish("a", 60, (18, 90)))
    for point in range(1, 60):
        slot = 17 + point
        wire.kill_at(point)
        try:
            queue.tick(slot)
        except OSError:
            wire.disarm()
            queue.restart()
        wire.disarm()
        queue.tick(slot)
        assert (camera.taken[-1], staff(f"who cam {at(slot)}")) == ((slot, "a"), "queue")
        assert queue.show("a", "good open") == (point - 1, 1)
        if not wire.tripped:
            break


@pytest.mark.case("R8.1", "R8.3", "R8.4", "R8.6", capability="domain")
def test_a_seeded_sheet_agrees_with_who(bench):
    dice, names = random.Random(8), ["cam", "CAM", "spec", "oldspec", "dome"]
    staff, queue = Staff(bench, "+0130"), Queue(bench, "cam spec")
    for step in range(60):
        night, reference = dice.choice([300110, 300111, 300104]), dice.randint(1, 9)
        start = dice.choice([1200, 1235, 1930, 2355, 2510, 130])
        times = f"{start:04} {start + dice.choice([3, 100, 200]):04}"
        signing = f"{dice.choice(names)} {night} {times} ines {dice.randint(1, 2)}"
        changes = [
            f"drop {reference}",
            f"ink {reference}",
            f"move {reference} {night}",
            f"skip {reference} {night}",
        ]
        staff.manages(
            "same oldspec spec"
            if step == 30
            else dice.choice([f"book {signing}", f"pencil {signing}"] * 3 + [*changes, "tidy"])
        )
        queue.go(step * 7)
        sheet = staff.program["Sheet"](staff.sheet, (zero := 31_566_780) + step * 70)
        for on in queue.instruments:
            rows = [sheet.rows[row] for row in sheet.during(on, zero + 4300, zero + 7300)]
            taken = {
                s
                for row in rows
                for a, b in sheet.times(row)
                for s in range((a - zero) // 10, -((zero - b) // 10))
            }
            assert queue.probe(wish(None, 300, (430, 730), on=on))[0] == len(set(range(430, 730)) - taken), (
                step
            )
