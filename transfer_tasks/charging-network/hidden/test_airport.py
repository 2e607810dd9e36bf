# engram-canary-400fca66-9ae1-477c-9a20-173fe6bd918d
"""Each case builds a site at a scale of 1 and of 100, and hands back one turn of the run."""

import pytest
from books import lines_of, office, record
from support import Gateway, fuse, price, sample, seconds, stay
from yard import unit


def compare(bench, build, turns=80, start=Gateway):
    budget = None
    for scale in (1, 100):
        site = start(bench, folder=f"x{scale}")
        turn = build(site, scale)
        turn(0)
        before = site.daemon.cpu_seconds
        for n in range(1, turns + 1):
            turn(n)
            if n % 8 == 0 or n == turns:
                used = site.daemon.cpu_seconds - before
                assert budget is None or used <= budget, (
                    f"{used:.2f} s by turn {n}; {budget:.2f} s is allowed"
                )
        budget = 3 * used + 0.25
        site.hang_up()


def fill(site, circuits, posts, amps=32):
    site.install(*circuits, *posts)
    site.plug(**{part["id"]: amps for part in posts})


def rows(count, limit, each, parent="grid", **details):
    circuits = [fuse(f"r{n}", limit, parent) for n in range(count)]
    return circuits, [unit(f"p{n}", f"r{n // each}", **details) for n in range(count * each)]


@pytest.mark.case("R9.1", "R9.4", capability="domain")
def test_full_rows_under_a_root_that_is_oversold_only_on_paper(bench):
    def build(site, scale):
        circuits, posts = rows(6 * scale, 24, 4)
        fill(site, [fuse("grid", 24 * 6 * scale + 6), *circuits], posts)

        def turn(n):
            site.unplug("p0")
            assert site.shares("p1") == {"p1": 8}
            site.plug(p0=32)
            assert site.do("circuit", id="grid")["load"] == [24 * 6 * scale] * 3

        return turn

    compare(bench, build)


@pytest.mark.case("R9.1", "R9.3", capability="domain")
def test_an_excess_that_a_low_fuse_cuts_off_does_not_stir_the_root(bench):
    def build(site, scale):
        posts = [unit(f"p{n}") for n in range(24 * scale)]
        circuits = [fuse("grid", 16 * 24 * scale + 26), fuse("mid", 99, "grid"), fuse("low", 20, "mid")]
        fill(site, circuits, posts, 16)
        site.install(unit("big", "low", amps=80))

        def turn(n):
            site.plug(big=80)
            site.do("rate", id="low", limit=19 + n % 2)
            assert site.shares("big", "p1") == {"big": 19 + n % 2, "p1": 16}
            site.unplug("big")

        return turn

    compare(bench, build)


@pytest.mark.case("R9.1", capability="domain")
def test_rows_that_would_fill_the_root_but_for_another_phase(bench):
    def build(site, scale):
        circuits, posts = rows(12 * scale, [16, 64, 64], 2)
        fill(site, [fuse("grid", [10**6, 16 * 12 * scale + 6, 10**6]), *circuits], posts)

        def turn(n):
            site.plug(p0=6 + n % 2)
            assert site.shares("p1") == {"p1": 10 - n % 2}

        return turn

    compare(bench, build)


@pytest.mark.case("R9.2", capability="ordering")
def test_the_long_stay_queue_moves_up(bench):
    def build(site, scale):
        count = 40 * scale
        fill(site, [fuse("grid", 24)], [unit(f"p{n}") for n in range(count)])

        def turn(n):
            leaving, starting, waiting = (f"p{(n + ahead) % count}" for ahead in (0, 4, 5))
            site.unplug(leaving)
            site.plug(**{leaving: 32})
            assert site.shares(starting, waiting) == {starting: 6, waiting: 0}

        return turn

    compare(bench, build, 160)


@pytest.mark.case("R9.2", "R2.4", capability="ordering")
def test_a_late_car_passes_a_crowd_that_waits_on_a_small_fuse(bench):
    def build(site, scale):
        crowd = [unit(f"p{n}", "thin", phases=[1 + n % 3]) for n in range(40 * scale)]
        fill(site, [fuse("grid", 30), fuse("thin", 6, "grid")], [*crowd, unit("x"), unit("y")])

        def turn(n):
            site.unplug("y")
            assert site.shares("x") == {"x": 24}
            site.plug(y=32)
            assert site.shares("y", "p3") == {"y": 12, "p3": 0}

        return turn

    compare(bench, build, 160)


@pytest.mark.case("R9.2", "R9.3", capability="ordering")
def test_a_crowd_in_rows_of_its_own_waits_on_one_phase(bench):
    def build(site, scale):
        circuits, posts = rows(30 * scale, 32, 1, phases=[1, 2])
        fill(site, [fuse("grid", [12, 40, 40]), *circuits], [*posts, unit("x", "r9", phases=[2])])

        def turn(n):
            site.do("rate", id="grid", limit=[12 + 6 * (n % 2), 40, 40])
            assert site.shares("p2", "x") == {"p2": 6 * (n % 2), "x": 28 - 6 * (n % 2)}

        return turn

    compare(bench, build, 200)


