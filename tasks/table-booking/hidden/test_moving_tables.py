import pytest
from rush import collisions, crashes
from support import FRIDAY, declined, expect, open_venue, when


def seats(app):
    return {found["guest"]: "".join(found["tables"]) for found in app.sheet()}


@pytest.mark.case("R4.1", "R4.2", "F1")
def test_joins_are_a_last_resort_and_take_all_their_tables(bench):
    app = open_venue(bench.serve(), tables="a:1-2 b:1-2 c:1-2 d:1-2 z:4-10")
    for join in (("a", 1, 2), ("aa", 3, 4), ("ax", 3, 4), ("ab", 4, 3)):
        declined(app.set_joins(join), "invalid")
    expect(app.set_joins(("abc", 3, 12), ("dc", 3, 4), ("ab", 3, 4)), 200)
    assert [app.book("19:00", 4)["tables"] for _ in range(3)] == [["z"], ["d", "c"], ["a", "b"]]
    declined(app.ask_for("19:00", 12), "full")
    expect(app.set_joins(), 200)
    declined(app.ask_for("21:00", 12), "no_table")
    declined(app.ask_for("19:00", 1), "full")


@pytest.mark.case("R4.3", "R4.6", "R4.7")
def test_a_move_can_ripple_to_a_booking_at_another_hour(bench):
    app = open_venue(bench.serve(), tables="a:1-2 b:1-4", opens="17:00")
    late = app.book("19:45", guest="late")
    early = app.book("18:30", guest="early")
    assert "17:00" in app.slots(party=4)
    assert seats(app) == {"late": "a", "early": "b"}
    app.book("17:00", 4, guest="four")
    assert app.look(late) == {**late, "tables": ["b"]}
    assert app.look(early) == {**early, "tables": ["a"]}


@pytest.mark.case("R4.3")
def test_as_few_as_possible_move_and_never_three(bench):
    server = bench.serve()
    app = open_venue(server, tables="a:1-2 b:2-3 c:3-4 d:4-5")
    for party in (2, 3, 4):
        app.book("19:00", party, guest=str(party))
    declined(app.ask_for("19:00", 1), "full")
    assert seats(app) == {"2": "a", "3": "b", "4": "c"}
    app = open_venue(server, id="two", tables="a:1-2 b:1-2 c:3-3 d:3-3 e:1-4 f:1-4")
    app.set_joins(("ab", 5, 5), ("cd", 5, 6))
    for guest, party in (("x", 2), ("y", 2), ("z", 3)):
        app.book("19:00", party, guest=guest)
    before = seats(app)
    assert app.book("19:00", 5)["tables"] == ["c", "d"]
    assert [guest for guest, tables in before.items() if seats(app)[guest] != tables] == ["z"]


@pytest.mark.case("R4.4", "R4.5")
def test_a_named_table_is_cleared_for_its_guest_and_then_kept(bench):
    app = open_venue(bench.serve(), tables="a:1-2 b:2-4")
    declined(app.ask_for("19:00", table="z"), "no_table")
    anyone, regular = app.book("18:00"), app.book("18:00", table="a")
    app.look(anyone, tables=["b"], fixed=False)
    app.cancel(anyone)
    declined(app.ask_for("18:00", 1), "full")
    declined(app.change(regular, party=3), "no_table")
    other = app.book("20:00", table="b")
    expect(app.change(other, start=when("21:00")), 200, tables=["b"], fixed=True)


@pytest.mark.case("R4.5", "R4.7", capability="time")
def test_nobody_is_moved_once_their_time_has_come(bench):
    app = open_venue(bench.serve(), tables="a:1-2 b:2-4")
    app.book("18:00")
    bench.clock.set(f"{FRIDAY}T17:59:59Z")
    assert app.slots(party=1)[0] == "18:00"
    bench.clock.advance(seconds=1)
    assert app.slots(party=1)[0] == "20:00"
    declined(app.ask_for("19:00", 1), "full")


@pytest.mark.case("R4.7", "R4.6")
def test_a_growing_party_swaps_with_its_neighbour(bench):
    app = open_venue(bench.serve(), tables="a:1-2 b:1-4")
    growing, neighbour = app.book("19:00"), app.book("19:30")
    expect(app.change(growing, party=4), 200, tables=["b"])
    expect(app.change(neighbour, party=1), 200, tables=["a"], version=2)


@pytest.mark.case("R4.8", "R3.2", capability="contention")
def test_a_move_and_a_rival_booking_cannot_both_have_the_spare_table(bench):
    for app, collide in collisions(bench, tables="a:1-2 b:2-4"):
        app.book("19:00")
        answers = collide(lambda one: one.ask_for("19:00", 1), lambda two: two.ask_for("19:00", 4))
        assert sorted(answer.status for answer in answers) == [201, 409]
        assert sorted(found["tables"] for found in app.sheet()) == [["a"], ["b"]]


@pytest.mark.case("R4.8")
def test_a_kill_leaves_no_half_made_move(bench):
    for app, crash in crashes(bench, tables="a:1-2 b:2-4"):
        app.book("19:00", guest="two")
        answered = crash(lambda copy: copy.book("19:00", 1, guest="one"))
        assert seats(app) == {"one": "a", "two": "b"} or (not answered and seats(app) == {"two": "a"})
