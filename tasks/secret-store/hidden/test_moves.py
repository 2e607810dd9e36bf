import pytest
from support import ALL, INIT, get, grant, ls, move, op, play, put


@pytest.mark.case("R4.1", "R4.5", capability="migration")
def test_a_move_takes_the_history_along(bench):
    play(
        bench,
        INIT,
        put("web/db", "one"),
        put("web/db", "two"),
        put("web"),
        put("website"),
        op("destroy", path="web", version=1),
        move("web", "web/x", "malformed"),
        move("web", "s/f", {"moved": 2}),
        get("s/f/db", {"value": "one"}, version=1),
        get("s/f", "destroyed", version=1),
        ls("", ["s/f/db", "website"]),
        move("web", "x", "missing"),
    )


@pytest.mark.case("R4.2")
def test_one_clash_stops_the_whole_move(bench):
    play(
        bench,
        INIT,
        put("a/1"),
        put("a/2"),
        put("b/2"),
        move("a", "b", "conflict"),
        move("a", "/".join("x" * 8), "conflict"),
        ls("", ["a/1", "a/2", "b/2"]),
    )


@pytest.mark.case("R4.3", "R4.5", capability="migration")
def test_every_former_path_follows_the_secret(bench):
    play(
        bench,
        INIT,
        put("a/k"),
        move("a", "b"),
        move("b", "c"),
        put("a/k", "two", {"version": 2}, expect=1),
        get("b/k", {"path": "c/k", "value": "two"}),
        move("c", "a"),
        op("destroy", path="b/k", version=1),
        get("c/k", "destroyed", version=1),
        put("c/new"),
        ls("", ["a/k", "c/new"]),
    )


@pytest.mark.case("R3.6", "R4.3", capability="migration")
def test_two_names_of_one_secret_clash_in_a_batch(bench):
    play(
        bench,
        INIT,
        put("a"),
        move("a", "b"),
        op("put-all", "conflict", items=[{"path": path, "value": "x"} for path in "ab"]),
        get("b", {"version": 1}),
    )


@pytest.mark.case("R4.2", "R4.4", capability="authority")
def test_rights_are_judged_where_the_secret_is_now(bench):
    old, new = play(
        bench, INIT, put("a/k"), grant("old", {"a": ALL}), grant("new", {"a": ["write"], "b": ALL})
    )
    play(
        bench,
        move("a", "b", "forbidden", by=old),
        move("a", "b", "forbidden", by=new),
        move("a", "b"),
        get("a/k", "forbidden", by=old),
        put("a/k", "x", "forbidden", by=old),
        get("a/k", by=new),
    )


@pytest.mark.case("R4.5", "F4", capability="migration")
def test_a_former_path_is_not_given_to_another_secret(bench):
    play(
        bench,
        INIT,
        put("a", "first"),
        put("c"),
        move("a", "b"),
        move("c", "a", "conflict"),
        get("a", {"value": "first"}),
    )


@pytest.mark.case("R4.6", capability="authority")
def test_the_old_key_opens_nothing(bench):
    [app] = play(bench, INIT, put("a", "one"), put("a"), move("a", "b"), grant("app", {"": ALL}))
    old = (bench.files / "master.key").read_bytes()
    play(
        bench,
        op("rekey", "forbidden", by=app),
        op("rekey"),
        get("a", {"value": "one"}, by=app, version=1),
        op("verify", {"intact": True}),
    )
    bench.write("master.key", old)
    play(bench, get("b", "sealed"))