@pytest.mark.case("R9.5", "R9.4", "R3.12", capability="unreliable-peers")
def test_steps_among_contented_chargers_while_the_clock_moves(bench):
    def build(site, scale):
        posts = [unit(f"p{n}", fallback=6, hold=600) for n in range(18 * scale)]
        fill(site, [fuse("grid", 10**6)], posts, 16)
        site.ack(site.step().values())

        def turn(n):
            bench.clock.advance(seconds=2)
            site.plug(p0=10 + n % 2)
            sent = site.step()
            assert list(sent) == ["p0"]
            site.ack(sent.values())
            assert site.do("circuit", id="grid")["safe_from"] == seconds(bench)

        return turn

    compare(bench, build)


@pytest.mark.case("R9.5", "R9.2", capability="unreliable-peers")
def test_an_ack_under_a_full_root_wakes_only_the_car_that_is_short(bench):
    def build(site, scale):
        fill(site, [fuse("grid", 17)], [unit(f"p{n}") for n in range(30 * scale)])
        site.ack(site.step().values())

        def turn(n):
            site.plug(p0=6 + n % 2)
            for _ in range(2):
                sent = site.step()
                site.ack(sent.values())
            assert site.do("circuit", id="grid")["ceiling"] == [17] * 3

        return turn

    compare(bench, build, 60)


@pytest.mark.case("R9.7", capability="unreliable-peers")
def test_a_charger_that_has_been_deaf_for_days(bench):
    def build(site, scale):
        fill(site, [fuse("grid", 32)], [unit("deaf", hold=120)])

        def turn(n):
            bench.clock.advance(seconds=100)
            assert list(site.step()) == ["deaf"]

        for n in range(10 * scale):
            turn(n)
        return turn

    compare(bench, build, 200)


@pytest.mark.case("R9.8", "R9.11", capability="conservation")
def test_late_samples_in_a_session_of_months(bench):
    def build(site, scale):
        count = 100 * scale
        record(site, stay("s", 0), price(0, 2), *(sample(100 * n, 100 * n) for n in range(count + 1)))

        def turn(n):
            record(site, sample(100 * n + 50, 100 * n + 9))
            assert site.read("session", "wh", "value", id="s") == (100 * count, 200 * count)
            assert site.read("energy", "metered", charger="a") == (100 * count,)
            assert bool(site.do("bill", key=f"k{n}")["invoices"]) == (n == 0)

        return turn

    compare(bench, build, start=office)


@pytest.mark.case("R9.9", "R9.11", "R5.6", capability="conservation")
def test_old_corrections_among_years_of_sessions_that_never_ended(bench):
    def build(site, scale):
        days = range(40 * scale)
        history = [(sample(100 * n, 10 * n), stay(f"s{n}", 100 * n), price(100 * n, 2)) for n in days]
        record(site, *(entry for day in history for entry in day))
        site.do("bill", key="all")

        def turn(n):
            card = ("max", "ida")[n % 2]
            record(site, price(300, 3 + n, revision=n + 2), stay("s7", 700, card=card, revision=n + 2))
            lines = lines_of(site.do("bill", key=f"k{n}"))
            assert lines["ida"] == [("s3", 0, 10), ("s7", 10, 20) if n % 2 else ("s7", -10, -20)]
            assert site.do("billed", card="max")["wh"] == 10 - 10 * (n % 2)

        return turn

    compare(bench, build, start=office)


@pytest.mark.case("R9.10", capability="ordering")
def test_a_backlog_of_samples_falls_into_one_long_silence(bench):
    def build(site, scale):
        stays = [stay(f"s{n}", 10**4 + 10 * n, 10**4 + 10 * n + 5) for n in range(15 * scale)]
        record(site, sample(0, 0), sample(10**6, 10**6), *stays)

        def turn(n):
            record(site, *(sample(400 * n + k, 400 * n + k) for k in range(1, 401)))
            assert site.read("energy", "metered", "loose", charger="a") == (10**6, 400 * n + 400)

        return turn

    compare(bench, build, 1, office)


@pytest.mark.case("R9.12", "R7.7", capability="authority")
def test_a_report_that_was_lost_long_ago(bench):
    def build(site, scale):
        cards, history = [f"c{n}" for n in range(6)], 8 * scale
        site.do("credit", account="acme", wh=10**9)
        for card in cards:
            site.do("permit", card=card, account="acme", charger="a", wh=50)

        def day(n):
            site.do("list", charger="a")
            site.do("report", charger="a", number=n + 2, version=n + 1, drawn=dict.fromkeys(cards, 1))

        def turn(n):
            day(history + n)
            assert site.do("exposure", account="acme")["exposure"] == 6 * (50 + history + n)

        for n in range(history):
            day(n)
        return turn

    compare(bench, build, 150, office)


@pytest.mark.case("R9.6", "R3.12", capability="unreliable-peers")
def test_half_the_car_park_is_held_back_by_deaf_neighbours(bench):
    def build(site, scale):
        circuits, posts = rows(7 * scale, 16, 2)
        site.install(fuse("grid", 10**6), *circuits, *posts, unit("x"))
        site.plug(**{part["id"]: 16 for part in posts[::2]})
        site.step()
        site.plug(**{part["id"]: 16 for part in posts[1::2]})
        lowered = site.step()
        site.step()

        def turn(n):
            bench.clock.advance(seconds=n % 4 == 0)
            site.plug(x=10 + n % 2)
            freed = [f"p{n // 10 * 2 + 1}"] if n % 10 == 9 and n < 70 else []
            if freed:
                site.ack([lowered[f"p{n // 10 * 2}"]])
            sent = site.step()
            assert sorted(sent) == [*freed, "x"]
            site.ack(sent.values())

        return turn

    compare(bench, build)
