from functools import partial

import pytest
from rush import collisions, crashes
from support import FRIDAY, App, declined, expect, open_venue, plan, when

from testkit import race


@pytest.mark.case("R3.1", "R3.2", "R1.5", capability="contention")
def test_saturday_sells_out_once_across_new_copies(bench):
    servers = [bench.serve() for _ in range(3)]
    venue = plan(tables="a:1-2 b:1-2 c:1-2 d:1-2 e:1-2")
    founded = race(*(partial(server.request, "POST", "/venues", venue) for server in servers))
    assert sorted(answer.status for answer in founded) == [201, 409, 409]
    answers = race(*(partial(App(servers[n % 3]).ask_for, f"19:{n % 4 * 15:02}") for n in range(24)))
    assert sorted(answer.status for answer in answers) == [201] * 5 + [409] * 19
    assert sorted(found["tables"][0] for found in App(servers[0]).sheet()) == list("abcde")


@pytest.mark.case("R3.2", capability="contention")
def test_the_last_table_goes_to_one_of_two_copies(bench):
    for app, collide in collisions(bench):
        answers = collide(lambda one: one.ask_for("19:00"), lambda two: two.ask_for("20:00"))
        assert sorted(answer.status for answer in answers) == [201, 409]
        assert len(app.sheet()) == 1


@pytest.mark.case("R3.2", "R3.5", capability="contention")
def test_one_of_two_changes_from_the_same_version_wins(bench):
    for app, collide in collisions(bench):
        booking = app.book("19:00")
        changes = (partial(App.change, booking=booking, start=when(start)) for start in ("18:00", "21:00"))
        won, lost = sorted(collide(*changes), key=lambda answer: answer.status)
        declined(lost, "stale")
        app.look(booking, version=2, start=expect(won, 200)["start"])


@pytest.mark.case("R3.3", "R3.4", "R3.5")
def test_a_change_is_placed_afresh_or_leaves_everything_as_it_was(bench):
    app = open_venue(bench.serve(), tables="a:1-2 b:3-4")
    booking, _ = app.book("18:00"), app.book("21:00", 4)
    booking = expect(app.change(booking, start=when("19:15")), 200, id=booking["id"], version=2, tables=["a"])
    declined(app.change(booking), "invalid")
    declined(app.change(booking, party=4), "full")
    declined(app.change(booking, start=when("22:00")), "closed")
    declined(app.change(booking, version=1, party=9), "stale")
    assert app.look(booking) == booking
    declined(app.ask_for("19:15"), "full")
    booking = expect(app.change(booking, party=3, start=when("19:00")), 200, tables=["b"], version=3)
    other = app.book("19:00")
    for _ in range(2):
        expect(app.cancel(other), 200, version=2)
    bench.clock.set(f"{FRIDAY}T19:00:00Z")
    declined(app.change(other, party=1), "cancelled")
    declined(app.change(booking, version=1, start=when("21:00")), "started")


@pytest.mark.case("R3.6", "R2.10", capability="time")
def test_moving_a_booking_never_buys_time(bench):
    app = open_venue(bench.serve())
    booking = app.book("19:00")
    bench.clock.set("2030-01-09T20:00:00Z")
    sooner = expect(app.change(booking, start="2030-01-10T19:00"), 200, free_until="2030-01-09T18:00:00Z")
    later = expect(app.change(sooner, start="2030-02-20T19:00"), 200, free_until="2030-01-09T18:00:00Z")
    expect(app.cancel(later), 200, late=True)


@pytest.mark.case("R3.7", capability="idempotency")
def test_a_repeat_gets_the_original_answer_whatever_happened_since(bench):
    app = open_venue(bench.serve())
    booking = app.book("2030-01-07T18:00", key="make")
    changed = expect(app.change(booking, key="move", party=1), 200)
    app.cancel(booking)
    app.server.kill()
    bench.clock.advance(hours=12)
    app = App(bench.serve())
    respelt = '{ "start":"2030-01-07T18:00",\n"party":2, "guest":"Ada"}'
    assert expect(app.call("POST", "bookings", respelt, "make"), 201) == booking
    assert expect(app.change(booking, key="move", party=1), 200) == changed
    assert app.sheet("2030-01-07") == []


@pytest.mark.case("R3.8", capability="idempotency")
def test_a_key_stands_for_one_request_at_one_venue(bench):
    app = open_venue(bench.serve())
    first, second = app.book("18:00", key="k"), app.book("20:00")
    declined(app.ask_for("18:00", 1, key="k"), "key_reused")
    expect(app.cancel(first, key="c"), 200)
    declined(app.cancel(second, key="c"), "key_reused")
    app.look(second, status="booked")
    open_venue(app.server, id="bar").book("21:00", key="k")


@pytest.mark.case("R3.9", "F4", capability="idempotency")
def test_refusals_leave_the_key_unused(bench):
    app = open_venue(bench.serve())
    rival = app.book("19:00")
    declined(app.ask_for("19:07", key="k"), "invalid")
    declined(app.cancel({"id": "nobody"}, key="k"), "not_found")
    declined(app.ask_for("19:00", key="k"), "full")
    app.cancel(rival)
    assert app.book("19:00", key="k") == app.book("19:00", key="k")


@pytest.mark.case("R3.10", capability="idempotency")
def test_a_key_lasts_one_day_from_its_success(bench):
    app = open_venue(bench.serve(), tables="a:1-2 b:1-2 c:1-2")
    first = app.book("19:00", key="k")
    bench.clock.advance(hours=24, seconds=-1)
    assert app.book("19:00", key="k") == first
    bench.clock.advance(seconds=1)
    second = app.book("19:00", key="k")
    assert second["id"] != first["id"]
    assert app.book("19:00", key="k") == second


@pytest.mark.case("R3.11", capability="idempotency")
def test_a_second_tap_during_the_first_gets_the_same_booking(bench):
    for app, collide in collisions(bench, tables="a:1-2 b:1-2"):
        first, second = collide(*[lambda copy: copy.book("19:00", key="tap")] * 2)
        assert first == second
        assert len(app.sheet()) == 1


@pytest.mark.case("R3.11", capability="idempotency")
def test_a_retry_after_a_kill_books_once(bench):
    for app, crash in crashes(bench, tables="a:1-2 b:1-2"):
        answered = crash(lambda copy: copy.book("19:00", key="tap"))
        retried = app.book("19:00", key="tap")
        assert answered in (None, retried)
        assert [found["id"] for found in app.sheet()] == [retried["id"]]
