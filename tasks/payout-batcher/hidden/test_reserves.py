import pytest
from support import Desk, holds, problem

DAY = 86400


def risky(bench, bp, days):
    desk = Desk(bench).register("ada", "bo")
    desk.must("PUT /sellers/ada/reserve", {"bp": bp, "days": days})
    return desk


def coming(bench, desk):
    """As (days from now, cents)."""
    releases = desk.must("GET /sellers/ada/releases")["releases"]
    return [((entry["at"] - bench.clock.now.timestamp()) / DAY, entry["cents"]) for entry in releases]


@pytest.mark.case("R5.1", "R5.2", capability="conservation")
def test_reserves_round_up_sale_by_sale(bench):
    desk = risky(bench, 1000, 30).register("ada")
    for _ in range(3):
        holds(desk.sell(22, ada=1, bo=1), parts={"ada": 11, "bo": 11})
    desk.seller("ada", reserved=6, available=27)
    desk.books(reserved=6, available=60)
    assert problem(desk.ask("PUT /sellers/ada/reserve", {"bp": 10001, "days": 1})) == (422, "malformed")
    assert problem(desk.ask("PUT /sellers/cy/reserve", {"bp": 1, "days": 1})) == (404, "unknown")


@pytest.mark.case("R5.3")
def test_a_reserve_is_released_on_the_second_by_time_alone(bench):
    desk = risky(bench, 5000, 2)
    desk.sell(4000, id="s", ada=1)
    bench.clock.advance(seconds=2 * DAY - 1)
    desk.sell(4000, id="s", status=200, ada=1)
    assert [payout["cents"] for payout in desk.cut()] == [2000]
    bench.clock.advance(seconds=1)
    assert [payout["cents"] for payout in desk.cut()] == [2000]
    desk.books(reserved=0, available=0, in_flight=4000)


@pytest.mark.case("R5.4", capability="conservation")
def test_a_refund_draws_on_its_own_sales_reserve_only(bench):
    desk = risky(bench, 2000, 10)
    desk.sell(10_000, id="old", ada=1, bo=1)
    bench.clock.advance(days=5)
    desk.sell(10_000, id="new", ada=1)
    desk.cut()
    holds(desk.refund("old", 600), parts={"ada": 300, "bo": 300})
    desk.seller("ada", reserved=2700, available=0)
    desk.refund("old", 2000)
    desk.seller("ada", reserved=2000, available=-300)
    desk.refund("new", 500)
    bench.clock.advance(days=10)
    desk.refund("new", 100)
    desk.seller("ada", reserved=0, available=1100, in_flight=12_000)
    desk.books(collected=16_800)


@pytest.mark.case("R5.5")
def test_releases_are_merged_in_order_and_never_empty(bench):
    desk = risky(bench, 1000, 3)
    for day, sales in enumerate(([100], [200, 300], [400], [500])):
        bench.clock.advance(days=bool(day))
        for cents in sales:
            desk.sell(cents, id=f"c{cents}", ada=1)
    desk.refund("c400", 40)
    assert coming(bench, desk) == [(1, 50), (3, 50)]


@pytest.mark.case("R5.6", "F5", capability="conservation")
def test_new_days_apply_to_what_is_still_held_and_to_nothing_released(bench):
    desk = risky(bench, 1000, 10)
    for cents in (1000, 2000, 3000):
        desk.sell(cents, ada=1)
        bench.clock.advance(days=4)
    holds(desk.must("PUT /sellers/ada/reserve", {"bp": 9000, "days": 30}), reserved=500)
    assert coming(bench, desk) == [(22, 200), (26, 300)]
    holds(desk.must("PUT /sellers/ada/reserve", {"bp": 0, "days": 5}), reserved=300)
    holds(desk.must("PUT /sellers/ada/reserve", {"bp": 0, "days": 50}), reserved=300, available=5700)
