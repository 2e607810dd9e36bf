from functools import partial

import pytest
from support import Network

from testkit import race


@pytest.mark.case("R2.1", capability="leases")
def test_a_hold_ends_on_the_second_across_a_restart(bench):
    net = Network(bench, "S")
    until = net.van.reserve("a")["until"]
    net.wait(seconds=899)
    net.restart()
    assert (net.doors(), net.van.state("a")) == ("held", "reserved")
    assert net.wait(seconds=1) == until
    assert (net.doors(), net.van.state("a")) == ("free", "lapsed")
    assert net.van.reserve("b")["door"] == 1


@pytest.mark.case("R2.2", "R2.5", capability="leases")
def test_an_ended_hold_has_no_power_over_its_successor(bench):
    net = Network(bench, "S")
    first = net.van.reserve("a")["hold"]
    net.wait(minutes=15)
    net.van.no("no_hold", "extend", hold=first)
    second = net.van.reserve("a")["hold"]
    net.van.yes("release", hold=second)
    assert net.van.state("a") == "lapsed"
    third = net.van.reserve("a")["hold"]
    for verb in ("deposit", "extend", "release"):
        for hold in (first, second):
            net.van.no("no_hold", verb, hold=hold)
    net.van.yes("deposit", hold=third)
    net.van.no("no_hold", "release", hold=third)
    net.wait(hours=1)
    assert net.doors() == "occupied"


@pytest.mark.case("R2.3", capability="leases")
def test_extending_counts_from_now(bench):
    net = Network(bench, "S")
    hold = net.van.reserve("a")["hold"]
    now = net.wait(minutes=5)
    assert [net.van.yes("extend", hold=hold)["until"] for _ in range(2)] == [now + 900] * 2
    net.wait(minutes=14)
    net.van.yes("deposit", hold=hold)


@pytest.mark.case("R2.4", "F2", capability="leases")
def test_no_extension_or_handover_passes_the_limit(bench):
    net = Network(bench, "S")
    limit = net.van.reserve("a")["until"] + 1800
    for _ in range(3):
        net.wait(minutes=14)
        until = net.van.yes("extend", hold=net.van.yes("handover", parcel="a")["hold"])["until"]
    assert until == limit
    net.wait(minutes=3)
    assert net.doors() == "free"


@pytest.mark.case("R2.6", capability="leases")
def test_a_handover_shuts_out_the_first_van(bench):
    net = Network(bench)
    relief = net.office.spawn("new_key", carrier="dpx")
    old = net.van.reserve("a")
    net.wait(minutes=10)
    new = relief.yes("handover", parcel="a")
    assert (new["door"], new["until"]) == (old["door"], old["until"])
    for party, hold in ((net.van, old), (net.van, new), (relief, old)):
        party.no("no_hold", "deposit", hold=hold["hold"])
    net.wait(minutes=5)
    net.van.no("no_hold", "handover", parcel="a")


@pytest.mark.case("R2.6", "R1.12", capability="leases")
def test_a_deposit_and_a_handover_cannot_both_win(bench):
    net = Network(bench, "S" * 8)
    relief = net.office.spawn("new_key", carrier="dpx")
    for name in "abcdefgh":
        hold = net.van.reserve(name)["hold"]
        answers = race(
            partial(net.van.say, "deposit", hold=hold), partial(relief.say, "handover", parcel=name)
        )
        assert answers.count(["no", "no_hold"]) == 1
        assert net.van.state(name) == ("waiting" if answers[0][0] == "yes" else "reserved")


@pytest.mark.case("R2.7", "R2.8")
def test_an_overdue_parcel_keeps_its_door_until_recalled(bench):
    net = Network(bench, "S")
    hold = net.van.reserve("a")["hold"]
    net.wait(minutes=10)
    dropped = net.van.yes("deposit", hold=hold)
    net.wait(hours=72, seconds=-1)
    net.van.no("not_due", "recall", parcel="a")
    assert net.wait(seconds=1) == dropped["deadline"] == net.van.yes("track", parcel="a")["deadline"]
    net.kiosk.no("wrong_code", "enter", code=dropped["code"])
    assert (net.van.state("a"), net.doors()) == ("overdue", "occupied")
    net.van.yes("recall", parcel="a")
    assert (net.van.state("a"), net.doors()) == ("returned", "free")
    net.van.no("not_due", "recall", parcel="a")
