# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
import pytest
from histories import Story, Twin, deal, decree, season, void
from support import objects, point, reading, right


def queue(bench, years, *deals):
    """Rights that each want 24, on days that bring 12, 36, 60 and so on."""
    rights = [right(name, "m", year, 1) for name, year in years.items()]
    river = Twin(bench, point("m"), *rights, *(reading("m", f"06-{n + 1:02}", 12 + 24 * n) for n in range(9)))
    river.add(*deals)
    return river


def flood(bench, *entries, **period):
    first = period.get("first", "06-01")
    return Twin(bench, point("m"), reading("m", first, 999), *entries, **period)


@pytest.mark.case("R3.1", "R3.2", capability="time")
def test_seasons_over_new_year_and_the_leap_day(bench):
    seasons = {"winter": ("12-31", "02-29"), "spring": ("02-29", "03-01"), "leap": ("02-29", "02-29")}
    rights = [
        right(name, "m", 1900 + n, 1, **season(*ends)) for n, (name, ends) in enumerate(seasons.items())
    ]
    river = flood(bench, *rights, first="2031-02-27", today="2032-03-02")
    assert river.column("spring", "2031-02-28", "2031-03-02") == [0, 24, 0]
    assert river.column("winter", "2031-02-28", "2031-03-01") == [24, 0]
    assert river.column("leap", "2031-02-28", "2031-03-01") == [0, 0]
    assert river.column("winter", "2031-12-30", "2032-01-01") == [0, 24, 24]
    assert river.rights("2032-02-29") == dict.fromkeys(seasons, 24)
    objects(river.offer(right("x", "m", 1900, 1, **season("02-30", "03-01"))), "invalid")


@pytest.mark.case("R3.3", "R3.4", "R3.5", "R3.8", "R1.6")
def test_decrees_and_agreements_that_make_no_sense(bench):
    river = flood(bench, right("a", "m", 1900, 1), right("b", "m", 1900, 1))
    bad = [
        decree("d", "a", "06-01"),
        decree("d", "a", "06-01", rate=None),
        decree("d", "a", "06-02", "06-01", rate=1),
    ]
    bad += [decree("d", "a", "06-01", signed=s, rate=1) for s in ("2030-01-01T00:00:00", "2030-01-01", 5)]
    for entry in (*bad, deal("a", "a"), deal("a", "b", "06-02", "06-01")):
        objects(river.offer(entry), "invalid")
    for entry in (decree("d", "x", "06-01", rate=1), deal("a", "x"), deal("x", "a")):
        objects(river.offer(entry), "unknown")
    river.add(decree("d", "a", "1999-01-01", "9999-12-31", rate=0))
    assert river.rights("06-20") == {"a": 0, "b": 24}


@pytest.mark.case("R3.4", "R3.6", "R3.7", capability="ordering")
def test_each_term_goes_to_the_last_decree_that_sets_it(bench):
    river = flood(bench, right("a", "m", 1900, 1))
    river.add(decree("d1", "a", "06-03", "06-04", "2030-03-03T00:00:00Z", rate=3))
    river.add(decree("d2", "a", "06-02", "06-05", "2030-03-02T00:00:00Z", rate=2, holder="new"))
    assert river.column("a", "06-01", "06-06") == [24, 48, 72, 72, 48, 24]
    assert river.column("a", "06-01", "06-06", "holder") == ["a", "new", "new", "new", "new", "a"]


@pytest.mark.case("R3.5", "R3.6", "F4", capability="time")
def test_signatures_are_compared_as_instants(bench):
    river = flood(
        bench, right("a", "m", 1900, 1), decree("d9", "a", "06-01", None, "2030-03-01T20:00:00-06:00", rate=2)
    )
    river.add(decree("z", "a", "06-01", None, "2030-03-02T01:00:00Z", rate=3))
    river.add(decree("d10", "a", "06-01", None, "2030-03-02T03:00:00+01:00", rate=4))
    assert river.enter(decree("d9", "a", "06-01", None, "2030-03-02T02:00:00Z", rate=2)) == 3
    assert river.rights("06-01") == {"a": 48}


