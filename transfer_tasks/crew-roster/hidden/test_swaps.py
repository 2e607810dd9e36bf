# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
import contextlib
import itertools
import random
from functools import partial

import pytest
from airline import LONG, Airline
from support import Control, H, accepted, at, declined, off, on, stamp

from testkit import race


def market(size):
    """Member mN is on trip tN, and any of them could fly any other's."""
    air = Airline()
    for number in range(size):
        air.add(f"t{number}", at(2 * number, 9), crew=f"m{number}")
    return air


def wish(air, wishes):
    for number, wanted in wishes.items():
        air.offer(f"o{number}", f"m{number}", f"t{number}", *(f"t{other}" for other in wanted))


@pytest.mark.case("R6.1", "R6.2", "R6.3", capability="domain")
def test_making_and_withdrawing_offers(bench):
    air = market(3)
    control = air.open(bench)
    wish(air, {0: [1]})
    declined(control.offer("o0", "m1", "t1", "t0"), "taken")
    declined(control.offer("x", "m1", "t2", "t0"), "not_assigned")
    declined(control.offer("x", "m0", "t0", "t2"), "busy")
    declined(control.offer("x", "m1", "t1"), "malformed")
    declined(control.offer("x", "m1", "t1", "t9"), "missing")
    assert accepted(control.send("/offers/o0/withdraw"))["status"] == control.status("o0") == "withdrawn"
    declined(control.send("/offers/o0/withdraw"), "closed")
    declined(control.match("o0"), "closed")
    accepted(control.offer("x", "m0", "t0", "t2"))


@pytest.mark.case("R6.4", "R6.11", capability="domain")
def test_an_offer_lapses_for_good(bench):
    air = market(3)
    control = air.open(bench)
    wish(air, {0: [1], 1: [0]})
    accepted(control.change(off("m1", "t1"), dry_run=True))
    air.change(on("m1", "t2"), on("m2", "t1"))
    assert control.status("o1") == "open"
    air.change(off("m1", "t1"))
    air.change(on("m1", "t1"))
    assert air.match("o0") is None
    assert (control.status("o0"), control.status("o1")) == ("open", "lapsed")


@pytest.mark.case("R6.5", "F7", capability="time")
def test_an_offer_expires_twelve_hours_before_the_filed_time(bench):
    air = market(2)
    air.delays = {"t0": 5 * H}
    control = air.open(bench)
    wish(air, {0: [1], 1: [0]})
    bench.clock.set(stamp(at(0, -3) - 1))
    assert accepted(control.match("o1", dry_run=True))["ring"] == ["o1", "o0"]
    bench.clock.advance(seconds=1)
    declined(control.match("o1"), "no_ring")
    assert accepted(control.offer("again", "m0", "t0", "t1"))["status"] == "expired"
    air.change(off("m0", "t0"))
    assert control.status("o0") == "expired"


@pytest.mark.case("R6.6", "R6.9", "R6.12", capability="graphs")
def test_a_ring_has_eight_offers_at_most(bench):
    air = market(10)
    control = air.open(bench)
    wish(air, {**{number: [(number + 1) % 9] for number in range(9)}, 6: [7, 9]})
    assert air.match("o0") is None
    wish(air, {9: [0]})
    assert air.match("o0") == [f"o{number}" for number in (0, 1, 2, 3, 4, 5, 6, 9)]
    assert [control.status(name) for name in ("o0", "o9", "o7")] == ["done", "done", "open"]


@pytest.mark.case("R6.9", "R6.10", "F8", capability="graphs")
def test_the_shortest_legal_ring_and_then_the_first_by_ids(bench):
    air = market(12)
    air.add("clash", at(0, 9), crew="m1")
    air.open(bench)
    wish(air, {0: [1, 2, 10], 1: [0, 3], 3: [4], 4: [0], 2: [5], 5: [0], 10: [7, 6], 6: [0], 7: [0]})
    assert air.match("o0") == ["o0", "o10", "o6"]


