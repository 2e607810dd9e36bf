from functools import partial

import pytest
from rush import crashes
from support import FRIDAY, App, declined, expect, open_venue, when

from testkit import race


@pytest.mark.case("R5.1", "R5.2", "R5.6")
def test_room_goes_to_everyone_who_fits_in_order(bench):
    app = open_venue(bench.serve(), tables="a:1-2 b:3-4")
    for start, party, word in (("19:00", 2, "available"), ("12:00", 2, "closed"), ("19:00", 9, "no_table")):
        declined(app.ask_for(start, party, at="waitlist"), word)
    declined(app.call("GET", "waitlist/nobody"), "not_found")
    couple, _ = app.book("19:00"), app.book("19:00", 4)
    four, early, clashing, late = (
        app.queue("19:00", 4),
        app.queue("18:00"),
        app.queue("19:30"),
        app.queue("20:00"),
    )
    expect(app.change(couple, start="2030-01-12T19:00"), 200)
    for entry, status in ((four, "waiting"), (early, "offered"), (clashing, "waiting"), (late, "offered")):
        app.poll(entry, status)
    for entry in (early, late, late):
        expect(app.reply(entry, "leave"), 200, status="left")
    app.poll(clashing, "offered", start=when("19:30"), party=2)


@pytest.mark.case("R5.2", "R5.3")
def test_an_offer_holds_a_seating_like_a_booking(bench):
    app = open_venue(bench.serve(), tables="a:1-2 b:2-3")
    first, second = app.book("19:00"), app.book("19:00")
    entry = app.queue("19:00")
    app.cancel(first)
    declined(app.ask_for("19:00"), "full")
    app.cancel(second)
    assert app.sheet() == []
    declined(app.call("PUT", f"days/{FRIDAY}", {"periods": []}), "has_bookings")
    app.book("19:00", table="a")
    expect(app.reply(entry, "accept"), 201, tables=["b"])


@pytest.mark.case("R5.2", "R4.3")
def test_a_new_join_makes_room_for_the_queue(bench):
    app = open_venue(bench.serve(), tables="a:1-1 b:1-1 c:2-4")
    couple = app.book("19:00")
    entry = app.queue("19:00", 4)
    app.set_joins(("ab", 2, 2))
    app.poll(entry, "offered")
    app.look(couple, tables=["a", "b"])


@pytest.mark.case("R5.4", capability="time")
def test_an_offers_hour_is_a_waking_hour(bench):
    app = open_venue(bench.serve(), zone="Europe/Paris")
    for moment, start, expiry in (
        ("2030-03-28T21:00+01:00", "2030-04-01T19:00", "2030-03-28T21:00:00Z"),
        ("2030-03-30T21:40+01:00", "2030-04-02T19:00", "2030-03-31T07:40:00Z"),
        ("2030-04-01T00:30+02:00", "2030-04-03T19:00", "2030-04-01T08:00:00Z"),
        ("2030-04-04T18:35+02:00", "2030-04-04T19:00", "2030-04-04T17:00:00Z"),
    ):
        bench.clock.set(moment)
        booking, entry = app.book(start), app.queue(start)
        app.cancel(booking)
        app.poll(entry, "offered", expires_at=expiry)


@pytest.mark.case("R5.5", "R5.6", "R5.9", capability="idempotency")
def test_accepting_twice_makes_one_booking(bench):
    app = open_venue(bench.serve())
    rival, entry = app.book("19:00"), app.queue("19:00")
    app.cancel(rival)
    booking = expect(app.reply(entry, "accept", key="yes"), 201, guest="Ada", version=1, start=when("19:00"))
    expect(app.reply(entry, "leave"), 200, status="accepted")
    bench.clock.advance(hours=5)
    expect(app.cancel(booking), 200)
    expect(app.reply(entry, "accept"), 200, id=booking["id"], status="cancelled")
    assert expect(app.reply(entry, "accept", key="yes"), 201) == booking
    assert app.slots()[4] == "19:00"


@pytest.mark.case("R5.7", "F5")
def test_a_missed_offer_earns_one_more_chance(bench):
    app = open_venue(bench.serve())
    rival, first, second = app.book("19:00"), app.queue("19:00"), app.queue("19:00")
    app.cancel(rival)
    bench.clock.advance(minutes=60)
    declined(app.reply(first, "accept"), "no_offer")
    app.poll(first, "waiting")
    app.reply(second, "leave")
    app.poll(first, "offered")
    bench.clock.advance(minutes=60)
    app.poll(first, "lapsed")
    app.book("19:00")


@pytest.mark.case("R5.8", "R5.7", capability="time")
def test_offers_pass_down_the_queue_while_nothing_runs(bench):
    app = open_venue(bench.serve())
    rival, entries = app.book("19:00"), [app.queue("19:00") for _ in range(4)]
    bench.clock.set("2030-01-07T20:20:00Z")
    app.cancel(rival)
    app.server.kill()
    bench.clock.set("2030-01-08T09:45:00Z")
    app = App(bench.serve())
    declined(app.ask_for("19:00"), "full")
    app.poll(entries[2], "offered", expires_at="2030-01-08T10:20:00Z")
    expect(app.reply(entries[2], "accept"), 201)
    bench.clock.set(f"{FRIDAY}T19:00:00Z")
    app.poll(entries[3], "lapsed")


@pytest.mark.case("R5.9", "R5.5", capability="contention")
def test_the_queue_beats_everyone_who_is_refreshing(bench):
    apps = [open_venue(bench.serve()), App(bench.serve())]
    rival, entry = apps[0].book("19:00"), apps[1].queue("19:00")
    answers = race(partial(apps[0].cancel, rival), *(partial(app.ask_for, "19:00") for app in apps * 5))
    assert [answer.status for answer in answers] == [200] + [409] * 10
    answers = race(*(partial(app.reply, entry, "accept") for app in apps * 4))
    assert sorted(answer.status for answer in answers) == [200] * 7 + [201]
    assert len(apps[0].sheet()) == 1


@pytest.mark.case("R5.9", capability="contention")
def test_a_kill_between_freeing_and_offering_lets_nobody_in(bench):
    for app, crash in crashes(bench):
        rival, entry = app.book("19:00"), app.queue("19:00")
        crash(partial(App.cancel, booking=rival))
        declined(app.ask_for("19:00"), "full")
        app.poll(entry, "offered" if app.look(rival)["status"] == "cancelled" else "waiting")
