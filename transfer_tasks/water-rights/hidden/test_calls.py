# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
import random
from functools import cache

import pytest
from compact import Call, called
from histories import State, Twin, backed, deal, drains, holds
from oracle import Model, hours_of
from support import Office, answered, begin, dates, later, objects, point, reading, right

from testkit import background, eventually


def one_day_rights(bench, *takings):
    """Each is (day of June, year of priority, volume), on a creek of its own that it leaves dry."""
    entries = [point("line")]
    for day, year, volume in takings:
        name = f"r{day}-{year}"
        entries += [point(name, "line"), right(name, name, year, 1), reading(name, f"06-{day:02}", volume)]
        entries += [reading(name, f"06-{day + 1:02}", 0)]
    return Twin(bench, *entries)


@pytest.mark.case("R12.1", "R12.5")
def test_what_a_call_may_ask(bench):
    river = Twin(bench, point("line"), right("r", "line", 1900, 1), reading("line", "06-01", 30))
    query = {"point": "line", "from": "2030-06-01", "to": "2030-06-05", "days": 5, "volume": 30}
    assert answered(river.get("/calls", query))["cuts"] == []
    for wrong in ({"days": 0}, {"days": 6}, {"volume": 10**15 + 1}, {"volume": None}, {"from": "2030-06-06"}):
        objects(river.get("/calls", query | wrong), "invalid")
    for absent in ({"point": "x"}, {"to": "2030-06-21"}, {"as_of": 0}, {"as_of": 2}):
        objects(river.get("/calls", query | absent), "not_found")
    assert len(called(river, "line", "06-01", "06-05", 1, 10**15)) == 5
    assert river.version() == 1
    river.agree(["06-05"])


@pytest.mark.case("R12.6", "R12.4", capability="conservation")
def test_a_senior_who_must_give_gives_where_it_spares_the_next(bench):
    river = one_day_rights(
        bench, (1, 1900, 5), (2, 1880, 5), (3, 1880, 5), (4, 1920, 5), (5, 1910, 5), (6, 1920, 5)
    )
    assert called(river, "line", "06-01", "06-04", 2, 5) == [("06-02", "r2-1880", 5), ("06-04", "r4-1920", 5)]
    assert called(river, "line", "06-04", "06-06", 2, 5) == [("06-04", "r4-1920", 5), ("06-06", "r6-1920", 5)]


@pytest.mark.case("R12.6", "R12.7", "R12.4", capability="conservation")
def test_small_calls_against_every_possible_answer(bench):
    dice = random.Random(12)
    takings = [(day, year, 1) for day in range(1, 16) for year in dice.sample(range(1900, 1904), day % 2 + 1)]
    river = one_day_rights(bench, *takings)
    for first in river.days[:10]:
        width = dice.randint(2, 4)
        call = Call(river.models[1], "line", first, later(first, 6), width, dice.randint(1, width + 1))
        assert call.judge(answered(river.get("/calls", call.query))) == call.by_trying_all()


@pytest.mark.case("R12.7", "R12.8", capability="ordering")
def test_equal_hardship_is_put_off_and_falls_on_the_last_id(bench):
    rights = [right("a", "line", 1900, 1), right("b", "line", 1900, 1), right("old", "line", 1850, 1)]
    gauged = [reading("line", f"06-{day:02}", 24 + 10 * (day * 3 % 5)) for day in range(1, 15)]
    river = Twin(bench, point("line"), *rights, *gauged)
    for width, owed in ((5, 33), (4, 61), (3, 75), (14, 100)):
        called(river, "line", "06-01", "06-14", width, owed)


@pytest.mark.case("R12.2", "R12.3", "R12.5", capability="time")
def test_cuts_are_made_days_before_and_net_of_what_came_back(bench):
    river = Twin(
        bench,
        *(point("top", "mid", travel=2), point("mid", "line", travel=1), point("line", "sea", travel=3)),
        *(point("sea"), reading("top", "06-01", 90), right("lake", "top", 1800, 1, **holds(60))),
        right("near", "top", 1900, 1, **drains("line", 50)),
        right("far", "top", 1910, 1, **drains("sea", 50)),
        right("town", "sea", 1920, 2, **backed("lake")),
    )
    assert called(river, "line", "06-01", "06-12", 4, 230)[0][0] == "06-01"
    assert called(river, "line", "06-10", "06-20", 3, 190)[0][0] < "06-10"


