import json
import re
from functools import partial

import pytest
from support import Network, Party

from testkit import race


@pytest.mark.case("R1.1", "R1.4", "R1.5")
def test_bad_lines_leave_the_connection_usable(bench):
    office = Network(bench).office
    for line in ("", "{", "[]", '["doors"]', '["doors", []]', '[["doors"], {}]', '["dance", {}]', '{"a": 1}'):
        assert json.loads(office.line.ask(line)) == ["no", "bad_request"], line
    for site, doors in (("a b", "S"), ("a", ""), ("a", "SX"), ("a", "S" * 201), (7, "S"), ("a\n", "S")):
        office.no("bad_request", "add_site", site=site, doors=doors)
    office.no("bad_request", "new_key", site="mill", carrier="dpx")
    office.no("duplicate", "add_site", site="mill", doors="L")
    office.no("unknown", "new_key", site="a")
    office.yes("add_site", site="a", doors="L", colour="red")


@pytest.mark.case("R1.2", "R1.5", capability="authority")
def test_a_failed_login_logs_out_and_an_id_is_no_key(bench):
    net = Network(bench)
    Party(net.server).no("who", "doors", site="nowhere")
    assert len(net.van.key) >= 22
    for guess in (net.van.id, net.van.key[:-1], net.van.key + "é"):
        net.office.no("who", "login", key=guess)
        net.office.no("who", "doors", site="mill")
        net.office.yes("login", key=net.office.key)
    net.office.yes("login", key=net.van.key)
    net.office.no("forbidden", "new_key", carrier="dpx")


@pytest.mark.case("R1.3", "R1.11", "R4.1", "R4.12", "R5.1", capability="authority")
def test_each_verb_is_only_for_its_own_people(bench):
    net = Network(bench)
    for stranger in (net.van, net.kiosk):
        stranger.no("forbidden", "add_site", site="mill", doors="S")
        stranger.no("forbidden", "fit_sensors", site="mill")
        stranger.no("forbidden", "convert", site="mill", log="x")
        for verb in ("doors", "gaps"):
            stranger.no("forbidden", verb, site="quay")
            stranger.no("forbidden", verb, site="nowhere")
    for stranger in (net.office, net.kiosk):
        stranger.no("forbidden", "reserve", site="mill", parcel="a", size="S")
        stranger.no("forbidden", "track", parcel="a")
    net.office.no("forbidden", "enter", code="123456")
    assert net.kiosk.yes("doors", site="mill")["doors"] == ["free"] * 3


@pytest.mark.case("R1.6", "F1", "R1.11")
def test_the_smallest_door_and_one_size_up_at_most(bench):
    net = Network(bench, "LMSSL")
    assert [net.van.reserve(name)["door"] for name in "abc"] == [3, 4, 2]
    net.van.no("full", "reserve", site="mill", parcel="d", size="S")
    assert net.van.reserve("d", "M")["door"] == 1
    assert net.doors() == "held held held held free"


@pytest.mark.case("R1.7", "R1.8", "R1.10", capability="authority")
def test_parcels_belong_to_carriers_and_holds_to_keys(bench):
    net = Network(bench)
    rival, colleague = (net.office.spawn("new_key", carrier=name) for name in ("swift", "dpx"))
    hold = net.van.reserve("a")["hold"]
    rival.no("unknown", "track", parcel="a")
    assert rival.reserve("a")["door"] == 2
    for other in (rival, colleague):
        other.no("no_hold", "deposit", hold=hold)
    colleague.no("duplicate", "reserve", site="quay", parcel="a", size="S")
    code = net.van.yes("deposit", hold=hold)["code"]
    net.van.no("no_hold", "deposit", hold=hold)
    tracked = colleague.yes("track", parcel="a")
    assert (tracked["site"], tracked["door"], tracked["state"]) == ("mill", 1, "waiting")
    assert code not in tracked.values() and rival.state("a") == "reserved"


@pytest.mark.case("R1.7", "R1.9", "R1.12", capability="authority")
def test_a_code_works_once_and_only_at_its_site(bench):
    net = Network(bench)
    code = net.van.drop("a")["code"]
    net.office.spawn("new_key", site="quay").no("wrong_code", "enter", code=code)
    net.restart()
    assert net.kiosk.yes("enter", code=code)["parcel"] == "a"
    net.van.no("duplicate", "reserve", site="mill", parcel="a", size="S")
    assert net.van.drop("b")["door"] == 1
    net.kiosk.no("wrong_code", "enter", code=code)


@pytest.mark.case("R1.8", "R1.12", capability="leases")
def test_racing_couriers_never_share_a_door(bench):
    net = Network(bench, "S" * 6)
    vans = [Party(net.server, net.van.key) for _ in range(10)]
    answers = race(
        *(partial(van.say, "reserve", site="mill", parcel=f"p{n}", size="S") for n, van in enumerate(vans))
    )
    won = [answer for word, answer in answers if word == "yes"]
    assert sorted(answer["door"] for answer in won) == [1, 2, 3, 4, 5, 6]
    codes = {net.van.yes("deposit", hold=answer["hold"])["code"] for answer in won}
    assert len(codes) == 6 and all(re.fullmatch("[0-9]{6}", code) for code in codes)
