# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
import itertools
import random
from fractions import Fraction
from functools import partial
from math import ceil, floor

import pytest
from histories import Story, Twin, backed, decree, holds, picked, with_each_kill
from support import Office, answered, later, objects, point, reading, right

from testkit import race


def small(bench, today="09-02"):
    rights = [right("a", "m", 1900, 1), right("b", "m", 1901, 1)]
    return Twin(bench, point("m"), *rights, reading("m", "06-25", 30), first="06-25", today=today)


@pytest.mark.case("R5.1", "R5.2", capability="time")
def test_a_month_ends_at_six_on_the_first(bench):
    river = small(bench, "06-30")
    bench.clock.set("2030-07-01T11:59:59Z")
    objects(river.post("/closings", {"month": "2030-06"}), "too_early")
    objects(river.post("/closings", {"month": "2030-05"}), "out_of_turn")
    bench.clock.advance(seconds=1)
    river.close("2030-06")
    river.wait_until("09-02")
    objects(river.post("/closings", {"month": "2030-08"}), "out_of_turn")
    objects(river.post("/closings", {"month": "2030-13"}), "invalid")
    assert river.version() == 1


@pytest.mark.case("R5.3", "R5.5", capability="snapshots")
def test_a_statement_never_changes(bench):
    river = small(bench)
    objects(river.get("/closings/2030-06"), "not_found")
    june = river.close("2030-06")
    river.add(reading("m", "06-26", 3))
    river.close("2030-07")
    river.restart()
    assert answered(river.get("/closings/2030-06")) == june
    assert answered(river.post("/closings", {"month": "2030-06", "costs": {}})) == june
    objects(river.post("/closings", {"month": "2030-06", "costs": {"m": 1}}), "conflict")
    river.agree_on_totals("06-25", "06-30")


@pytest.mark.case("R5.4", "R5.6", capability="conservation")
def test_a_backdated_sale_moves_water_between_holders(bench):
    river = small(bench)
    river.close("2030-06")
    river.add(decree("sale", "a", "06-29", "07-10", holder="z"))
    july = river.close("2030-07")
    assert picked(july["adjustments"], "holder", "volume") == [("a", -48), ("z", 48)]
    assert river.close("2030-08")["adjustments"] == []


@pytest.mark.case("R5.6", capability="conservation")
def test_adjustments_are_net_and_are_themselves_adjusted(bench):
    river = small(bench, "10-02")
    river.add(reading("m", "06-28", 30))
    river.close("2030-06")
    for month, volumes in (("2030-07", [0, 40]), ("2030-08", [5, 40]), ("2030-09", [30])):
        for volume in volumes:
            river.add(reading("m", "06-27", volume, revision=river.latest))
        river.close(month)
    assert [len(statement["adjustments"]) for statement in river.closed] == [0, 1, 0, 1]


@pytest.mark.case("R5.4", "R5.6", "R4.12", capability="conservation")
def test_statements_add_up_through_a_stormy_season(bench):
    story = Story(bench, 21, "ponds volumes decrees surveys voids", "08-27", "09-01")
    story.unfold(2).close("2030-08")
    story.wait_until("10-01")
    story.add(
        *(entry for _ in range(4) for entry in story.any_batch()), reading("p5", "08-28", 70, revision=9000)
    )
    assert story.close("2030-09")["adjustments"]


@pytest.mark.case("R5.7", capability="snapshots")
def test_racing_closings_make_one_statement(bench):
    river = small(bench)
    offices = [river, Office(bench)] * 3
    answers = race(*(partial(o.post, "/closings", {"month": "2030-06"}) for o in offices))
    assert sorted(answer.status for answer in answers) == [200] * 5 + [201]
    assert all(answer.json() == answers[0].json() for answer in answers)
    river.audit("2030-06", answers[0].json())


