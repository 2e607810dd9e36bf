# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
import itertools
import random

import pytest
from airline import Airline, busy_week
from nightshift import short_trips
from outage import Site
from support import H, accepted, at, breach, declined, off, on, on_leg, stamp

from testkit import background, eventually


def site_with(bench, *moves):
    """Six trips of three legs, all still to come, and a copy that holds the moves."""
    air = Airline()
    for number, (hour, part) in itertools.product(range(6), ((8, "a"), (10, "b"), (12, "c"))):
        air.add(f"t{number}{part}", at(3 * number + 3, hour), trip=f"t{number}")
    site = Site(bench, air)
    if moves:
        air.change(*moves)
    return site, air, site.copy()


@pytest.mark.case("R10.2", "R10.3", "R10.8", capability="migration")
def test_a_whole_airline_comes_back_into_an_empty_folder(bench):
    air, _ = busy_week(4, legs_each=6)
    site, first_filed = Site(bench, air), [*map(air.filing, air.trips)]
    air.disrupt({"leg": "x1", "delay": 5 * H}, {"leg": "y2", "aircraft": "z"})
    air.change(on_leg("joao", "z3"))
    control = site.lose(None)
    declined(control.ask("/legs/x1"), "missing")
    site.run()
    accepted(control.send("/timetable", trips=first_filed))
    declined(control.send("/timetable", airports=[{"id": "lis", "zone": "Europe/Lisbon"}]), "differs")
    assert control.read("/legs/y2")["aircraft"] == "z"
    air.delay("x1", H)
    air.late()


@pytest.mark.case("R10.1", "R10.2", "R10.9", capability="migration")
def test_a_board_that_is_ahead_of_us_holds_no_edits(bench):
    site, air, copy = site_with(bench, on("ines", "t0"), on("rui", "t1"))
    site.desk.sync()
    away = site.desk.folder.rename(bench.data.parent / "away")
    air.change(off("ines", "t0"), on_leg("rui", "t1b", False), on_leg("marta", "t2c"))
    away.rename(site.desk.folder)
    control = site.lose(copy)
    assert control.crew("t0") == ["ines"] and control.crew("t2") == []
    assert site.run()["changed"] == 3


@pytest.mark.case("R10.3", "R1.20", "F3", capability="idempotency")
def test_tickets_come_back_with_their_answers(bench):
    site, air, copy = site_with(bench)
    control = site.control
    first = accepted(control.delay("t0a", H, ticket="moved"))
    accepted(control.delay("t0a", 0))
    accepted(control.change(off("ines", "t1"), ticket="idle"))
    declined(control.put("t1", [], was=["ines"], ticket="refused"), "stale")
    air.change(on("ines", "t1"))
    control = site.lose(copy)
    site.run()
    assert accepted(control.delay("t0a", H, ticket="moved")) == first
    accepted(control.change(off("ines", "t1"), ticket="idle"))
    declined(control.put("t1", [], was=["ines"], ticket="refused"), "stale")
    declined(control.delay("t0a", 1, ticket="moved"), "ticket_reused")
    site.check()


@pytest.mark.case("R10.3", "R10.5", "R8.8", "R8.9", capability="migration")
def test_putting_somebody_back_goes_by_the_leaving_in_its_new_place(bench):
    site, air, _ = site_with(bench, on_leg("ines", "t0a"), on("rui", "t1"), on_leg("marta", "t2b"))
    air.change(on("joao", "t3"), off("marta", "t2"))
    copy = site.copy()
    air.change(on_leg("ines", "t0c"), on_leg("rui", "t1a", False), on_leg("marta", "t2a"))
    air.change(off("ines", "t0"), on_leg("marta", "t2a", False), on_leg("joao", "t3c", False))
    air.change(off("joao", "t3"))
    site.lose(copy)
    site.force(off("rui", "t1"), *(on_leg("joao", f"t3{part}", False) for part in "abc"))
    site.expect("t1")
    site.run()
    site.force(on("ines", "t0"), on("rui", "t1"), on("marta", "t2"), on("joao", "t3"))
    assert [site.control.shares(f"t{number}") for number in range(4)] == [
        {"ines": ["t0a", "t0c"]},
        {"rui": ["t1b", "t1c"]},
        {"marta": ["t2a", "t2b", "t2c"]},
        {"joao": ["t3a", "t3b"]},
    ]


