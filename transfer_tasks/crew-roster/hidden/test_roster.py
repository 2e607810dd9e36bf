# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
import contextlib
import itertools
from functools import partial

import pytest
from airline import Airline
from support import Control, H, M, accepted, at, breach, declined, filed_leg, off, on, stamp

from testkit import race


def two_close_trips(bench):
    air = Airline()
    air.add("a", at(0, 8))
    air.add("b", at(0, 17))
    air.add("far", at(3, 8))
    return air.open(bench)


@pytest.mark.case("R1.1", "R1.2", "R1.3", "R1.4", capability="domain")
def test_a_timetable_with_one_fault_files_nothing(bench):
    control = two_close_trips(bench)
    good, leg = {"id": "new", "legs": [filed_leg("new", at(5), H)]}, filed_leg("bad", at(6), H)
    for fault, word in (
        ({"to": "zzz"}, "missing"),
        ({"id": "Bad"}, "malformed"),
        ({"arrives": leg["departs"]}, "malformed"),
        ({"arrives": stamp(at(6, 20, 0, 1))}, "malformed"),
        ({"departs": "2030-02-07T00:00Z"}, "malformed"),
    ):
        declined(control.send("/timetable", trips=[good, {"id": "bad", "legs": [{**leg, **fault}]}]), word)
    declined(control.send("/timetable", airports=[{"id": "moon", "zone": "Moon/Base"}]), "malformed")
    declined(control.server.request("POST", "/timetable", "[]"), "malformed")
    declined(control.ask("/trips/new/crew"), "missing")
    accepted(control.send("/timetable", trips=[good], crew=None, colour="blue"))
    declined(control.change(on("ines", "new"), on("nobody", "new")), "missing")
    assert control.crew("new") == []


@pytest.mark.case("R1.5", capability="idempotency")
def test_filing_again_is_harmless_and_filing_otherwise_is_not(bench):
    control = two_close_trips(bench)
    legs = [filed_leg("n1", at(5), H), filed_leg("n2", at(6), H)]
    for order in (legs, legs[::-1]):
        accepted(control.send("/timetable", trips=[{"id": "n", "legs": order}]))
    declined(control.send("/timetable", trips=[{"id": "n", "legs": legs[:1]}]), "differs")
    declined(control.send("/timetable", trips=[{"id": "other", "legs": legs[:1]}]), "differs")
    declined(control.send("/timetable", crew=[{"id": "ines", "base": "mad"}]), "differs")


@pytest.mark.case("R1.6", "R1.7", "R1.8", "R1.12", "F1", capability="time")
def test_duties_cut_across_trips_and_part_at_six_hours(bench):
    air = Airline()
    air.add("c", at(0, 20, 59, 59), crew="ines", trip="one")
    air.add("a", at(0, 6), trip="one")
    air.add("b", at(0, 12, 59, 59), 2 * H, crew="ines")
    control = air.open(bench)
    assert control.duties("ines", "legs") == [["a", "b"], ["c"]]
    assert control.duties("ines", "report")[0] == stamp(at(0, 5))
    assert control.duties("ines", "release")[0] == stamp(at(0, 15, 29, 59))
    assert control.duties("ines", "id", **{"from": stamp(at(0, 6, 0, 1))}) == ["c"]
    assert control.duties("ines", "id", **{"from": stamp(at(0, 6)), "to": stamp(at(0, 20, 59, 59))}) == ["a"]


@pytest.mark.case("R1.9", "R1.10", "R1.13", "R1.6", capability="domain")
def test_places_and_connections(bench):
    air = Airline()
    air.add("out", at(0, 8), route="mad-opo", crew="ines rui")
    air.add("just", at(0, 9, 20), route="opo-lis", crew="ines")
    air.add("tight", at(0, 9, 19, 59), route="lis-lis", crew="rui")
    air.add("next", at(1, 9), route="mad-lis", crew="ines")
    air.add("q9", at(0, 8), crew="joao")
    air.add("q10", at(0, 8), crew="joao")
    assert air.open(bench).breaches() == [
        breach("ines", "next", "place"),
        breach("joao", "q10", "connection"),
        breach("rui", "out", "connection"),
        breach("rui", "out", "place"),
    ]


@pytest.mark.case("R1.11", "F2", capability="time")
def test_the_rest_that_is_owed_to_the_second(bench):
    air = Airline()
    for name, length, rest in (("s", 3, 10), ("m", 12, 12), ("l", 19, 16)):
        air.add(name, at(0, 8), length * H - 90 * M, crew=f"{name}-just {name}-short")
        air.add(f"{name}1", at(0, 8 + length + rest), crew=f"{name}-just")
        air.add(f"{name}2", at(0, 8 + length + rest) - 1, crew=f"{name}-short")
    short = [item["crew"] for item in air.open(bench).breaches() if item["rule"] == "rest"]
    assert short == ["l-short", "m-short", "s-short"]


