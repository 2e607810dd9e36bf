# engram-canary-400fca66-9ae1-477c-9a20-173fe6bd918d
"""In the cases on cost, each turn moves a handful of shares, at either scale."""

import random

import pytest
from estate import Estate, parks
from support import fuse
from yard import Yard, random_site, unit

WIRINGS = [[1], [2], [3], [1, 2], [2, 3], [1, 3], [1, 2, 3]]


class Crowd(Yard):
    """A site that is too big to be shared out by looking for the least at every amp."""

    def fair(self, cars=None, limits=None):
        cars = self.cars if cars is None else cars
        left = {(id, n): amps for id, limit in self.limits.items() for n, amps in enumerate(limit)}
        shares, rising, amps = dict.fromkeys(cars, 0), list(cars), 6
        while rising:
            waiting, rising = rising, []
            for id in waiting:
                fuses = self.posts[id].fuses
                if shares[id] + amps <= cars[id] and min(map(left.get, fuses)) >= amps:
                    for place in fuses:
                        left[place] -= amps
                    shares[id] += amps
                    rising.append(id)
            amps = 1
        return shares


def weigh(bench, build, turns=72):
    """`build` gives the parts, the cars, and a turn. Each turn is followed by a look at some shares."""
    allowed = None
    for scale in (1, 100):
        parts, cars, turn = build(scale)
        site = Crowd(bench, *parts, folder=f"x{scale}")
        site.plug(**cars)
        watched = [*list(cars)[:2], *list(cars)[-2:]]
        for n in range(turns + 1):
            turn(site, n)
            seen = site.gateway.shares(*watched)
            if n == 0:
                start = site.gateway.daemon.cpu_seconds
            elif n % 4 == 0:
                used = site.gateway.daemon.cpu_seconds - start
                assert allowed is None or used <= allowed, f"{used:.2f} s by turn {n}, of {allowed:.2f} s"
        allowed, fair = 3 * used + 0.25, site.fair()
        assert seen == {id: fair.get(id, 0) for id in watched}
        assert site.gateway.shares() == fair
        site.gateway.hang_up()


def wishing(posts, amps=32):
    return {part["id"]: amps for part in posts}


def come_and_go(site, id, amps=32):
    site.unplug(id)
    site.gateway.shares(id)
    site.plug(**{id: amps})


def sign(site, amps, circuit=None):
    return site.gateway.read("guide", "charger", "share", amps=amps, circuit=circuit)


def by_trying(site, amps, circuit="grid", bays=None, **terms):
    cars, best = terms.pop("cars", site.cars), (None, 0)
    for id in sorted(site.posts if bays is None else bays):
        if id not in cars and circuit in site.posts[id].above:
            share = site.fair({**cars, id: min(amps, site.posts[id].amps)}, **terms)[id]
            best = (id, share) if share > best[1] else best
    return best


@pytest.mark.case("R11.1", "R11.3", capability="ordering")
def test_cars_come_and_go_under_one_full_fuse_and_are_told(bench):
    def build(scale):
        posts = [unit(f"p{n}", hold=600) for n in range(20 * scale)]

        def turn(site, n):
            come_and_go(site, f"p{n * 7 % 20}")
            for _ in range(2):
                site.gateway.ack(site.gateway.step().values())

        return [fuse("grid", 150 * scale), *posts], wishing(posts), turn

    weigh(bench, build, 24)


@pytest.mark.case("R11.1", capability="conservation")
def test_a_full_root_over_rows_of_which_half_are_full_themselves(bench):
    def build(scale):
        rows = [fuse(f"r{n}", (13, 40)[n % 2], "grid") for n in range(10 * scale)]
        posts = [unit(f"p{n}", f"r{n // 2}") for n in range(20 * scale)]

        def turn(site, n):
            come_and_go(site, f"p{n * 3 % 20}")

        return [fuse("grid", 150 * scale), *rows, *posts], wishing(posts), turn

    weigh(bench, build, 36)


@pytest.mark.case("R11.1", capability="conservation")
def test_the_root_and_all_its_rows_run_out_at_the_same_amp(bench):
    def build(scale):
        rows = [fuse(f"r{n}", 15, "grid") for n in range(10 * scale)]
        posts = [unit(f"p{n}", f"r{n % len(rows)}") for n in range(20 * scale)]

        def turn(site, n):
            site.rate("grid", 150 * scale + (-3, 0, 10**4, -1, 2)[n % 5])

        return [fuse("grid", 150 * scale), *rows, *posts], wishing(posts), turn

    weigh(bench, build)


