from functools import partial

import pytest
from support import OFFICE_KEY, Network, Party

from testkit import race


@pytest.mark.case("R3.1", "R3.5", capability="authority")
def test_a_key_never_outlives_the_one_above(bench):
    net = Network(bench)
    net.van.no("bad_request", "delegate", seconds=0)
    net.kiosk.no("forbidden", "delegate", seconds=5)
    child = net.van.spawn("delegate", seconds=60)
    grandchild = child.spawn("delegate", seconds=9000)
    net.wait(seconds=59)
    grandchild.reserve("a")
    net.wait(seconds=1)
    for dead in (child, grandchild):
        dead.no("who", "track", parcel="a")
        dead.no("who", "login", key=dead.key)


@pytest.mark.case("R3.2", "R3.3", capability="authority")
def test_limits_are_inherited_and_hide_other_sites(bench):
    net = Network(bench)
    local = net.van.spawn("delegate", seconds=10**6, sites=["mill"]).spawn("delegate", seconds=10**6)
    local.no("forbidden", "delegate", seconds=60, sites=["mill", "quay"])
    local.no("bad_request", "delegate", seconds=60, sites=[])
    local.no("forbidden", "reserve", site="quay", parcel="a", size="S")
    net.van.reserve("a", site="quay")
    net.van.drop("b", site="quay")
    for verb, parcel in (("track", "a"), ("handover", "a"), ("recode", "b"), ("recall", "b")):
        local.no("unknown", verb, parcel=parcel)
    local.drop("c")


@pytest.mark.case("R3.4", "R3.5", capability="authority")
def test_revoking_reaches_down_and_never_up_or_across(bench):
    net = Network(bench)
    child, sibling = (net.van.spawn("delegate", seconds=900) for _ in range(2))
    grandchild, nephew = (party.spawn("delegate", seconds=900) for party in (child, sibling))
    for id in (net.van.id, sibling.id, nephew.id, net.kiosk.id, "nothing"):
        child.no("forbidden", "revoke", id=id)
    for id in (child.id, child.id, nephew.id):
        net.van.yes("revoke", id=id)
    for dead in (child, grandchild, nephew):
        dead.no("who", "track", parcel="a")
    sibling.reserve("a")
    net.restart()
    Party(net.server).no("who", "login", key=grandchild.key)
    net.office.yes("revoke", id=net.kiosk.id)
    net.kiosk.no("who", "doors", site="mill")


@pytest.mark.case("R3.6", capability="leases")
def test_holds_end_with_the_key_that_has_them_now(bench):
    net = Network(bench, "SSSS")
    firm = net.van.spawn("delegate", seconds=9000)
    driver, temp = firm.spawn("delegate", seconds=9000), net.van.spawn("delegate", seconds=60)
    driver.reserve("a"), driver.reserve("b"), temp.reserve("c")
    code = driver.drop("d")["code"]
    rescued = net.van.yes("handover", parcel="b")["hold"]
    net.office.yes("revoke", id=firm.id)
    assert net.doors() == "free held held occupied"
    net.wait(seconds=60)
    assert [net.van.state(name) for name in "abc"] == ["lapsed", "reserved", "lapsed"]
    net.van.no("no_hold", "handover", parcel="a")
    net.van.yes("deposit", hold=rescued)
    net.kiosk.yes("enter", code=code)


@pytest.mark.case("R3.7", "R3.8", capability="authority")
def test_an_old_secret_has_ten_minutes_and_less_power(bench):
    net = Network(bench)
    old, child = net.van, net.van.spawn("delegate", seconds=9000)
    hold = old.reserve("a")["hold"]
    new = old.spawn("rotate")
    net.wait(seconds=599)
    for party in (old, Party(net.server, old.key)):
        party.yes("track", parcel="a")
        party.no("forbidden", "rotate")
        party.no("forbidden", "delegate", seconds=60)
        party.no("forbidden", "revoke", id=child.id)
    net.wait(seconds=1)
    old.no("who", "track", parcel="a")
    new.yes("deposit", hold=hold)
    child.yes("track", parcel="a")
    net.office.yes("revoke", id=old.id)
    new.no("who", "track", parcel="a")


@pytest.mark.case("R3.7", "F3", capability="authority")
def test_a_second_rotation_kills_the_first_secret(bench):
    first = Network(bench).kiosk
    second = first.spawn("rotate")
    second.spawn("rotate").yes("doors", site="mill")
    second.yes("doors", site="mill")
    first.no("who", "doors", site="mill")


@pytest.mark.case("R3.9", capability="authority")
def test_a_new_code_replaces_the_old_and_buys_no_time(bench):
    net = Network(bench)
    dropped = net.van.drop("a")
    net.wait(hours=70)
    code = net.van.yes("recode", parcel="a")["code"]
    assert net.van.yes("track", parcel="a")["deadline"] == dropped["deadline"]
    net.kiosk.no("wrong_code", "enter", code=dropped["code"])
    net.kiosk.yes("enter", code=code)
    net.van.no("not_waiting", "recode", parcel="a")


@pytest.mark.case("R3.10", capability="authority")
def test_five_wrong_codes_lock_the_site_however_they_come(bench):
    net = Network(bench)
    code, elsewhere = net.van.drop("a")["code"], net.van.drop("b", site="quay")["code"]
    net.kiosk.no("wrong_code", "enter", code="1")
    net.wait(minutes=4)
    kiosks = [net.office.spawn("new_key", site="mill") for _ in range(7)]
    answers = race(*(partial(kiosk.say, "enter", code="2") for kiosk in kiosks))
    assert sorted(why for _, why in answers) == ["locked"] * 3 + ["wrong_code"] * 4
    net.restart()
    net.wait(seconds=359)
    net.kiosk.no("locked", "enter", code=code)
    net.office.spawn("new_key", site="quay").yes("enter", code=elsewhere)
    net.wait(seconds=1)
    net.kiosk.yes("enter", code=code)


@pytest.mark.case("R3.10", "F4", capability="authority")
def test_a_right_code_does_not_clear_the_count(bench):
    net = Network(bench)
    own = net.van.drop("a")["code"]
    typed = ["1", "2", "3", "4", own, "5"]
    assert [net.kiosk.say("enter", code=code)[0] for code in typed] == ["no"] * 4 + ["yes", "no"]
    net.kiosk.no("locked", "enter", code="6")


@pytest.mark.case("R3.11", capability="authority")
def test_no_secret_is_in_the_data_folder(bench):
    net = Network(bench)
    child = net.van.spawn("delegate", seconds=60)
    child.drop("a")
    secrets = [OFFICE_KEY, net.van.key, net.kiosk.key, child.key, child.yes("rotate")["key"]]
    net.server.kill()
    stored = b"".join(bytes(path) + path.read_bytes() for path in bench.data.rglob("*") if path.is_file())
    assert [secret for secret in secrets if secret.encode() in stored] == []