@pytest.mark.case("R10.3", "R6.4", "R6.12", capability="migration")
def test_offers_come_back_and_the_run_itself_lapses_none(bench):
    site, air, _ = site_with(bench, on("ines", "t0"), on("rui", "t1"), on("joao", "t3"))
    air.offer("a", "ines", "t0", "t1")
    air.offer("gone", "joao", "t3", "t0")
    copy = site.copy()
    air.offer("b", "rui", "t1", "t0")
    air.match("a")
    air.change(off("joao", "t3"))
    air.change(on("joao", "t3"), on_leg("marta", "t2b"))
    air.offer("c", "marta", "t2", "t3")
    air.offer("d", "joao", "t3", "t2")
    site.desk.sync()
    bench.clock.set(stamp(at(3)))
    control = site.put_back(copy)
    assert site.statuses("a", "gone") == ["expired", "open"]
    site.run()
    assert site.statuses("a", "b", "gone", "c", "d") == ["done", "done", "lapsed", "open", "open"]
    declined(control.offer("b", "ines", "t1", "t2"), "taken")
    assert air.match("c") == ["c", "d"]


@pytest.mark.case("R10.4", "R10.5", capability="migration")
def test_later_writes_count_for_the_legs_that_they_altered(bench):
    site, air, copy = site_with(bench, on_leg("rui", "t1a"), on_leg("marta", "t2a"))
    air.change(on_leg("ines", "t0a"), on_leg("rui", "t1c"), on_leg("marta", "t2b"))
    control = site.lose(copy)
    site.force(on_leg("ines", "t0b"), off("rui", "t1"))
    accepted(control.put("t2", ["joao"], was=["marta"]))
    site.expect("t0", ines="ab")
    site.expect("t1", rui="c")
    site.expect("t2", marta="b", joao="a")
    site.run()


@pytest.mark.case("R10.5", capability="idempotency")
def test_there_and_back_counts_and_asking_for_what_is_so_does_not(bench):
    site, air, copy = site_with(bench)
    air.change(on("ines", "t0"), on("ines", "t1"), on("ines", "t2"))
    air.disrupt({"leg": "t3a", "delay": H}, {"leg": "t4a", "delay": H})
    control = site.lose(copy)
    site.force(on("ines", "t0"), off("ines", "t1"))
    site.force(off("ines", "t0"))
    site.force(on("rui", "t2"), dry_run=True)
    declined(control.put("t2", ["rui"], was=["ines"], ticket="refused"), "stale")
    for leg, delay in (("t3a", 60), ("t3a", 0), ("t4a", 0)):
        accepted(control.delay(leg, delay))
    site.expect("t0")
    air.delays["t3a"] = 0
    site.run()
    declined(control.put("t2", ["rui"], was=["ines"], ticket="refused"), "stale")


@pytest.mark.case("R10.5", "R10.6", "R10.8", "R3.14", capability="graphs")
def test_halves_that_were_harmless_apart_move_legs_and_break_rules_together(bench):
    site, air, copy = site_with(bench)
    air.add("extra", at(3, 20), 3 * H, aircraft="own")
    filing = air.filing("extra")
    accepted(site.control.send("/timetable", trips=[filing]))
    air.disrupt({"leg": "extra", "aircraft": "shared"}, {"leg": "t1a", "delay": 600})
    air.change(on("ines", "t0"))
    control = site.lose(copy)
    air.add("other", at(3, 23, 30), aircraft="shared")
    accepted(control.send("/timetable", trips=[filing, air.filing("other")]))
    accepted(control.change(on("ines", "extra")))
    items = [{"leg": "extra", "delay": 60, "aircraft": "own"}, {"leg": "t1a", "delay": 0, "aircraft": "t1b"}]
    accepted(control.send("/disruptions", legs=items))
    air.seats.add(("ines", "extra"))
    air.delays["extra"], air.legs["t1a"] = 60, air.legs["t1a"]._replace(aircraft="t1b")
    assert site.run()["breaches"] == [breach("ines", "extra", "rest")]
    assert set(air.late()) == {"extra", "other", "t1a"} and control.read("/legs/t1a")["aircraft"] == "t1b"


