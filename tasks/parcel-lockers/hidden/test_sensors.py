import random

import pytest
from support import Network

NEVER_OPENED = {"door": 1, "opening": 0}


@pytest.mark.case("R4.1", "R4.2", "R4.5")
def test_sensors_are_fitted_around_what_is_there(bench):
    net = Network(bench)
    stays, goes = net.van.drop("a")["code"], net.van.drop("b")["code"]
    net.kiosk.yes("enter", code=goes)
    for _ in range(2):
        net.office.yes("fit_sensors", site="mill")
    net.kiosk.report((1, 1, NEVER_OPENED, "empty"), (1, 2, {"door": 2, "opening": 0}, "full"))
    assert (net.van.state("a"), net.van.state("b"), net.doors()) == (
        "waiting",
        "collected",
        "occupied blocked free",
    )
    assert net.kiosk.yes("enter", code=stays)["opening"] > 0
    net.office.spawn("new_key", site="quay").yes("enter", code=net.van.drop("c", site="quay")["code"])
    assert (net.van.state("a"), net.van.state("c")) == ("opened", "collected")


@pytest.mark.case("R4.3")
def test_one_bad_report_spoils_its_list(bench):
    net = Network(bench, sensors=True)
    opening = net.van.drop("a")["opening"]
    sound = {"boot": 1, "seq": 1, "door": 1, "opening": opening, "sees": "empty"}
    for flaw in (
        {"door": 2},
        {"door": 4, "opening": 0},
        {"opening": opening + 1},
        {"boot": 0},
        {"sees": "half"},
    ):
        net.kiosk.no("bad_request", "report", reports=[sound, sound | {"seq": 2} | flaw])
    assert net.van.state("a") == "waiting"


@pytest.mark.case("R4.4", "R4.6", capability="ordering")
def test_a_new_boot_outranks_any_seq_whenever_it_arrives(bench):
    net = Network(bench, "S", sensors=True)
    pickup = net.kiosk.yes("enter", code=net.van.drop("a")["code"])
    net.kiosk.report((10, 1, pickup, "full"))
    net.restart()
    net.kiosk.report((9, 500, pickup, "empty"))
    assert (net.van.state("a"), net.doors()) == ("waiting", "occupied")
    net.kiosk.report((10, 11, pickup, "empty"), (10, 2, pickup, "full"), (10, 1, pickup, "full"))
    assert (net.van.state("a"), net.doors()) == ("collected", "free")


@pytest.mark.case("R4.5", "R4.7", capability="ordering")
def test_reports_about_earlier_openings_decide_nothing(bench):
    net = Network(bench, "S", sensors=True)
    dropped = net.van.drop("a")
    first, second = (net.kiosk.yes("enter", code=dropped["code"]) for _ in range(2))
    net.kiosk.report((1, 1, dropped, "full"), (1, 2, first, "empty"))
    assert (net.van.state("a"), net.doors()) == ("opened", "occupied")
    net.kiosk.report((1, 3, second, "empty"))
    assert (net.van.state("a"), net.doors()) == ("collected", "free")


@pytest.mark.case("R4.6", "R4.7", "R4.8")
def test_a_parcel_left_behind_goes_overdue_and_is_recalled_by_sensor(bench):
    net = Network(bench, "S", sensors=True)
    code = net.van.drop("a")["code"]
    net.kiosk.report((1, 1, net.kiosk.yes("enter", code=code), "full"))
    net.kiosk.yes("enter", code=code)
    net.van.no("not_due", "recall", parcel="a")
    net.wait(hours=72)
    net.kiosk.no("wrong_code", "enter", code=code)
    for seq, sees, state in ((5, "full", "overdue"), (6, "empty", "returned")):
        recall = net.van.yes("recall", parcel="a")
        assert net.van.state("a") == "opened"
        net.kiosk.report((1, seq, recall, sees))
        assert net.van.state("a") == state


@pytest.mark.case("R4.9", "R4.10", capability="ordering")
def test_a_missing_parcel_is_found_by_a_later_report(bench):
    net = Network(bench, "S", sensors=True)
    dropped = net.van.drop("a")
    net.kiosk.report((1, 1, dropped, "empty"))
    assert (net.van.state("a"), net.doors()) == ("missing", "free")
    net.kiosk.no("wrong_code", "enter", code=dropped["code"])
    net.kiosk.report((1, 2, dropped, "full"), (1, 1, dropped, "empty"))
    net.kiosk.yes("enter", code=dropped["code"])