@pytest.mark.case("R1.14", "R1.15", capability="domain")
def test_moves_are_judged_together(bench):
    control = two_close_trips(bench)
    accepted(control.change(on("ines", "a"), off("rui", "a")))
    refusal = declined(control.change(on("rui", "far"), on("ines", "b")), "illegal")
    assert refusal["breaches"] == [breach("ines", "b", "rest")] and control.crew("far") == []
    declined(control.change(on("ines", "b"), off("ines", "b")), "malformed")
    accepted(control.change(on("ines", "b"), off("ines", "a")))
    assert control.duties("ines", "id") == ["b"]


@pytest.mark.case("R1.15", "R1.16", "R1.7", capability="domain")
def test_old_breaches_block_nothing_but_a_renamed_duty_is_new(bench):
    air = Airline()
    air.add("a", at(0, 8), route="lis-mad", crew="ines")
    air.add("b", at(2, 8))
    air.add("c", at(2, 10))
    control = air.open(bench)
    assert accepted(control.change(on("ines", "b"), force=True))["breaches"] == [breach("ines", "b", "place")]
    assert accepted(control.change(on("ines", "c")))["breaches"] == []
    assert declined(control.change(off("ines", "b")), "illegal")["breaches"] == [breach("ines", "c", "place")]
    accepted(control.change(off("ines", "a")))
    assert control.breaches() == []


@pytest.mark.case("R1.17", "R1.18", "R1.19", capability="domain")
def test_replacing_a_crew_and_trying_it_first(bench):
    control = two_close_trips(bench)
    accepted(control.put("a", ["rui", "ines"]))
    declined(control.put("b", ["ines"], dry_run=True), "illegal")
    tried = accepted(control.put("b", ["ines"], dry_run=True, force=True))
    assert (
        tried["breaches"] == [breach("ines", "b", "rest")] and control.crew("b") == control.breaches() == []
    )
    declined(control.put("a", [], was=["ines"]), "stale")
    accepted(control.put("a", ["rui", "joao"], was=["rui", "ines"]))
    assert control.crew("a") == ["joao", "rui"]


@pytest.mark.case("R1.20", "R1.21", capability="idempotency")
def test_a_ticket_gives_its_first_answer_whatever_happened_since(bench):
    control = two_close_trips(bench)
    moves = on("ines", "a"), on("ines", "b")
    accepted(control.change(on("rui", "far"), ticket="k", dry_run=True))
    first = accepted(control.change(*moves, force=True, ticket="k"))
    accepted(control.change(off("ines", "b")))
    assert accepted(Control(bench).send("/changes", "k", force=True, moves=moves)) == first
    assert control.crew("b") == []
    declined(control.change(*moves, ticket="k"), "ticket_reused")
    accepted(control.change(on("rui", "far"), ticket="k", dry_run=True))
    accepted(control.put("far", ["rui"], ticket="p"))
    declined(control.put("b", ["rui"], ticket="p"), "ticket_reused")


@pytest.mark.case("R1.20", "F3", capability="idempotency")
def test_a_conflict_uses_up_its_ticket_and_a_slip_does_not(bench):
    control = two_close_trips(bench)
    accepted(control.change(on("ines", "a")))
    first = declined(control.change(on("ines", "b"), ticket="k"), "illegal")
    accepted(control.change(off("ines", "a")))
    assert declined(control.change(on("ines", "b"), ticket="k"), "illegal") == first
    declined(control.change(on("ana", "b"), ticket="m"), "missing")
    accepted(control.send("/timetable", crew=[{"id": "ana", "base": "lis"}]))
    accepted(control.change(on("ana", "b"), ticket="m"))
    assert control.crew("b") == ["ana"]


@pytest.mark.case("R1.22", "R1.18", "R1.15", capability="contention")
def test_two_copies_never_both_win(bench):
    one, other = two_close_trips(bench), Control(bench)
    for crew in ("ines", "rui", "marta", "joao"):
        replies = race(partial(one.change, on(crew, "a")), partial(other.change, on(crew, "b")))
        assert sorted(reply.status for reply in replies) == [200, 409]
    replies = race(*(partial(c.put, "far", [n], was=[]) for c, n in ((one, "ines"), (other, "rui"))))
    assert sorted(reply.status for reply in replies) == [200, 409]
    assert one.breaches() == other.breaches() == []


@pytest.mark.case("R1.23", "R1.20", capability="idempotency")
def test_a_change_and_its_ticket_die_together(bench):
    control, was = two_close_trips(bench), []
    for point in itertools.count(1):
        crew, wire = ["ines", "rui"] if point % 2 else ["joao", "marta"], bench.tripwire()
        doomed = Control(bench, tripwire=wire)
        doomed.breaches()
        wire.kill_at(point)
        with contextlib.suppress(OSError):
            doomed.put("a", crew, was=was, ticket=f"k{point}")
        assert control.crew("a") in (was, crew)
        accepted(control.put("a", crew, was=was, ticket=f"k{point}"))
        assert control.crew("a") == crew
        was = crew
        if not wire.tripped:
            break