@pytest.mark.case("R10.6", "R6.14", capability="idempotency")
def test_a_match_repeated_on_the_copy_has_found_no_second_ring(bench):
    site, air, _ = site_with(bench, on("ines", "t0"), on("rui", "t1"), on("marta", "t2"))
    air.offer("a", "ines", "t0", "t1", "t2")
    air.offer("c", "marta", "t2", "t0")
    copy = site.copy()
    air.offer("b", "rui", "t1", "t0")
    first = accepted(site.control.match("a", ticket="once"))
    control = site.lose(copy)
    assert accepted(control.match("a", ticket="once"))["ring"] == ["a", "c"]
    site.expect("t0", rui="abc")
    site.expect("t1", ines="abc")
    site.run()
    assert site.statuses("a", "b", "c") == ["done", "done", "open"]
    assert accepted(control.match("a", ticket="once")) == first and first["ring"] == ["a", "b"]


@pytest.mark.case("R10.6", "R10.4", "F3", capability="idempotency")
def test_a_repeat_of_a_refused_or_reversed_write_leaves_no_trace(bench):
    site, air, _ = site_with(bench, on("rui", "t1"))
    air.offer("o", "rui", "t1", "t2")
    copy = site.copy()
    air.change(on("marta", "t1"))
    declined(site.control.put("t1", [], was=["rui"], ticket="clear"), "stale")
    accepted(site.control.delay("t0a", H, ticket="late"))
    accepted(site.control.delay("t0a", 0))
    control = site.lose(copy)
    accepted(control.put("t1", [], was=["rui"], ticket="clear"))
    accepted(control.delay("t0a", H, ticket="late"))
    assert control.status("o") == "lapsed"
    site.run()
    assert control.status("o") == "open"
    declined(control.put("t1", [], was=["rui"], ticket="clear"), "stale")


@pytest.mark.case("R10.5", "R8.11", capability="migration")
def test_a_safe_offer_lapses_only_if_a_later_write_changes_its_share_there(bench):
    site, air, copy = site_with(bench, on("ines", "t0"), on("marta", "t2"))
    air.change(on("rui", "t1"))
    for crew, trip in (("ines", "t0"), ("rui", "t1"), ("marta", "t2")):
        air.offer(crew, crew, trip, "t5")
    site.lose(copy)
    site.force(on_leg("ines", "t0b", False), on("rui", "t1"), off("marta", "t2"))
    site.force(on("marta", "t2"))
    site.expect("t0", ines="ac")
    site.run()
    assert site.statuses("ines", "rui", "marta") == ["lapsed", "open", "lapsed"]


@pytest.mark.case("R10.7", "R10.6", capability="migration")
def test_offers_made_on_the_copy_are_set_in_their_new_place(bench):
    opening = on("ines", "t0"), on("rui", "t1"), on("marta", "t2"), on("joao", "t3")
    site, air, copy = site_with(bench, *opening)
    air.offer("first", "ines", "t0", "t5")
    air.offer("again", "joao", "t3", "t5")
    air.change(on_leg("rui", "t1b", False), off("marta", "t2"))
    site.lose(copy)
    site.force(on("marta", "t4"))
    for name, crew, trip in (("busy", "ines", "t0"), ("cut", "rui", "t1"), ("off", "marta", "t2")):
        air.offer(name, crew, trip, "t5")
    air.offer("again", "joao", "t3", "t5")
    site.force(off("marta", "t2"))
    air.offer("fresh", "marta", "t4", "t5")
    site.expect("t4", marta="abc")
    site.run()
    assert site.statuses("first", "again", "fresh") == ["open"] * 3
    assert site.statuses("busy", "cut", "off") == ["lapsed"] * 3