@pytest.mark.case("R12.6", "R12.1", "R10.4", capability="graphs")
def test_a_deal_on_another_creek_moves_cuts_though_it_moves_no_sheet(bench):
    rights = [right("a", "line", 1900, 1), *(right(name, "side", 1900, 1) for name in "xy")]
    river = Twin(bench, point("line"), point("side"), *rights, deal("a", "x"), reading("line", "06-01", 24))
    assert called(river, "line", "06-01", "06-06", 6, 24) == [("06-06", "a", 24)]
    river.add(deal("x", "y", "06-02", "06-02"))
    assert called(river, "line", "06-01", "06-06", 6, 24) == [("06-02", "a", 24)]
    assert called(river, "line", "06-01", "06-06", 6, 24, as_of=1) == [("06-06", "a", 24)]


@pytest.mark.case("R12.2", "R12.4", "R12.6", "F11", "F12", "F13", capability="snapshots")
def test_calls_on_a_river_with_everything_in_it(bench):
    story = State(bench, 121, "seeps travel returns ponds deals decrees seasons").dig(1).unfold(3)
    for turn in range(12):
        call = Call(story.models[-1], f"p{turn % 6}", "06-02", "06-12", 2 + turn % 4, 0)
        owed = max(call.runs(call.flows)) + max(call.runs(call.most)) // 3
        called(story, f"p{turn % 6}", "06-02", "06-12", call.width, owed, as_of=2 + turn % 4)


class Line(Office):
    """One point, whose rights have a rank each and so are served in turn."""

    def __init__(self, bench, inflows, rates):
        self.days = dates(later("10-30", 1 - len(inflows)), "10-30")
        begin(bench, self.days[0], "10-30")
        super().__init__(bench)
        self.inflows = dict(zip(self.days, inflows, strict=True))
        rights = [right(f"r{n:02}", "line", 1900 + n, rate) for n, rate in enumerate(rates)]
        self.model = Model(self.days[0], [point("line"), *rights])
        changed = [day for n, day in enumerate(self.days) if not n or inflows[n] != inflows[n - 1]]
        self.enter(point("line"), *rights, *(reading("line", day, self.inflows[day]) for day in changed))
        self.sheet("10-30")
        self.figures = cache(self._figures)

    def _figures(self, day):
        flow, rights = self.inflows[day], {}
        for name, terms in self.model.rights.items():
            rights[name] = {"taken": min(flow, terms["rate"] * hours_of(day))}
            flow -= rights[name]["taken"]
        return {"rights": rights, "points": {"line": {"flow": flow}}}

    def cost(self, start, count, width, daily, limit):
        """Of a call that is stopped once it passes the limit."""
        first, last = self.days[start], self.days[start + count - 1]
        call = Call(self.model, "line", first, last, width, daily * width, self.figures)
        before = self.server.cpu_seconds
        asked = background(lambda: self.get("/calls", call.query))
        eventually(lambda: asked.done or self.server.cpu_seconds - before > limit, "the answer")
        spent = self.server.cpu_seconds - before
        assert spent <= limit, f"a call of {count} days passed {limit:.2f} s"
        assert call.judge(answered(asked.result()))
        return spent


@pytest.mark.case("R12.9", "R12.6", "R12.7", capability="conservation")
def test_forty_standings_share_a_rough_season_of_great_volumes(bench):
    dice = random.Random(9)
    rates = [dice.randrange(10**8, 10**9) for _ in range(40)]
    river = Line(bench, [dice.randrange(7 * 10**11) for _ in range(60)], rates)
    for width in (3, 17):
        call = Call(river.model, "line", river.days[0], "10-30", width, width * 23 * 10**10, river.figures)
        call.judge(answered(river.get("/calls", call.query)))


def assert_in_step(bench, inflows, widths, daily):
    """The three rights take 360,000 units on an ordinary day."""
    river = Line(bench, inflows, [3000, 5000, 7000])
    short = river.cost(900, 200, widths[0], daily, 15)
    river.cost(0, 2000, widths[1], daily, 40 * short + 1)


@pytest.mark.case("R12.11", "R12.7", capability="time")
def test_years_of_a_steady_river_by_the_week(bench):
    assert_in_step(bench, [400_000] * 2000, (7, 7), 200_003)


@pytest.mark.case("R12.11", "R12.7", capability="conservation")
def test_years_of_shortage_that_the_junior_can_bear_alone(bench):
    dice = random.Random(13)
    assert_in_step(bench, [dice.randrange(330_000, 440_000) for _ in range(2000)], (30, 30), 105_000)


@pytest.mark.case("R12.11", "R12.6", capability="conservation")
def test_a_few_runs_that_are_years_long(bench):
    dice = random.Random(14)
    assert_in_step(bench, [dice.randrange(500_000) for _ in range(2000)], (193, 1993), 130_000)


@pytest.mark.case("R12.11", "R12.4", capability="time")
def test_years_of_dry_spells(bench):
    dice = random.Random(11)
    inflows = [dice.randrange(400_000) + 560_000 * (n % 100 > 24) for n in range(2000)]
    assert_in_step(bench, inflows, (7, 7), 150_000)