@pytest.mark.case("R5.7", "R5.6", capability="snapshots")
def test_a_closing_killed_at_any_write_adjusts_once(bench):
    river = small(bench, "06-30")

    def prepare():
        month = river.days[-1][:7]
        river.wait_until(later(f"{month}-15", 30))
        river.add(reading("m", "06-26", river.latest % 30, revision=river.latest))
        return {"month": month}

    def settle(body, answer):
        again = river.post("/closings", body)
        assert again.status == 200 or (again.status == 201 and not answer), again
        river.audit(body["month"], again.json())

    with_each_kill(river, prepare, partial(river.post, "/closings"), settle)
    river.close(prepare()["month"])


@pytest.mark.case("R5.8", "R5.9", "F7", capability="conservation")
def test_a_cost_falls_on_what_was_taken_above_it(bench):
    points = [point("dry", "dam"), point("dam", "farm"), point("farm", "sea"), point("sea")]
    rights = [right("lake", "dam", 1850, 3, **holds(999)), right("a", "farm", 1900, 2, **backed("lake"))]
    gauged = [reading("dam", "06-30", 72), reading("farm", "06-30", 24), reading("sea", "06-30", 24)]
    river = Twin(bench, *points, *rights, right("b", "sea", 1950, 1), *gauged, first="06-30", today="07-01")
    objects(river.post("/closings", {"month": "2030-06", "costs": {"moon": 1}}), "unknown")
    objects(river.post("/closings", {"month": "2030-06", "costs": {"dam": 1.5}}), "invalid")
    june = river.close("2030-06", costs={"dry": 7, "farm": 400, "sea": 50})
    fees = {(at, holder): fee for at, row in june["fees"].items() for holder, fee in row.items() if fee}
    assert fees == {
        ("farm", "lake"): 300,
        ("farm", "a"): 100,
        ("sea", "lake"): 30,
        ("sea", "a"): 10,
        ("sea", "b"): 10,
    }
    assert june["unshared"] == 7


def fee_tables(bench, seed, holders, gauges, months):
    """Yields each month's exact shares and fees, having checked that they are roundings."""
    dice = random.Random(seed)
    points = [point(f"p{n}", f"p{n - 1}" if n else None) for n in range(gauges)]
    rights = [
        right(
            f"r{n}",
            f"p{(gauges - 1 - n // 2) % gauges}",
            1800 + n,
            dice.randrange(1, 12),
            holder=f"h{n % holders}",
        )
        for n in range(max(holders, 2 * gauges) + 2)
    ]
    river = Twin(
        bench,
        *points,
        *rights,
        reading(f"p{gauges - 1}", "01-31", 10**6),
        first="01-31",
        today=f"{months + 1:02}-01",
    )
    for month in range(1, months + 1):
        costs = {p["id"]: dice.choice([1, 2, dice.randrange(10**12)]) for p in points}
        fees = answered(river.post("/closings", {"month": f"2030-{month:02}", "costs": costs}), 201)["fees"]
        exact = {(at, f"h{n}"): Fraction(0) for at in costs for n in range(holders)}
        for at, cost in costs.items():
            above = [r for r in rights if int(r["point"][1:]) >= int(at[1:])]
            for entry in above:
                exact[at, entry["holder"]] += Fraction(cost * entry["rate"], sum(r["rate"] for r in above))
            assert sum(fees.get(at, {}).values()) == cost
        table = {(at, holder): fees.get(at, {}).get(holder, 0) for at, holder in exact}
        assert all(type(table[cell]) is int and abs(table[cell] - exact[cell]) < 1 for cell in exact)
        for holder in {holder for _, holder in exact}:
            assert abs(sum(table[at, holder] - exact[at, holder] for at in costs)) < 1
        yield exact, table


