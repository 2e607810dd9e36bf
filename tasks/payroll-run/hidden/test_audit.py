import pytest
from support import ANA, W1, W2, W3, back, feed, run, shift, week


def page(*ids, **fields):
    return {"shifts": [{"id": id} for id in ids], **fields}


@pytest.mark.case("R5.1")
def test_entries_are_numbered_without_gaps(bench):
    feed(bench, *ANA, ("void s", "unknown_shift"), week(W1), (ANA[1], {"entry": 3}))
    rest = [
        shift(1, "09:00-10:00", "s"),
        "void s",
        *[f"holiday {W1}"] * 2,
        "levy 2029 1 1",
        "accounts ana a:1",
    ]
    feed(bench, *((line, {"entry": n}) for n, line in enumerate([*rest, f"run {W1}"], 4)))


@pytest.mark.case("R5.2", capability="snapshots")
def test_a_week_as_it_was_known_after_each_entry(bench):
    changes = [shift(1, "09:00-10:00", "s"), "rate ana 2020-01-01 30", shift(1, "09:00-12:00", "s")]
    feed(bench, *ANA, *changes, f"holiday {W1}", "void s", shift(1, "09:00-09:10", "s"))
    known = ["0.00", "0.00", "60.00", "30.00", "90.00", "180.00", "0.00", "10.00"]
    feed(bench, *((f"asof {n} week ana {W1}", {"gross": gross}) for n, gross in enumerate(known, 1)))


@pytest.mark.case("R5.2", capability="snapshots")
def test_the_past_refuses_what_it_did_not_know_yet(bench):
    feed(
        bench,
        *ANA,
        shift(1, "09:00-10:00"),
        f"run {W1}",
        (f"asof 0 week ana {W1}", "unknown_worker"),
        (f"asof 3 slip ana {W1}", "no_slip"),
        ("asof 3 year ana 2029", {"pay": "0.00"}),
        ("asof 4 year ana 2029", {"pay": "60.00"}),
        ("asof 5 year bo 2029", "unknown_entry"),
        *(
            (f"asof {rest}", "malformed")
            for rest in ("2", "-1 preview", f"2 holiday {W1}", "2 asof 1 preview")
        ),
        ("asof 9 year ana last", "malformed"),
        (f"holiday {W1}", {"entry": 5}),
    )


@pytest.mark.case("R5.3", capability="snapshots")
def test_a_moment_stands_for_the_last_entry_made_by_then(bench):
    feed(bench, *ANA, shift(1, "09:00-10:00", "s"))
    bench.clock.advance(hours=2)
    feed(
        bench,
        shift(1, "09:00-11:00", "s"),
        shift(2, "09:00-09:05"),
        (f"asof 2030-01-07T08:59:59Z week ana {W1}", "unknown_worker"),
        (f"asof 2030-01-07T03:00:00-06:00 week ana {W1}", {"minutes": 60}),
        (f"asof 2030-01-07T11:59:59+01:00 week ana {W1}", {"minutes": 60}),
        (f"asof 2030-01-07T11:00:00Z week ana {W1}", {"minutes": 125}),
        (f"asof 2030-01-07T11:00:00 week ana {W1}", "malformed"),
    )


@pytest.mark.case("R5.4", "R5.2", capability="snapshots")
def test_a_preview_of_the_past_shows_the_run_that_followed(bench):
    bench.clock.set("2029-10-09T12:00:00Z")
    slip = {
        "back": back((W1, "40.00")),
        "levy": "10.00",
        "paid_on": "2029-10-19",
        "transfers": {"main": "90.00"},
    }
    coming = {"week": W2, "slips": [slip], "charges": {"ward": "100.00"}}
    setting = ["levy 2029 10 900", f"run {W1}", shift(1, "09:00-09:40"), shift(8, "09:00-10:00")]
    feed(bench, *ANA, *setting, ("preview", coming), ("preview", coming))
    bench.clock.advance(days=7)
    feed(
        bench,
        run(W2, **slip),
        "hire bo UTC",
        "levy 2029 50 900",
        "accounts ana new:1",
        "holiday 2029-10-19",
        ("asof 6 preview", coming),
        ("asof 3 preview", "no_runs"),
        ("preview", {"week": W3}),
    )


@pytest.mark.case("R5.5", capability="time")
def test_shifts_are_listed_by_their_real_start(bench):
    first = {"id": "z", "worker": "bo", "department": "ward", "start": "2029-10-01T13:00Z"}
    feed(
        bench,
        *ANA,
        "hire bo Asia/Tokyo",
        "rate bo 2029-01-01 9",
        shift(1, "09:00-10:00", "a"),
        shift(1, "23:00-23:30", "B", "bo"),
        shift(1, "22:00-23:00", "z", "bo"),
        ("shifts 3", {"shifts": [first, {"id": "B"}, {"id": "a", "end": "2029-10-01T15:00Z"}], "more": None}),
        *((f"shifts {words}", "malformed") for words in ("0", "1001", "5 nonsense")),
    )


@pytest.mark.case("R5.6", capability="snapshots")
def test_pages_hold_still_while_the_clerk_works(bench):
    *_, one = feed(bench, *ANA, *(shift(n + 1, "09:00-10:00", f"s{n}") for n in range(1, 7)), "shifts 2")
    *_, two = feed(
        bench,
        "void s3",
        shift(1, "09:00-10:00", "s4"),
        shift(20, "09:00-10:00", "s1"),
        shift(6, "12:00-13:00", "new"),
        (f"shifts 2 {one['more']}", page("s3", "s4")),
    )
    feed(
        bench,
        shift(7, "09:00-10:00", "s6", department="moved"),
        (f"shifts 2 {two['more']}", {"shifts": [{"id": "s5"}, {"department": "ward"}], "more": None}),
        (f"shifts 9 {one['more']}", page("s3", "s4", "s5", "s6", more=None)),
    )


@pytest.mark.case("R5.6", "R5.2", capability="snapshots")
def test_pages_that_began_in_the_past_stay_there(bench):
    made = [shift(n, "09:00-10:00", f"s{n}") for n in (1, 2, 3)]
    *_, first = feed(bench, *ANA, *made, "void s2", ("asof 4 shifts 1", page("s1")))
    feed(bench, (f"shifts 5 {first['more']}", page("s2", more=None)))


@pytest.mark.case("R5.7", capability="snapshots")
def test_a_shifts_history_keeps_every_version(bench):
    versions = [
        {"entry": 3, "shift": {"id": "s", "department": "ward", "end": "2029-10-01T15:00Z"}},
        {"entry": 4, "shift": None},
        {"entry": 5, "shift": {"department": "kitchen"}},
    ]
    feed(
        bench,
        *ANA,
        shift(1, "09:00-10:00", "s"),
        "void s",
        (shift("2019-01-01", "09:00-10:00", "s"), "no_rate"),
        shift(2, "09:00-10:00", "s", department="kitchen"),
        ("history s", {"versions": versions}),
        ("asof 4 history s", {"versions": versions[:2]}),
        ("asof 2 history s", "unknown_shift"),
    )