@pytest.mark.case("R6.6", "R6.7", capability="graphs")
def test_trips_that_clash_can_be_traded_but_not_held_twice(bench):
    air = Airline()
    air.add("a", at(0, 9), crew="ines rui")
    air.add("b", at(0, 9), crew="marta")
    air.add("c", at(4, 9), crew="joao rui")
    air.open(bench)
    air.offer("o1", "ines", "a", "b", "c")
    air.offer("o2", "rui", "c", "a")
    air.offer("o3", "marta", "b", "a")
    assert air.match("o1") == ["o1", "o3"]


def late_marta(**bases):
    """Marta lands so late that a noon trip leaves at 17:00 with her."""
    air = Airline(**bases)
    air.add("late", at(0, 20), crew="marta")
    air.delays = {"late": 8 * H + 1800}
    return air


@pytest.mark.case("R6.7", "R6.8", capability="graphs")
def test_a_step_is_legal_only_because_a_third_member_leaves_another_trip(bench):
    air = late_marta()
    air.add("noon", at(1, 12), 2 * H, crew="marta", aircraft="x")
    air.add("long", at(1, 15), LONG, crew="rui", aircraft="x")
    air.add("quiet", at(5, 9), crew="ines")
    air.open(bench)
    air.offer("o1", "ines", "quiet", "long")
    air.offer("o2", "rui", "long", "noon")
    air.offer("o3", "marta", "noon", "quiet")
    assert air.match("o1") == ["o1", "o2", "o3"]
    assert list(air.late()) == ["late"]


@pytest.mark.case("R6.7", "R6.8", "R6.9", capability="graphs")
def test_steps_that_are_legal_alone_spoil_each_other(bench):
    air = late_marta(rui="jfk")
    air.add("noon", at(1, 12), 2 * H, "lis-jfk", crew="ines", aircraft="x")
    air.add("long", at(1, 15), LONG, "jfk-jfk", crew="rui", aircraft="x")
    air.add("quiet", at(5, 9), crew="marta")
    air.add("spare", at(7, 9), crew="joao")
    air.open(bench)
    air.offer("o1", "ines", "noon", "long")
    air.offer("o2", "rui", "long", "quiet")
    air.offer("o3", "marta", "quiet", "noon", "spare")
    assert air.match("o1") is None
    air.offer("o4", "joao", "spare", "noon")
    assert air.match("o1") == ["o1", "o2", "o3", "o4"]


@pytest.mark.case("R6.8", "R6.11", capability="graphs")
def test_an_outsider_spoils_a_ring_until_the_delay_is_withdrawn(bench):
    air = late_marta()
    air.add("noon", at(1, 12), 2 * H, crew="ines", aircraft="x")
    air.add("long", at(1, 15), LONG, crew="rui", aircraft="x")
    air.add("quiet", at(5, 9), crew="marta")
    air.open(bench)
    air.offer("o1", "ines", "noon", "quiet")
    air.offer("o2", "marta", "quiet", "noon")
    assert air.match("o1") is None
    air.delay("late", 5 * H)
    assert air.match("o1") == ["o1", "o2"]
    assert set(air.late()) == {"late", "noon", "long"}


@pytest.mark.case("R6.8", "R6.7", capability="graphs")
def test_a_step_is_legal_only_because_a_late_member_takes_another_trip(bench):
    air = late_marta()
    air.delays = {"late": 6 * H}
    air.add("noon", at(1, 12), H, crew="rui", aircraft="x")
    air.add("ferry", at(1, 13, 30), 15 * H, aircraft="x")
    air.add("long", at(2, 5), LONG, crew="joao", aircraft="x")
    air.add("quiet", at(5, 9), crew="marta")
    air.add("spare", at(7, 9), crew="ines")
    air.open(bench)
    air.offer("o1", "ines", "spare", "long")
    air.offer("o2", "joao", "long", "spare", "quiet")
    air.offer("o3", "marta", "quiet", "noon")
    air.offer("o4", "rui", "noon", "spare")
    assert air.match("o1") == ["o1", "o2", "o3", "o4"]


