import json
import random
from functools import partial

import pytest
from support import FIGURES, Gateway, T, pick

from testkit import race


@pytest.mark.case("R1.1", "R1.2")
def test_a_connection_outlives_bad_requests(bench):
    with Gateway(bench).daemon.connect() as link:
        for line in ("", "melt {}", "put {", "put []", "put {}", 'read {"series": "s"}'):
            assert json.loads(link.ask(line))["error"] == "invalid"
        assert json.loads(link.ask('names {"extra": 1}'))["series"] == []


@pytest.mark.case("R1.3", "R1.4", "R1.9")
def test_one_malformed_entry_refuses_its_batch(bench):
    site = Gateway(bench)
    for entry in ([T, True], [T, 1.5], [5, 1], [T, 10**12 + 1], [T], "ab"):
        assert site.error("put", samples=[[T + 1, 1], entry]) == "invalid"
    assert site.error("put", samples=[]) == site.error("put", series="s\n", samples=[[T, 1]]) == "invalid"
    assert site.error("read", step=1, count=1, **{"from": T}) == "no-series"


@pytest.mark.case("R1.5", "R1.9", capability="time")
def test_early_entries_are_turned_away_for_good(bench):
    site = Gateway(bench)
    site.at(0)
    assert pick(site.put((300, 1), (301, 2)), "taken early") == (1, 1)
    site.put((301, 1), series="wild")
    site.put((0, 1), series="a")
    site.at(5000)
    assert site.read("sum") == [1]
    assert site.do("names")["series"] == ["a", "s"]


@pytest.mark.case("R1.7", "R1.8", "R1.10", capability="ordering")
def test_windows_go_by_sample_time(bench):
    site = Gateway(bench)
    site.put((17, 9), (16, -2), (6, 100))
    site.put((7, 3), (9, 8), (37, 100))
    site.restart()
    assert site.read(FIGURES, 7, 10, 3) == [(3, 9, -2, 8, 3, -2), (1, 9, 9, 9, 9, 9), (0, 0, *[None] * 4)]
    assert site.read("start end", 7, 10) == [(T + 7, T + 17)]


@pytest.mark.case("R1.6", "F1", capability="ordering")
def test_the_higher_of_two_values_stands(bench):
    site = Gateway(bench)
    assert site.put((0, -5), (0, -9), (1, -9), (2, 4))["taken"] == 4
    site.put((1, -5), (2, 3), (0, -5))
    assert site.read("n sum", step=1, count=3) == [(1, -5), (1, -5), (1, 4)]


@pytest.mark.case("R1.8")
def test_sums_are_exact_beyond_a_float(bench):
    site = Gateway(bench)
    for start in (0, 5000):
        site.put(*[(start + second, 10**12 - 1) for second in range(4999)])
    site.put((4999, 1))
    assert site.read("sum", step=10_000) == [9998 * (10**12 - 1) + 1]


@pytest.mark.case("R2.1", "R2.3")
def test_malformed_revisions(bench):
    site = Gateway(bench)
    for entry in ([T, 1, -1], [T, 1, 10**6 + 1], [T, None, 0], [T, 1, True], [T, 1, 1, 1]):
        assert site.error("put", samples=[entry]) == "invalid"
    assert site.put((0, 1, 10**6), (1, 1, 0))["taken"] == 2


@pytest.mark.case("R2.2", "R2.5", capability="ordering")
def test_corrected_extremes_leave_the_figures(bench):
    site = Gateway(bench)
    site.put((0, 99), (1, 5), (2, -99), (3, 6, 2))
    assert site.read("max") == [99]
    assert site.put((0, 4, 1), (2, None, 1), (3, 50, 1))["taken"] == 3
    assert site.read(FIGURES) == [(3, 15, 4, 6, 4, 6)]


@pytest.mark.case("R2.4", capability="ordering")
def test_a_withdrawal_waits_for_what_it_withdraws(bench):
    site = Gateway(bench)
    site.put((0, None, 2))
    site.restart()
    site.put((0, 7), (0, 8, 1))
    assert site.read("n") == [0]
    site.put((0, 1, 3), (0, None, 2))
    assert site.read("n sum") == [(1, 1)]


@pytest.mark.case("R2.3", "F2", capability="ordering")
def test_a_withdrawal_wins_a_tie(bench):
    site = Gateway(bench)
    site.put((0, None, 1), (1, 10**12, 1))
    site.put((0, 10**12, 1), (1, None, 1))
    assert site.read("n") == [0]


@pytest.mark.case("R2.6", "R2.7")
def test_rises_and_restarts(bench):
    site = Gateway(bench)
    site.put((0, 100), (1, 130), (2, 20), (3, 50), (4, 50))
    assert site.read("rise", step=1, count=6) == [0, 30, 20, 30, 0, 0]


@pytest.mark.case("R2.8", capability="ordering")
def test_a_distant_predecessor_changes_a_rise(bench):
    site = Gateway(bench)
    for entry, rise in [
        ((0, 50), 0),
        ((-(10**7), 10), 40),
        ((-5, 70), 50),
        ((-5, 45, 1), 5),
        ((-5, None, 2), 40),
    ]:
        site.put(entry)
        assert site.read("rise") == [rise]


@pytest.mark.case("R1.6", "R2.2", "R2.4", "R2.8", capability="ordering")
def test_shuffled_backlogs_from_several_gateways_agree(bench):
    site, dice = Gateway(bench), random.Random(4)
    history = [
        (time, None if rev and dice.random() < 0.3 else dice.randrange(500), rev)
        for time in range(0, 3000, 37)
        for rev in range(dice.randint(1, 4))
    ]
    site.put(*[e for e in {entry[0]: entry for entry in history}.values() if e[1] is not None], series="tidy")
    backlog = dice.sample(history * 2, len(history) * 2)
    race(*[partial(site.put, *backlog[share::6]) for share in range(6)])
    assert site.read(f"{FIGURES} rise", 0, 250, 12) == site.read(f"{FIGURES} rise", 0, 250, 12, "tidy")