@pytest.mark.case("R10.5", "R10.6", "R6.5", capability="migration")
def test_a_ring_on_the_copy_keeps_its_moves_and_reopens_nothing(bench):
    site, air, _ = site_with(bench, on("ines", "t0"), on("rui", "t1"), on("marta", "t2"))
    air.offer("a", "ines", "t0", "t1")
    air.offer("b", "rui", "t1", "t0")
    copy = site.copy()
    air.offer("c", "marta", "t2", "t0")
    for offer in "bc":
        accepted(site.control.send(f"/offers/{offer}/withdraw"))
    control = site.lose(copy)
    assert air.match("a") == ["a", "b"]
    accepted(control.offer("c", "marta", "t2", "t0"))
    site.run()
    assert site.statuses("a", "b", "c") == ["done", "withdrawn", "withdrawn"]


@pytest.mark.case("R10.4", "R10.7", "F7", capability="time")
def test_each_write_keeps_its_own_time_though_the_run_is_days_later(bench):
    opening = on("ines", "t1"), on("rui", "t1"), on("marta", "t0"), on("marta", "t5"), on("joao", "t1")
    site, air, _ = site_with(bench, *opening, on("joao", "t5"))
    air.offer("pulled", "ines", "t1", "t4")
    copy = site.copy()
    for crew, trip in (("rui", "t1"), ("marta", "t0"), ("joao", "t1")):
        air.offer(crew, crew, trip, "t4")
    control = site.lose(copy)
    bench.clock.set(stamp(at(2, 20)))
    accepted(control.send("/offers/pulled/withdraw"))
    site.force(off("rui", "t1"), off("marta", "t0"))
    air.offer("free", "marta", "t5", "t4")
    air.offer("busy", "joao", "t5", "t4")
    bench.clock.set(stamp(at(8)))
    site.expect("t0")
    site.expect("t1", ines="abc", joao="abc")
    site.run()
    assert site.statuses("pulled", "rui", "marta", "joao") == ["withdrawn", "lapsed", "expired", "expired"]
    assert site.statuses("free", "busy") == ["open", "lapsed"]


@pytest.mark.case("R10.2", "R10.4", capability="idempotency")
def test_a_newer_copy_after_an_older_one_counts_once_and_last(bench):
    site, air, older = site_with(bench)
    air.change(on("ines", "t0"))
    site.desk.sync()
    site.force(on("rui", "t1"))
    accepted(site.control.delay("t3a", 600))
    newer = site.copy()
    site.put_back(older)
    accepted(site.control.delay("t3a", 60))
    site.force(on("marta", "t2"))
    site.lose(newer)
    site.expect("t1", rui="abc")
    site.expect("t2", marta="abc")
    air.delays["t3a"] = 600
    site.run()
    air.change(off("rui", "t1"))
    air.delay("t3a", 0)
    site.lose(newer)
    site.run()


@pytest.mark.case("R10.8", "R10.9", "R8.7", "R8.12", capability="migration")
def test_the_desk_edits_names_that_the_copy_never_had(bench):
    site, air, copy = site_with(bench, on("joao", "t3"))
    accepted(site.control.send("/timetable", crew=[{"id": "ana", "base": "lis"}]))
    air.bases["ana"] = "lis"
    air.change(on_leg("ines", "t0b"), on_leg("rui", "t1a"), on_leg("marta", "t2c"))
    air.change(off("marta", "t2"), off("joao", "t3"))
    site.lose(copy)
    site.force(on_leg("rui", "t1c"))
    for words in ("take t0 ines", "put t0 ana", "take t1 rui", "put t2 marta", "put t3 joao"):
        site.desk.do(*words.split())
    site.expect("t0", ana="b")
    site.expect("t1", rui="c")
    site.expect("t2", marta="c")
    site.expect("t3", joao="abc")
    assert site.run()["changed"] == 2