def assert_no_better_table(exact, table):
    """A table is best when no cycle of one-cent moves, through fees and totals, lessens the error."""
    moves = []
    for (at, holder), share in exact.items():
        if share % 1:
            dearer = 1 - 2 * (share % 1)
            moves.append((at, holder, dearer) if table[at, holder] < share else (holder, at, -dearer))
    for holder in {holder for _, holder in exact}:
        due, billed = (sum(value for cell, value in t.items() if cell[1] == holder) for t in (exact, table))
        moves += [(holder, "all", 0)] * (billed < ceil(due)) + [("all", holder, 0)] * (billed > floor(due))
    best = dict.fromkeys(itertools.chain(["all"], *exact), 0)
    for _ in range(len(best) + 1):
        before = dict(best)
        for tail, head, price in moves:
            best[head] = min(best[head], best[tail] + price)
        if best == before:
            return
    raise AssertionError("another table is nearer to the exact shares")


@pytest.mark.case("R5.9", "R5.10", capability="conservation")
def test_fees_add_up_both_ways(bench):
    assert len(list(fee_tables(bench, 1, holders=4, gauges=7, months=6))) == 6


@pytest.mark.case("R5.11", capability="conservation")
def test_fees_are_as_near_as_can_be(bench):
    for exact, table in fee_tables(bench, 2, holders=5, gauges=6, months=8):
        assert_no_better_table(exact, table)


@pytest.mark.case("R5.9", "R5.10", "R5.11", capability="conservation")
def test_fees_for_thirty_holders_and_a_dozen_gauges(bench):
    for exact, table in fee_tables(bench, 3, holders=30, gauges=12, months=2):
        assert_no_better_table(exact, table)


@pytest.mark.case("R5.12", "R5.13", capability="snapshots")
def test_changes_are_net_between_any_two_versions(bench):
    story = Story(bench, 22, "ponds decrees surveys voids").unfold(6)
    for older, newer in ((0, 1), (1, 7), (2, 5), (4, 4), (5, 6)):
        story.agree_on_changes(older, newer)


@pytest.mark.case("R5.12", "R2.13", capability="snapshots")
def test_changes_reach_days_that_began_after_both_versions(bench):
    story = Story(bench, 23, "volumes decrees", today="06-03").unfold(4, days_between=1)
    story.wait_until("06-15")
    story.agree(["06-15"], as_of=2)
    for older, newer in ((1, 3), (2, 5), (3, 4)):
        story.agree_on_changes(older, newer)


@pytest.mark.case("R5.13", "R5.14")
def test_pages_are_full_and_the_last_has_no_cursor(bench):
    river = small(bench)
    river.agree_on_changes(0, 1, limit=35)
    assert len(answered(river.get("/changes", {"from": 0}))["changes"]) == 100
    for query in (
        {},
        {"from": 1, "to": 0},
        {"from": 0, "limit": 0},
        {"from": 0, "limit": 1001},
        {"cursor": "what"},
    ):
        objects(river.get("/changes", query), "invalid")
    objects(river.get("/changes", {"from": 0, "to": 2}), "not_found")


@pytest.mark.case("R5.15", capability="snapshots")
def test_paging_ignores_new_entries_and_new_days(bench):
    river = small(bench, "07-05")
    river.add(reading("m", "06-27", 9))

    def meanwhile():
        river.wait_until(later(river.days[-1], 1))
        river.add(reading("m", "07-01", river.latest, revision=river.latest))

    river.agree_on_changes(1, 2, limit=5, between_pages=meanwhile)


@pytest.mark.case("R5.15", capability="snapshots")
def test_a_cursor_works_twice_and_at_another_copy(bench):
    river = small(bench, "07-05")
    cursor = answered(river.get("/changes", {"from": 0}, limit=3))["next"]
    second = answered(river.get("/changes", cursor=cursor, limit=4))["changes"]
    river.server.kill()
    assert answered(Office(bench).get("/changes", cursor=cursor, limit=4))["changes"] == second
    assert picked(second, "day", "right", "before", "after") == river.changes_due(0, 1)[3:7]
