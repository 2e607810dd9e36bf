import base64

import pytest
from support import INIT, ROOT, answers, get, grant, ls, op, play, put, script


@pytest.mark.case("R1.1", "R1.2")
def test_bad_lines_are_answered_and_passed_over(bench):
    result = bench.run(stdin='{oops\n\n[1]\n{"op": "get"}\n' + script(op("sing"), INIT))
    assert [got.get("refused") for got in answers(result)] == ["malformed"] * 4 + [None]


@pytest.mark.case("R1.2", "R1.3")
def test_ill_formed_fields_come_before_a_bad_token(bench):
    paths = ["", "a//b", "/a", "a/", "A", "a\n", "x" * 41, "/".join("a" * 9), 7]
    play(
        bench,
        INIT,
        *(get(path, "malformed", by="x") for path in paths),
        get("a", "malformed", version=True),
        put("a", 5, "malformed"),
        put("/".join("a" * 8)),
    )


@pytest.mark.case("R1.4", "R1.5")
def test_a_store_is_founded_once(bench):
    other = "another-long-root-token"
    play(
        bench,
        get("a", "sealed"),
        op("init", "malformed", by="short"),
        INIT,
        put("a"),
        op("init", "exists", by=other),
        get("a", "unauthenticated", by=other),
        get("a", {"value": "v"}),
    )


@pytest.mark.case("R1.6", "R1.7")
def test_every_version_comes_back_exactly(bench):
    values = list(enumerate(["", " zwölf\n\0🔑", "same", "same", "k" * 9000], 1))
    play(bench, INIT, *(put("a", value, {"version": n}) for n, value in values))
    play(
        bench,
        *(get("a", {"value": value}, version=n) for n, value in values),
        get("a", {"version": 5}),
        get("a", "missing", version=6),
    )


@pytest.mark.case("R1.6", "R1.8", "R1.9")
def test_a_destroyed_number_still_counts(bench):
    wipe = op("destroy", path="a", version=1)
    play(
        bench,
        INIT,
        put("a", expect=0),
        wipe,
        wipe,
        op("destroy", "missing", path="a", version=2),
        put("a", "v", "conflict", expect=0),
        put("a", "v", {"version": 2}, expect=1),
        get("a", "destroyed", version=1),
    )


@pytest.mark.case("R1.9", "F1")
def test_a_plain_get_falls_back_past_destroyed_versions(bench):
    play(
        bench,
        INIT,
        put("a", "one"),
        put("a", "two"),
        op("destroy", path="a", version=2),
        get("a", {"version": 1, "value": "one"}),
        op("destroy", path="a", version=1),
        get("a", "destroyed"),
    )


@pytest.mark.case("R1.3", "R1.10")
def test_folders_cover_whole_segments(bench):
    paths = ["a_b/z", "axb/y", "a_b", "a_bc", "a_b/gone"]
    play(
        bench,
        INIT,
        *map(put, paths),
        op("destroy", path="a_b/gone", version=1),
        ls("a_b", ["a_b", "a_b/z"]),
        ls("", ["a_b", "a_b/z", "a_bc", "axb/y"]),
    )


@pytest.mark.case("R1.11", "R2.1", "R3.2")
def test_the_data_folder_gives_nothing_away(bench):
    value = "correct-horse-battery-staple"
    [token] = play(bench, INIT, put("a", value), grant("app", {}), get("a"))
    stored = b"".join(file.read_bytes() for file in bench.data.rglob("*") if file.is_file())
    for secret in (value.encode(), ROOT.encode(), token.encode(), (bench.files / "master.key").read_bytes()):
        for spelling in (secret, secret.hex().encode(), base64.b64encode(secret)[:-4]):
            assert spelling not in stored


@pytest.mark.case("R1.4", "R1.12")
def test_without_its_key_the_store_is_sealed(bench):
    play(bench, INIT, put("a"))
    key = (bench.files / "master.key").rename(bench.files / "aside")
    play(bench, get("a", "sealed"), op("init", "exists"))
    bench.write("master.key", "not the key")
    play(bench, put("a", "w", "sealed"), get("a", "sealed", by="x"))
    key.replace(bench.files / "master.key")
    play(bench, get("a", {"version": 1, "value": "v"}))