@pytest.mark.case("R10.11", "R10.9", capability="migration")
def test_a_putting_back_after_a_run_killed_at_each_write(bench):
    site = Site(bench, short_trips(1, legs=2))
    air, desk, wire, copy = site.air, site.desk, bench.tripwire(), site.copy()
    air.change(on_leg("rui", "t0b"))
    desk.sync()
    site.put_back(copy, start=False)
    for point in itertools.count(1):
        desk.do("put" if point % 2 else "take", "t0", "ines")
        wire.kill_at(point, "after")
        bench.run("sync", tripwire=wire)
        site.put_back(copy, start=False)
        desk.sync()
        site.expect("t0", rui="b", ines="ab" * (point % 2))
        assert desk.names() == air.assignments(), f"after a kill at {point}"
        if not wire.tripped:
            break
    site.start()
    site.check()


@pytest.mark.case("R10.11", "R10.9", "R7.14", capability="idempotency")
def test_the_copy_of_a_killed_run_does_not_bring_its_edit_a_second_time(bench):
    site = Site(bench, short_trips(1))
    desk, wire = site.desk, bench.tripwire()
    desk.sync()
    site.stop()
    for point in itertools.count(1):
        before = site.copy()
        desk.do("put", "t0", "ines")
        wire.kill_at(point, "after commit")
        bench.run("sync", tripwire=wire)
        if not wire.tripped:
            break
        killed = site.copy()
        site.put_back(before, start=False)
        desk.sync()
        assert desk.names() == {("ines", "t0")}
        desk.do("take", "t0", "ines")
        desk.sync()
        site.put_back(killed, start=False)
        desk.sync()
        assert desk.names() == set(), f"after a kill at {point}"


@pytest.mark.case("R10.10", "R10.11", "R10.4", capability="contention")
def test_the_service_works_on_while_the_run_is_killed_and_then_held(bench):
    site, air, copy = site_with(bench)
    air.change(on("ines", "t0"))
    air.delay("t1a", H)
    control, wire = site.lose(copy), bench.tripwire()
    for point in itertools.count(1):
        accepted(control.delay("t2a", point))
        wire.kill_at(point, "after commit")
        bench.run("sync", tripwire=wire)
        assert control.read("/legs/t2a")["delay"] == point
        assert control.crew("t0") == ["ines"] * (control.read("/legs/t1a")["delay"] == H)
        if not wire.tripped:
            break
    air.delays["t2a"] = point
    site.put_back(copy)
    gate = wire.hold_at(1, "before commit")
    run = bench.start("sync", tripwire=wire)
    eventually(lambda: wire.tripped or not run.running)
    change = background(lambda: site.force(on("rui", "t3")))
    gate.open()
    assert run.wait().code == 0
    change.result()
    site.expect("t3", rui="abc")
    site.run()


@pytest.mark.case("R10.2", "R10.3", "R10.4", "R10.5", capability="migration")
def test_a_seeded_month_of_copies_put_back_in_any_order(bench):
    air, dice = short_trips(2, legs=2), random.Random(11)
    site, serials = Site(bench, air), itertools.count()
    safe, ours, copies = [], [], []

    def facts(writes):
        return {key: value for _, key, value in writes}

    def write():
        crew, leg = dice.choice(["ines", "rui", None]), dice.choice(sorted(air.legs))
        present = facts(ours).get((crew, leg), 0)
        value = not present if crew else dice.choice([0, H, 2 * H])
        accepted(
            site.control.change(on_leg(crew, leg, value), force=True)
            if crew
            else site.control.delay(leg, value)
        )
        if value != present:
            ours.append((next(serials), (crew, leg), value))

    for step in "crcrcbrcbcrbr":
        for _ in range(4):
            write()
        if step == "c":
            copies.append((site.copy(), list(ours)))
        elif step == "b":
            copy, held = copies.pop(dice.randrange(len(copies)))
            site.put_back(copy)
            ours[:] = held
        else:
            safe += [item for item in ours if item not in safe]
            ours[:] = safe
            air.seats = {key for key, value in facts(safe).items() if key[0] and value}
            air.delays = {leg: value for (crew, leg), value in facts(safe).items() if not crew}
            site.run()
