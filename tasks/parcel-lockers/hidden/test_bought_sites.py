import random

import pytest
from support import Network


def log_of(*records):
    """Each is a number and what follows the time. The clock runs backwards."""
    return "\n".join(f"{number}|06/01/2030 10:{59 - n}|{rest}" for n, (number, rest) in enumerate(records))


@pytest.mark.case("R5.2", "R5.3")
def test_sloppy_lines_are_read_and_bad_ones_are_listed(bench):
    net = Network(bench)
    lines = ["\ufeff 01 | 06/01/2030 10:00 | in | 002 | DPX | Jd-1 | 5 ", " ", "2|01/13/2030 10:00|OUT|2"]
    lines += [
        f"3|06/01/2030 10:00|{rest}"
        for rest in ("OUT|4", "OUT|0", "OUT|2|9", "PIN|2|12345", "IN|1|dpx|a b|1")
    ]
    lines += ["10000|06/01/2030 10:00|OUT|2", "4|06/01/20"]
    answer = net.office.yes("convert", site="mill", log="\r\n".join(lines))
    assert (answer["parcels"], answer["skipped"]) == (1, list(range(3, 11)))
    assert (net.van.state("Jd-1"), net.doors()) == ("waiting", "free occupied free")


@pytest.mark.case("R5.4", capability="ordering")
def test_records_go_by_their_numbers_across_the_wrap(bench):
    net, dice = Network(bench), random.Random(5)
    for site, first in (("wraps", 9990), ("wide", 7000), ("middle", 3000), ("low", 0)):
        net.office.yes("add_site", site=site, doors="SSS")
        steps = ["IN|1|dpx|x|1", "OUT|2", f"IN|2|dpx|{site}|2", "OUT|1", "IN|3|dpx|y|3", "OUT|3"]
        offsets = (0, 5, 10, 11, 2500, 4900)
        records = [((first + offset) % 10_000, step) for offset, step in zip(offsets, steps, strict=True)]
        lines = log_of(*records).split("\n") * 2
        dice.shuffle(lines)
        net.office.yes("convert", site=site, log="\n".join(lines))
        assert net.doors(site) == "free occupied free", site


@pytest.mark.case("R5.5", "R5.7")
def test_parcels_move_replace_each_other_and_change_pin(bench):
    net = Network(bench)
    steps = [
        "PIN|1|9",
        "IN|1|dpx|a|11",
        "IN|2|dpx|b|22",
        "IN|2|dpx|a|33",
        "OUT|1",
        "PIN|2|77",
        "IN|3|swift|a|0",
    ]
    assert net.office.yes("convert", site="mill", log=log_of(*enumerate(steps)))["parcels"] == 2
    net.van.no("unknown", "track", parcel="b")
    for stale in ("77", "0033", "0022"):
        net.kiosk.no("wrong_code", "enter", code=stale)
    net.office.yes("fit_sensors", site="mill")
    assert [net.kiosk.yes("enter", code=pin)["door"] for pin in ("0077", "0000")] == [2, 3]
    assert net.van.state("a") == "opened"


@pytest.mark.case("R5.6")
def test_deadlines_survive_their_bad_clocks(bench):
    net = Network(bench)
    days = ("01/01/2000", "06/01/2030", "01/06/2030")
    log = "\n".join(f"{n}|{day} 09:00|IN|{n}|dpx|p{n}|{n}" for n, day in enumerate(days, 1))
    net.office.yes("convert", site="mill", log=log + "\n4|07/01/2030 08:00|PIN|2|8")
    deadlines = [net.van.yes("track", parcel=f"p{n}")["deadline"] for n in (1, 2, 3)]
    assert [(deadline - net.wait()) / 3600 for deadline in deadlines] == [24, 48, 72]


@pytest.mark.case("R5.1", "R5.6")
def test_a_conversion_is_refused_whole(bench):
    net = Network(bench)
    log = log_of((1, "IN|1|dpx|a|1"), (2, "IN|2|dpx|b|2"))
    hold = net.van.reserve("b", site="quay")["hold"]
    net.office.no("duplicate", "convert", site="mill", log=log)
    assert net.doors() == "free free free"
    net.van.yes("release", hold=hold)
    net.office.yes("convert", site="mill", log=log)
    net.office.no("in_use", "convert", site="quay", log=log_of((1, "IN|1|dpx|c|1")))
    net.restart()
    assert net.doors() == "occupied occupied free"


@pytest.mark.case("R5.8", "F5", capability="authority")
def test_a_shared_pin_opens_nothing(bench):
    net = Network(bench)
    log = log_of((1, "IN|1|dpx|a|42"), (2, "IN|2|dpx|b|0042"))
    assert net.office.yes("convert", site="mill", log=log)["parcels"] == 2
    net.kiosk.no("wrong_code", "enter", code="0042")
    assert net.kiosk.yes("enter", code=net.van.yes("recode", parcel="b")["code"])["door"] == 2
    net.kiosk.no("wrong_code", "enter", code="0042")
    assert net.van.state("a") == "waiting"
