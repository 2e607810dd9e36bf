import pytest
from support import FRIDAY, declined, expect, open_venue


@pytest.mark.case("R2.1", "R1.5", capability="time")
def test_the_small_hours_belong_to_the_night_before(bench):
    app = open_venue(bench.serve(), hours={"fri": [{"open": "22:00", "close": "03:00"}]})
    late = app.book("2030-01-12T01:00")
    app.look(late, date=FRIDAY, start="2030-01-12T01:00", free_until="2030-01-10T18:00:00Z")
    declined(app.ask_for("2030-01-11T01:00"), "closed")
    declined(app.ask_for("23:15"), "full")
    early = app.book("23:00")
    assert [found["id"] for found in app.sheet()] == [early["id"], late["id"]]
    assert (app.sheet("2030-01-12"), app.slots("2030-01-19")) == ([], [])
    assert app.slots("2030-01-18")[-2:] == ["00:45", "01:00"]


@pytest.mark.case("R2.2", "R2.3", "R2.5", capability="time")
def test_the_short_night_in_spring(bench):
    app = open_venue(bench.serve(), opens="23:45", closes="04:15")
    assert app.slots("2030-03-30") == ["23:45", "00:00", "00:15", "00:30", "00:45", "02:00", "02:15"]
    app.look(app.book("2030-03-31T00:00"), ends_at="2030-03-31T02:00:00Z")
    declined(app.ask_for("2030-03-31T02:15"), "full")
    declined(app.ask_for("2030-03-31T01:30"), "no_such_time")
    declined(app.ask_for("2029-03-25T01:00"), "no_such_time")


@pytest.mark.case("R2.2", "R2.3", "R2.4", "R2.5", "F2", capability="time")
def test_half_past_one_comes_twice_in_autumn(bench):
    app = open_venue(bench.serve(), opens="23:00", closes="02:30", stays=[{"up_to": 2, "minutes": 60}])
    assert app.slots("2030-10-26")[8:] == ["01:00", "01:15", "01:30", "01:45", "01:00", "01:15", "01:30"]
    declined(app.ask_for("2030-10-27T01:30"), "ambiguous")
    second, first = app.book("2030-10-27T01:30Z"), app.book("2030-10-26T20:30-04:00")
    app.look(first, start="2030-10-27T01:30", starts_at="2030-10-27T00:30:00Z", date="2030-10-26")
    app.look(second, start="2030-10-27T01:30", ends_at="2030-10-27T02:30:00Z")
    assert [found["id"] for found in app.sheet("2030-10-26")] == [first["id"], second["id"]]


@pytest.mark.case("R2.6", "R2.5", capability="time")
def test_opening_and_closing_while_the_clocks_change(bench):
    server, stays = bench.serve(), [{"up_to": 2, "minutes": 15}]
    bar = open_venue(server, id="bar", opens="22:00", closes="01:30", stays=stays)
    bakery = open_venue(server, id="bakery", opens="01:30", closes="05:00", stays=stays)
    assert bar.slots("2030-03-30", field="starts_at")[-1] == "00:45"
    assert bakery.slots("2030-03-31", field="starts_at")[0] == "01:00"
    assert bar.slots("2030-10-26", field="starts_at")[-1] == "01:15"
    assert bakery.slots("2030-10-27", field="starts_at")[0] == "00:30"


@pytest.mark.case("R2.7", "R2.8", "R2.1")
def test_special_hours_cover_one_service_date_and_strand_nobody(bench):
    app, saturday = open_venue(bench.serve(), closes="03:00"), "days/2030-01-12"
    app.book("2030-01-12T00:30")
    expect(app.call("DELETE", saturday), 200)
    expect(app.call("PUT", saturday, {"periods": [{"open": "12:00", "close": "14:00"}]}), 200)
    declined(app.ask_for("2030-01-13T00:30"), "closed")
    lunch = app.book("2030-01-12T12:00")
    declined(app.call("DELETE", saturday), "has_bookings")
    declined(app.call("PUT", saturday, {"periods": [{"open": "11:00", "close": "13:45"}]}), "has_bookings")
    app.cancel(lunch)
    assert app.slots("2030-01-12") == ["12:00"]
    expect(app.call("DELETE", saturday), 200)
    assert app.slots("2030-01-12")[0] == "18:00"
    bench.clock.set("2030-01-12T00:30:00Z")
    expect(app.call("PUT", f"days/{FRIDAY}", {"periods": []}), 200)


@pytest.mark.case("R2.9", "R2.10", capability="time")
def test_the_deadline_is_six_on_the_eve_whatever_the_offset_then(bench):
    app = open_venue(bench.serve(), zone="America/New_York", tables="a:1-2 b:1-2")
    prompt, tardy = app.book("2030-03-10T19:00"), app.book("2030-03-10T19:00")
    app.look(prompt, starts_at="2030-03-10T23:00:00Z", free_until="2030-03-09T23:00:00Z")
    bench.clock.set("2030-03-09T22:59:59Z")
    expect(app.cancel(prompt), 200, late=False)
    bench.clock.advance(seconds=1)
    app.look(tardy, late=False)
    expect(app.cancel(tardy), 200, late=True)
    expect(app.cancel(prompt), 200, late=False)


@pytest.mark.case("R2.9", "F3")
def test_last_minute_guests_get_half_an_hour(bench):
    app = open_venue(bench.serve())
    bench.clock.set("2030-01-10T17:50:00Z")
    app.look(app.book("18:00"), free_until="2030-01-10T18:20:00Z")
    bench.clock.set(f"{FRIDAY}T12:00:00Z")
    booking = app.book("20:00")
    bench.clock.advance(minutes=29)
    expect(app.cancel(booking), 200, late=False, free_until=f"{FRIDAY}T12:30:00Z")