@pytest.mark.case("R3.14", "R2.2", capability="ordering")
def test_a_revised_decree_lets_go_of_its_old_days_and_right(bench):
    first = decree("d", "a", "06-02", "06-04", rate=5)
    river = flood(bench, right("a", "m", 1900, 1), right("b", "m", 1901, 1), first)
    river.agree()
    river.add(decree("d", "b", "06-15", "06-16", rate=5, revision=2))
    river.agree()
    river.add(void(first, 3))
    assert river.enter(first | {"revision": 3, "void": True, "right": "nobody"}) == 3
    river.agree()


@pytest.mark.case("R3.8", "R3.9", "R3.10", "R3.11", capability="graphs")
def test_steps_line_up_behind_a_date(bench):
    years = {"a": 1850, "b": 1860, "c": 1900, "d": 1900, "e": 1901, "f": 1870}
    river = queue(bench, years, deal("a", "b"), deal("b", "c"), deal("f", "d"), deal("e", "a"))
    assert river.rights("06-03") == {"c": 24, "d": 24, "b": 6, "f": 6, "a": 0, "e": 0}
    river.agree()


@pytest.mark.case("R3.9", "R3.11", capability="graphs")
def test_the_longest_chain_sets_the_step(bench):
    years = {"a": 1850, "b": 1851, "c": 1852, "d": 1900, "e": 1853, "old": 1800}
    pairs = [("a", "d"), ("a", "b"), ("b", "c"), ("c", "d"), ("e", "c"), ("d", "old")]
    queue(bench, years, *(deal(*pair) for pair in pairs)).agree()


@pytest.mark.case("R3.10", "R3.11", "R3.12", capability="graphs")
def test_a_ring_stands_together_behind_whatever_one_of_it_does(bench):
    years = {"a": 1850, "b": 1860, "c": 1870, "x": 1900, "y": 1855, "z": 1840, "w": 1880}
    ring = [deal("a", "b"), deal("b", "c"), deal("c", "a"), deal("y", "a"), deal("z", "w"), deal("w", "z")]
    river = queue(bench, years, *ring)
    assert river.rights("06-01") == dict.fromkeys(years, 0) | {"a": 4, "b": 4, "c": 4}
    river.add(deal("b", "x"), deal("z", "c"))
    river.agree()


@pytest.mark.case("R3.9", "R3.12", "R3.14", capability="graphs")
def test_a_ring_exists_only_on_the_days_when_all_its_links_do(bench):
    river = Twin(
        bench, point("m"), right("a", "m", 1850, 1), right("b", "m", 1900, 1), reading("m", "06-01", 24)
    )
    river.add(deal("a", "b", "06-02", "06-04"), deal("b", "a", "06-04", "06-05"))
    assert river.column("a", "06-01", "06-06") == [24, 0, 0, 12, 24, 24]
    river.add(void(deal("b", "a"), 2))
    assert river.column("a", "06-03", "06-05") == [0, 0, 24]


@pytest.mark.case("R3.13", capability="graphs")
def test_an_idle_right_on_another_stream_still_holds_one_back(bench):
    far = [point("far"), right("idle", "far", 1950, 0, **season("01-01", "01-02"))]
    river = queue(bench, {"a": 1850, "b": 1900}, *far, deal("a", "idle"))
    assert river.rights("06-01") == {"a": 0, "b": 12, "idle": 0}


@pytest.mark.case("R3.9", "R3.11", "R3.12", "R3.14", capability="graphs")
def test_a_summer_of_tangled_agreements(bench):
    Story(bench, 11, "deals voids").unfold(16).agree()


@pytest.mark.case("R3.1", "R3.6", "R3.7", "R3.14", "F4", capability="ordering")
def test_a_summer_of_overlapping_decrees(bench):
    story = Story(bench, 12, "decrees seasons voids").unfold(16)
    story.agree()
    story.agree(as_of=8)