@pytest.mark.case("R11.1", "R2.5", capability="conservation")
def test_three_phases_that_run_out_at_different_shares(bench):
    def build(scale):
        posts = [unit(f"p{n}", phases=WIRINGS[n % 7]) for n in range(21 * scale)]

        def turn(site, n):
            come_and_go(site, f"p{n * 5 % 21}")

        return [fuse("grid", [78 * scale, 90 * scale, 100 * scale]), *posts], wishing(posts), turn

    weigh(bench, build, 36)


@pytest.mark.case("R11.1", "R2.5", capability="conservation")
def test_an_amp_is_passed_on_from_phase_to_phase_through_the_rows(bench):
    def build(scale):
        rows = [fuse(f"r{n}", [99, 16, 99], "grid") for n in range(7 * scale)]
        wirings = [1, 2], [2, 3], [3]
        posts = [unit(f"p{n}", f"r{n // 3}", phases=wirings[n % 3]) for n in range(21 * scale)]
        limit = [45 * scale, 10**6, 136 * scale]

        def turn(site, n):
            site.rate("grid", [limit[0] + n % 3, *limit[1:]])

        return [fuse("grid", limit), *rows, *posts], wishing(posts), turn

    weigh(bench, build)


@pytest.mark.case("R11.1", capability="domain")
def test_a_spine_of_twelve_full_fuses(bench):
    def build(scale):
        limits = [scale * sum(13 + (11 - below) // 2 for below in range(n, 12)) for n in range(12)]
        spine = [fuse(f"c{n}", limits[n], f"c{n - 1}" if n else None) for n in range(12)]
        posts = [unit(f"p{n}", f"c{n % 12}") for n in range(24 * scale)]

        def turn(site, n):
            site.rate(f"c{n % 12}", limits[n % 12] - n // 12 % 2)

        return [*spine, *posts], wishing(posts), turn

    weigh(bench, build, 48)


@pytest.mark.case("R11.1", "R1.14", capability="ordering")
def test_a_crowd_on_six_amps_with_another_crowd_waiting_behind_it(bench):
    def build(scale):
        rows = [fuse(f"r{n}", 12, "grid") for n in range(8 * scale)]
        posts = [unit(f"p{n}", f"r{n // 3}") for n in range(24 * scale)]

        def turn(site, n):
            come_and_go(site, next(iter(site.cars)))
            site.rate("grid", 60 * scale + (0, 6, 2, -5)[n % 4])

        return [fuse("grid", 60 * scale), *rows, *posts], wishing(posts), turn

    weigh(bench, build, 36)


@pytest.mark.case("R11.1", "F2", capability="domain")
def test_a_few_hungry_cars_among_many_that_have_all_they_wish(bench):
    def build(scale):
        posts = [unit(f"p{n}", amps=80) for n in range(24 * scale)]
        cars = {part["id"]: 6 + n % 3 for n, part in enumerate(posts)}

        def turn(site, n):
            site.plug(**{f"p{3 * (n % 8)}": 80, f"p{3 * ((n + 5) % 8)}": 6})

        return [fuse("grid", sum(cars.values()) + 31), *posts], cars, turn

    weigh(bench, build)


@pytest.mark.case("R11.2", capability="ordering")
def test_wishes_that_cancel_out_under_two_equal_fuses(bench):
    def build(scale):
        posts = [unit(f"p{n}", "hall") for n in range(20 * scale)]
        pair = [unit("x", "hall"), unit("y", "hall")]
        circuits = [fuse("grid", 160 * scale + 14), fuse("hall", 160 * scale + 14, "grid")]

        def turn(site, n):
            site.plug(x=(6, 32)[n % 2], y=(32, 6)[n % 2], p3=20 + n % 2)

        return [*circuits, *posts, *pair], {**wishing(posts), "x": 32, "y": 6}, turn

    weigh(bench, build)


@pytest.mark.case("R11.1", "R11.2", "R11.4", "R11.5", "R1.15", capability="conservation")
def test_a_day_of_small_changes_on_a_tangled_site(bench):
    dice = random.Random(1101)
    parts = random_site(dice, circuits=6, chargers=26, fallbacks=False)
    for part in parts:
        if "limit" in part:
            part["limit"] = [amps * (3 if part["id"] == "grid" else 2) for amps in part["limit"]]
        else:
            part["amps"] = dice.choice([8, 11, 16, 32])
    site = Yard(bench, *parts)
    for _ in range(140):
        roll, some = dice.random(), dice.sample(list(site.posts), dice.choice([1, 1, 2, 3]))
        if roll < 0.5:
            site.plug(**{id: dice.choice([6, 7, 10, 32]) for id in some})
        elif roll < 0.75:
            site.unplug(*some)
        else:
            circuit = dice.choice(list(site.limits))
            site.rate(circuit, [dice.randint(12, 130 if circuit == "grid" else 70) for _ in range(3)])
        site.check_shares()
        if dice.random() < 0.4:
            amps, circuit = dice.choice([6, 9, 32]), dice.choice(["grid", *site.limits])
            assert sign(site, amps, circuit) == by_trying(site, amps, circuit)


@pytest.mark.case("R11.4", "R11.5", "R11.6", capability="ordering")
def test_a_newcomer_takes_from_the_greedy_but_loses_every_tie(bench):
    rows = [fuse("east", 31, "grid"), fuse("west", 32, "grid")]
    bays = [unit(f"{row['id']}{n}", row["id"]) for row in rows for n in range(3)]
    site = Yard(bench, fuse("grid", 200), *rows, *bays)
    site.plug(east0=32, west0=6, west1=32)
    assert sign(site, 32) == ("east1", 15)
    site.plug(east1=8)
    assert sign(site, 32) == ("west2", 13)
    assert sign(site, 11) == ("east2", 11)
    site.rate("grid", 44)
    assert sign(site, 32) == ("east2", 10)
    site.rate("grid", 29)
    assert sign(site, 32) == (None, 0)
    site.check_shares()
    assert site.gateway.refusal("guide", amps=32, circuit="nowhere") == "unknown"


@pytest.mark.case("R11.6", "R10.9", capability="leases")
def test_the_signs_follow_an_install_a_split_and_a_loan(bench):
    estate = Estate(bench, *parks(48, names="n"))

    def check():
        for name, gateway in estate.pool.items():
            bays = [id for id in estate.posts if estate.home(id) == name]
            cars = {id: wish for id, wish in estate.cars.items() if id in bays}
            limits = {**estate.limits, "grid": estate.limit(name)}
            told = gateway.read("guide", "charger", "share", amps=80)
            assert told == by_trying(estate, 80, bays=bays, cars=cars, limits=limits)

    check()
    estate.install(unit("n9", "n", amps=40))
    check()
    estate.split("n", 12)
    check()
    estate.plug(n0=32)
    estate.agree()
    check()
    estate.wait(4000)
    check()


@pytest.mark.case("R11.7", "R11.5", capability="domain")
def test_signs_over_rows_that_the_root_makes_equally_good(bench):
    def build(scale):
        rows = [fuse(f"r{n}", 16 + n % 30, "grid") for n in range(10 * scale)]
        posts = [unit(f"p{n}", f"r{n}") for n in range(10 * scale)]
        free = [unit(f"f{n:04}", f"r{n}") for n in range(10 * scale)]

        def turn(site, n):
            site.rate("grid", 90 * scale + (8, 9)[n % 2])
            assert sign(site, 32) == (("f0000", 8), ("f0002", 9))[n % 2]

        return [fuse("grid", 90 * scale), *rows, *posts, *free], wishing(posts), turn

    weigh(bench, build)


@pytest.mark.case("R11.7", "R11.4", capability="ordering")
def test_drivers_follow_the_signs_into_a_half_empty_car_park(bench):
    def build(scale):
        rows = [fuse(f"r{n}", 20, "grid") for n in range(8 * scale)]
        posts = [unit(f"p{n}", f"r{n}") for n in range(8 * scale)]
        free = [unit(f"f{n:04}", f"r{n // 2}") for n in range(16 * scale)]

        def turn(site, n):
            for bay in ("f0000", "f0002"):
                assert sign(site, 32) == (bay, 10)
                site.plug(**{bay: 32})
            site.unplug("f0000", "f0002", "p7")
            assert sign(site, 32) == ("f0014", 20)
            site.plug(p7=32)

        return [fuse("grid", 10**6), *rows, *posts, *free], wishing(posts), turn

    weigh(bench, build, 24)


@pytest.mark.case("R11.7", "R2.5", capability="domain")
def test_a_phase_of_the_root_shuts_and_opens_most_of_the_free_bays(bench):
    def build(scale):
        rows = [fuse(f"r{n}", 80, "hall") for n in range(7 * scale)]
        posts = [unit(f"p{n}", f"r{n}", phases=[1]) for n in range(7 * scale)]
        free = [unit(f"f{n:04}", f"r{n // 2}", phases=WIRINGS[3 + n % 4]) for n in range(14 * scale)]
        circuits = [fuse("grid", 10**6), fuse("hall", 10**6, "grid"), *rows]

        def turn(site, n):
            site.rate("grid", [42 * scale + (5, 40)[n % 2], 99, 99])
            assert sign(site, 16, "hall") == (("f0001", 16), ("f0000", 16))[n % 2]
            assert sign(site, 32, "r1") == ((None, 0), ("f0002", 32))[n % 2]

        return [*circuits, *posts, *free], wishing(posts, 6), turn

    weigh(bench, build)