@pytest.mark.case("R4.10", capability="authority")
def test_a_revived_code_never_opens_the_next_customers_door(bench):
    net = Network(bench, "S", sensors=True)
    code = net.van.drop("a")["code"]
    pickup = net.kiosk.yes("enter", code=code)
    net.kiosk.report((1, 1, pickup, "empty"))
    following = net.van.drop("b")["code"]
    net.kiosk.report((1, 2, pickup, "full"))
    assert (net.van.state("a"), net.van.state("b")) == ("astray", "waiting")
    net.kiosk.no("wrong_code", "enter", code=code)
    net.kiosk.report((1, 4, net.kiosk.yes("enter", code=following), "empty"))
    assert (net.van.state("a"), net.doors()) == ("astray", "free")


@pytest.mark.case("R4.10", "R4.11", capability="ordering")
def test_a_parcel_put_back_holds_up_the_next_deposit_for_a_while(bench):
    net = Network(bench, "S", sensors=True)
    pickup = net.kiosk.yes("enter", code=net.van.drop("a")["code"])
    net.kiosk.report((1, 1, pickup, "empty"))
    hold = net.van.reserve("b")["hold"]
    net.kiosk.report((1, 2, pickup, "full"))
    assert (net.van.state("a"), net.van.state("b"), net.doors()) == ("waiting", "reserved", "occupied")
    net.van.no("blocked", "deposit", hold=hold)
    net.kiosk.report((1, 3, pickup, "empty"))
    assert net.doors() == "held"
    net.van.yes("deposit", hold=hold)


@pytest.mark.case("R4.11", "R4.4", capability="ordering")
def test_a_door_with_something_in_it_is_not_given_out(bench):
    net = Network(bench, "SS", sensors=True)
    net.kiosk.report((1, 8, NEVER_OPENED, "full"))
    net.kiosk.report((1, 7, NEVER_OPENED, "empty"))
    hold = net.van.reserve("a")
    net.kiosk.report((1, 3, {"door": 2, "opening": 0}, "full"))
    assert (hold["door"], net.doors()) == (2, "blocked blocked")
    net.van.no("blocked", "deposit", hold=hold["hold"])
    net.kiosk.report((2, 1, NEVER_OPENED, "empty"))
    assert net.doors() == "free blocked"


@pytest.mark.case("R4.4", "R4.5", "R4.6", capability="ordering")
def test_every_shuffle_of_a_days_reports_ends_the_same(bench):
    net, dice = Network(bench), random.Random(7)
    for site in ("s1", "s2", "s3", "s4"):
        net.office.yes("add_site", site=site, doors="SSSS")
        net.office.yes("fit_sensors", site=site)
        kiosk = net.office.spawn("new_key", site=site)
        a, b, c, d = (net.van.drop(site + name, site=site) for name in "abcd")
        a2, b2 = (kiosk.yes("enter", code=drop["code"]) for drop in (a, b))
        day = [(a, "empty"), (a, "full"), (b, "full"), (c, "full"), (d, "empty"), (a2, "full"), (b2, "empty")]
        day += [(c, "empty"), (a2, "empty"), (d, "full"), (b2, "full")]
        reports = [(1 + n // 7, 1 + n % 7, *seen) for n, seen in enumerate(day)] * 2
        dice.shuffle(reports)
        while reports:
            kiosk.report(*(reports.pop() for _ in range(min(len(reports), dice.randint(1, 4)))))
        assert [net.van.state(site + name) for name in "abcd"] == [
            "collected",
            "waiting",
            "missing",
            "waiting",
        ]
        assert net.doors(site) == "free occupied free occupied"


@pytest.mark.case("R4.12", capability="ordering")
def test_gaps_are_runs_that_close_as_reports_come(bench):
    net = Network(bench, sensors=True)
    for seen, expected in (
        ([(10, 3), (2, 10**12), (2, 1), (2, 5)], [[2, 2, 4], [2, 6, 10**12 - 1], [10, 1, 2]]),
        ([(10, 1), (10, 2), (2, 3), (2, 5)], [[2, 2, 2], [2, 4, 4], [2, 6, 10**12 - 1]]),
    ):
        net.kiosk.report(*((boot, seq, NEVER_OPENED, "empty") for boot, seq in seen))
        assert net.office.yes("gaps", site="mill")["gaps"] == expected
