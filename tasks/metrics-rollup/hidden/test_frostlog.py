import pytest
from support import Gateway, T, pick, unix

BERLIN = "Europe/Berlin"


@pytest.mark.case("R5.1", "R5.2", "R5.3")
def test_cards_as_they_are_really_written(bench):
    site = Gateway(bench)
    assert site.error("load", path="absent", zone="UTC") == "no-file"
    card = b"\xef\xbb\xbf01.01.2030 00:00;-0,5\r\n# K\xfchlraum\r\n  \r\n 01.01.2030 00:00:01 ; 1.005 \n"
    assert pick(site.load(card + b"01.01.2030 00:00:02;+4,35"), "taken bad") == (3, 0)
    assert site.read("sum", step=1, count=3) == [-500, 1005, 4350]


@pytest.mark.case("R5.4", "R5.5")
def test_blank_and_bad_lines_are_counted(bench):
    values = ["Err", "", "1,2345", "1e3", "1;2", "1000000001", "7"]
    card = "#\n" + "".join(f"01.01.2030 00:00;{value}\n" for value in values) + "30.02.2030 00:00;ERR\n" * 30
    report = Gateway(bench).load(card)
    assert pick(report, "taken blank bad bad_lines") == (1, 2, 34, [4, 5, 6, 7, *range(9, 25)])


@pytest.mark.case("R5.5", capability="time")
def test_a_local_time_that_never_happened_is_bad(bench):
    site = Gateway(bench)
    card = "31.03.2030 01:59;1\n31.03.2030 02:30;2\n31.03.2030 03:00;4\n01.01.1970 12:00;8\n"
    assert site.load(card, BERLIN)["bad_lines"] == [2, 4]
    assert site.read("sum", unix("2030-03-31T00:59") - T, 60, 2) == [1000, 4000]


@pytest.mark.case("R5.6", capability="time")
def test_the_hour_that_happens_twice(bench):
    site = Gateway(bench)
    lines = ["02:10;1", "02:10;1", "02:50;ERR", "02:20;2", "05:00;junk", "02:55;4", "03:00;8"]
    site.load("".join(f"27.10.2030 {line}\n" for line in lines), BERLIN)
    assert site.read("sum", unix("2030-10-27T00:00") - T, 3600, 3) == [1000, 6000, 8000]


@pytest.mark.case("R5.7", capability="ordering")
def test_loading_again_and_around_the_seal(bench):
    site = Gateway(bench)
    site.put((0, 500))
    site.sweep(900, raw=0)
    for _ in range(2):
        report = site.load("01.01.2030 00:10;1\n01.01.2030 00:15;2\n01.01.2030 00:21;3\n")
        assert pick(report, "late taken early") == (1, 1, 1)
        assert site.read("sum rise", count=2) == [(500, 0), (2000, 1500)]


@pytest.mark.case("R5.8", "F5", capability="ordering")
def test_gateways_outrank_cards_in_either_order(bench):
    site = Gateway(bench)
    site.put((0, 1))
    site.load("01.01.2030 00:00;9\n01.01.2030 00:01;9\n01.01.2030 00:02;9\n01.01.2030 00:02;8\n")
    site.put((60, 2))
    assert site.read("sum", step=60, count=3) == [1, 2, 9000]


@pytest.mark.case("R5.9", "R5.10", capability="bounded-resources")
def test_a_huge_run_of_garbage_is_one_bad_line(bench):
    site = Gateway(bench)
    assert site.load(b"#" * 1000 + b"\r\n" + b"#" * 1001 + b"\n")["bad_lines"] == [2]
    small = site.daemon.peak_memory
    report = site.load(b"\xff" * 30 * 2**20 + b"\n01.01.2030 00:00;1\n?\n")
    assert pick(report, "taken bad_lines") == (1, [1, 3])
    assert site.daemon.peak_memory < small + 12 * 2**20


@pytest.mark.case("R5.10", capability="bounded-resources")
def test_a_long_card_is_streamed(bench):
    site = Gateway(bench)
    site.load("01.01.2029 00:00;1\n")
    small = site.daemon.peak_memory
    lines = (f"01.01.2030 {n // 3600:02}:{n // 60 % 60:02}:{n % 60:02};1{' ' * 900}\n" for n in range(18_000))
    assert site.load("".join(lines))["taken"] == 18_000
    assert site.daemon.peak_memory < small + 12 * 2**20