@pytest.mark.case("R6.9", "R6.8", "R6.10", "F8", capability="graphs")
def test_a_seeded_market_on_a_late_day(bench):
    air, dice = Airline(m1="jfk", m4="mad"), random.Random(4)
    for number in range(8):
        air.add(f"e{number}", at(0, dice.randrange(6, 16)), 3 * H, crew=f"m{number}")
        air.add(
            f"t{number}",
            at(1, 9 + 6 * number),
            dice.choice([H, LONG]),
            crew=f"m{number}",
            aircraft="xyz"[number % 3],
        )
        air.delays[f"e{number}"] = dice.randrange(22 * H)
    air.open(bench)
    wish(air, {n: dice.sample([m for m in range(8) if m != n], 3) for n in range(8)})
    rings = [air.match(f"o{n}") for n in range(8) if f"o{n}" in air.offers]
    assert any(rings)
    air.agree()


@pytest.mark.case("R6.13", capability="contention")
def test_two_matches_want_the_same_offer(bench):
    air = market(9)
    one, other = air.open(bench), Control(bench)
    for hub in (0, 3, 6):
        wish(air, {hub: [hub + 1, hub + 2], hub + 1: [hub], hub + 2: [hub]})
        replies = race(partial(one.match, f"o{hub + 1}"), partial(other.match, f"o{hub + 2}"))
        won, lost = sorted(replies, key=lambda reply: reply.status)
        declined(lost, "no_ring")
        assert one.crew(f"t{hub}") == [accepted(won)["ring"][0].replace("o", "m")]


@pytest.mark.case("R6.13", "R6.4", capability="contention")
def test_a_match_held_at_its_commit_and_a_clashing_change(bench):
    air, wire = market(2), bench.tripwire()
    air.add("clash", at(2, 9))
    other = air.open(bench)
    wish(air, {0: [1], 1: [0]})
    held = Control(bench, tripwire=wire)
    held.breaches()
    gate = wire.hold_at(1, "before commit")

    def interfere():
        gate.wait()
        return race(partial(other.change, on("m0", "clash")), gate.open)[0]

    replies = race(partial(held.match, "o0"), interfere)
    assert sorted(reply.status for reply in replies) == [200, 409]
    assert other.breaches() == []


@pytest.mark.case("R6.14", capability="idempotency")
def test_a_repeated_match_keeps_its_first_answer(bench):
    air = market(2)
    control = air.open(bench)
    wish(air, {0: [1]})
    wish(air, {1: [0]})
    assert accepted(control.match("o0", dry_run=True))["ring"] == ["o0", "o1"]
    first = accepted(control.match("o0", ticket="m"))
    accepted(control.offer("back0", "m0", "t1", "t0", ticket="b"))
    accepted(control.offer("back1", "m1", "t0", "t1"))
    accepted(control.match("back0"))
    assert accepted(control.match("o0", ticket="m")) == first
    assert accepted(control.offer("back0", "m0", "t1", "t0", ticket="b"))["status"] == "open"
    declined(control.match("o1", ticket="m"), "ticket_reused")
    assert (control.crew("t0"), control.status("back0")) == (["m0"], "done")


@pytest.mark.case("R6.12", "R6.14", capability="idempotency")
def test_a_ring_killed_at_each_write(bench):
    air = market(3)
    control, holders = air.open(bench), ["m0", "m1", "m2"]
    for point in itertools.count(1):
        names, turned, wire = (
            [f"k{point}-{n}" for n in range(3)],
            holders[-1:] + holders[:-1],
            bench.tripwire(),
        )
        for n in range(3):
            accepted(control.offer(names[n], holders[n], f"t{n}", f"t{(n + 1) % 3}"))
        doomed = Control(bench, tripwire=wire)
        doomed.breaches()
        wire.kill_at(point)
        with contextlib.suppress(OSError):
            doomed.match(names[0], ticket=names[0])
        found = [crew for n in range(3) for crew in control.crew(f"t{n}")], {*map(control.status, names)}
        assert found in ((holders, {"open"}), (turned, {"done"}))
        assert accepted(control.match(names[0], ticket=names[0]))["ring"] == names
        holders = turned
        if not wire.tripped:
            break
