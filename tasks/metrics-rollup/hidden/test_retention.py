import contextlib
import itertools
import random

import pytest
from support import FIGURES, Gateway, T, pick


@pytest.mark.case("R4.1", "R4.2")
def test_a_policy_waits_for_a_sweep(bench):
    site = Gateway(bench)
    assert site.error("keep", raw=1) == site.error("sweep") == "no-series"
    site.put((0, 1))
    assert pick(site.do("sweep"), "seal floor") == (0, 0)
    assert site.error("keep", raw=10, total=9) == "invalid"
    site.do("keep", raw=0, total=0)
    assert site.put((1, 1))["taken"] == 1
    assert pick(site.sweep(2799, raw=100), "seal floor") == (T + 1800, 0)


@pytest.mark.case("R4.3", capability="time")
def test_seal_and_floor_never_move_back(bench):
    site = Gateway(bench)
    site.put((0, 1))
    site.sweep(9000, raw=900, total=1800)
    site.restart()
    site.at(100)
    assert pick(site.do("sweep"), "seal floor") == (T + 8100, T + 7200)
    assert pick(site.put((0, 1), (5000, 1)), "late early") == (1, 1)
    site.at(9900)
    assert site.do("sweep")["seal"] == T + 9000
    assert pick(site.sweep(9900, raw=5000, total=9000), "seal floor") == (T + 9000, T + 8100)


@pytest.mark.case("R4.4", capability="ordering")
def test_the_sealed_past_takes_no_correction(bench):
    site = Gateway(bench)
    site.put((899, 5))
    site.sweep(900, raw=0)
    assert pick(site.put((899, 5), (899, None, 1), (900, 6)), "taken late") == (1, 2)
    assert site.read("sum", count=2) == [5, 6]


@pytest.mark.case("R4.5", capability="time")
def test_sealing_changes_no_local_day(bench):
    site, dice = Gateway(bench), random.Random(8)
    site.put(*[(time, dice.randrange(900)) for time in range(0, 260_000, 211)])
    site.put(*[(time, None, 1) for time in range(0, 260_000, 633)])

    def days():
        return [site.calendar(f"{FIGURES} rise", zone, "2030-01-01", 4) for zone in ("Asia/Kathmandu", "UTC")]

    before = days()
    for now in (50_000, 50_001, 130_000, 400_000):
        site.sweep(now, raw=0)
        assert days() == before


@pytest.mark.case("R4.6")
def test_only_edges_before_the_seal_must_be_on_quarters(bench):
    site = Gateway(bench)
    site.put((5, 1), (905, 2), (1005, 4))
    site.sweep(900, raw=0)
    assert site.error("read", step=1000, count=1, **{"from": T + 899}) == "too-fine"
    assert site.read("sum", 0, 1000, 2) == [3, 4]
    assert site.read("sum", 900, 7) == [2]


@pytest.mark.case("R4.7", capability="ordering")
def test_a_late_sample_at_the_seal_rises_from_the_sealed_past(bench):
    site = Gateway(bench)
    site.put((0, 100), (10, 120), (10, None, 1), (5000, 170))
    site.sweep(1800, raw=0, total=0)
    site.sweep(5000, raw=2000, total=2000)
    site.restart()
    site.put((2700, 130))
    assert site.read("rise", 2700, count=3) == [30, 0, 40]
    site.put((2700, None, 1))
    assert site.read("rise", 2700, count=3) == [0, 0, 70]


@pytest.mark.case("R4.8", "R4.7")
def test_gone_and_final_windows(bench):
    site = Gateway(bench)
    site.put((0, 1), (900, 3), (1800, 7))
    site.sweep(2700, raw=900, total=1800)
    assert site.read("state max rise", count=3) == [("gone", None, 0), ("final", 3, 2), ("closed", 7, 4)]


@pytest.mark.case("R4.8", "F4")
def test_a_window_across_the_floor_is_gone(bench):
    site = Gateway(bench)
    site.put((0, 1), (900, 3))
    site.sweep(900, raw=0, total=0)
    assert site.read("state n last", step=1800) == [("gone", 0, None)]


@pytest.mark.case("R4.12")
def test_a_killed_sweep_is_whole_or_absent(bench):
    wire = bench.tripwire()
    site = Gateway(bench, tripwire=wire)
    for point in itertools.count(1):
        start = point * 1800
        site.at(start + 1800)
        site.put((start, 1), (start + 900, 2))
        site.do("keep", raw=0)
        wire.kill_at(point)
        with contextlib.suppress(OSError):
            site.do("sweep")
        wire.disarm()
        site.restart(tripwire=wire)
        assert site.read("sum state", start, count=2) in (
            [(1, state), (2, state)] for state in ("final", "closed")
        )
        site.do("sweep")
        assert site.read("sum", start, count=2) == [1, 2]
        if not wire.tripped:
            break


@pytest.mark.case("R4.9", capability="bounded-resources")
def test_sealed_samples_give_up_their_space(bench):
    site, dice = Gateway(bench), random.Random(1)
    for start in range(0, 100_000, 2500):
        site.at(start + 2500)
        site.put(*[(start + second, dice.getrandbits(39)) for second in range(2500)])
        site.sweep(start + 2500, raw=0)
    assert site.read("n", step=108_000) == [100_000]
    site.daemon.kill()
    files = [path for path in bench.data.rglob("*") if not path.name.endswith(("-wal", "-shm"))]
    assert sum(path.stat().st_size for path in files) < 2**20


@pytest.mark.case("R4.10", "R4.11", capability="bounded-resources")
def test_a_long_series_costs_neither_time_nor_memory(bench):
    site = Gateway(bench)

    def chatter(start):
        before = site.daemon.cpu_seconds
        for second in range(start, start + 40):
            site.put((second, 1, 1))
            assert site.read("sum", second, 1) == [1]
        return site.daemon.cpu_seconds - before

    site.put((0, 1), series="few")
    site.read("n", series="few")
    site.do("keep", series="few", raw=0)
    site.do("sweep", series="few")
    small = site.daemon.peak_memory
    short = chatter(0)
    for start in range(0, 100_000, 5000):
        site.put(*[(second, second + 1000) for second in range(start, start + 5000)])
    assert chatter(75_000) < 4 * short + 0.3
    site.restart()
    assert site.read("n", step=180_000) == [100_000]
    site.sweep(180_000, raw=0)
    assert site.daemon.peak_memory < small + 12 * 2**20
