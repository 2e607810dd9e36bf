import pytest
from support import FRIDAY, App, declined, expect, open_venue, plan


@pytest.mark.case("R1.1", "R1.2")
def test_a_badly_described_venue_is_not_set_up(bench):
    server = bench.serve()
    for flaw in (
        {"id": "Soho"},
        {"zone": "Europe/Soho"},
        {"zone": "Europe"},
        {"tables": ""},
        {"tables": "a:1-2 a:3-4"},
        {"tables": "a:3-2"},
        {"turn": True},
        {"opens": "18:10"},
        {"closes": "24:00"},
        {"stays": [{"up_to": 4, "minutes": 90}, {"up_to": 4, "minutes": 120}]},
    ):
        declined(server.request("POST", "/venues", plan(**flaw)), "invalid")
    declined(App(server).ask_for("19:00"), "not_found")
    open_venue(server, motto="ignored")
    declined(server.request("POST", "/venues", plan(tables="z:1-9")), "exists")


@pytest.mark.case("R1.1", "R1.3")
def test_malformed_requests_book_nothing(bench):
    app = open_venue(bench.serve())
    for start in ("19:10", "2030-02-30T19:00", "2030-01-11T25:00"):
        declined(app.ask_for(start), "invalid")
    for party in (0, True, "2", 1.5):
        declined(app.ask_for("19:00", party), "invalid")
    declined(app.ask_for("19:00", guest=""), "invalid")
    for body in ("{", "[]"):
        declined(app.call("POST", "bookings", body), "invalid")
    for path in ("sheet", "sheet?date=friday", f"availability?date={FRIDAY}&party=two"):
        declined(app.call("GET", path), "invalid")
    declined(app.call("GET", "bookings/nobody"), "not_found")
    assert app.sheet() == []


@pytest.mark.case("R1.3", "R1.4", "R1.7", capability="time")
def test_weekdays_and_the_past_are_on_the_restaurants_clock(bench):
    hours = {"tue": [{"open": "08:00", "close": "12:00"}]}
    app = open_venue(bench.serve(), zone="Pacific/Auckland", hours=hours)
    bench.clock.set("2030-01-07T19:15:00Z")
    declined(app.ask_for("2030-01-08T08:15"), "past")
    declined(app.ask_for("2030-01-14T08:30"), "closed")
    assert app.slots("2030-01-08")[0] == "08:30"
    app.look(app.book("2030-01-08T08:30"), start="2030-01-08T08:30", starts_at="2030-01-07T19:30:00Z")
    app.look(app.book("2030-07-09T08:30"), starts_at="2030-07-08T20:30:00Z", guest="Ada", party=2)


@pytest.mark.case("R1.4", "R1.7", "R1.9")
def test_a_stay_depends_on_the_party_and_fits_one_period(bench):
    stays = [{"up_to": 2, "minutes": 50}, {"up_to": 4, "minutes": 90}]
    hours = {"fri": [{"open": "13:30", "close": "15:00"}, {"open": "12:00", "close": "13:30"}]}
    app = open_venue(bench.serve(), tables="a:2-6", stays=stays, hours=hours)
    assert app.slots() == ["12:00", "12:15", "12:30", "13:30", "13:45", "14:00"]
    assert (app.slots(party=3), app.slots(party=7)) == (["12:00", "13:30"], [])
    declined(app.ask_for("2030-01-04T20:00", 9), "past")
    declined(app.ask_for("13:00", 9), "closed")
    declined(app.ask_for("12:00", 1), "no_table")
    app.look(app.book("13:30", 6), ends_at=f"{FRIDAY}T15:00:00Z")


@pytest.mark.case("R1.5", "R1.9")
def test_the_turn_keeps_parties_apart_on_both_sides(bench):
    app = open_venue(bench.serve(), opens="15:00", closes="22:30", turn=30)
    app.book("18:00")
    assert app.slots() == ["15:00", "15:15", "15:30", "20:30"]
    for start in ("15:45", "20:15"):
        declined(app.ask_for(start), "full")
    app.book("15:30")
    app.book("20:30")


@pytest.mark.case("R1.6", "F1")
def test_the_snuggest_and_then_the_nicest_table_goes_first(bench):
    app = open_venue(bench.serve(), tables="big:1-6 window:2-4 door:1-4 snug:3-3")
    assert [app.book("19:00")["tables"] for _ in range(3)] == [["window"], ["door"], ["big"]]


@pytest.mark.case("R1.8", "R1.10", "R1.11")
def test_the_sheet_and_cancellations_survive_a_kill(bench):
    app = open_venue(bench.serve(), tables=" ".join(f"t{n}:1-2" for n in range(14)))
    made = [app.book("20:00" if n % 2 else "18:00", guest=f"guest {20 - n}") for n in range(13)]
    app.book("2030-01-12T18:00")
    expect(app.cancel(made[0]), 200, status="cancelled")
    app.server.kill()
    bench.clock.set(f"{FRIDAY}T18:00:00Z")
    app = App(bench.serve())
    expect(app.cancel(made[0]), 200, status="cancelled")
    declined(app.cancel(made[2]), "started")
    assert [found["id"] for found in app.sheet()] == [booking["id"] for booking in made[2::2] + made[1::2]]
