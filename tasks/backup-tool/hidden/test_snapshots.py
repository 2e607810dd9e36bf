import os

import pytest
from support import KIB, MIB, answers, attempt, contents, do, errors, fill, names, noise, vault_size, words


@pytest.mark.case("R1.1", "R1.2", "R1.3", "R1.8")
def test_a_chain_goes_on_after_each_refusal(bench):
    fill(bench, "a", {"x": b"1"})
    (bench.files / "dangling").symlink_to("nothing")
    (bench.files / "vacant").mkdir()
    expected = {
        "save Web a": "usage",
        "save web": "usage",
        "list a b": "usage",
        "save web a/x": "no-folder",
        "save web a": None,
        "restore web@2 t": "no-snapshot",
        "restore web@1 vacant": "exists",
        "restore web@1 dangling": "exists",
        "restore web@1 no/t": "no-folder",
        "list": None,
    }
    result = bench.run(*words(expected))
    assert [answer.get("error") for answer in answers(result, 10)] == list(expected.values())
    assert result.code == 1


@pytest.mark.case("R1.3", "R1.4", "R1.8")
def test_modes_times_links_and_odd_names_come_back(bench):
    files = fill(bench, "a", {"ro/run": b"#!", "two\nlines": b"", os.fsdecode(b"caf\xe9 x"): b"123"})
    top, back = bench.files / "a", bench.files / "back"
    (top / "ro/void").mkdir()
    for link, target in (("up", ".."), ("lost", "./no//where")):
        os.symlink(target, top / link)
    marks = {
        "ro/run": (0o751, 1_500_000_000),
        "ro/void": (0o710, 1_400_000_000),
        "ro": (0o555, 1_300_000_000),
    }
    for name, (mode, time) in marks.items():
        os.utime(top / name, (time, time))
        os.chmod(top / name, mode)
    saved, _ = do(bench, "save s a", "restore s@1 back")
    found = {name: ((back / name).stat().st_mode & 0o777, (back / name).stat().st_mtime) for name in marks}
    for folder in (top, back):
        (folder / "ro").chmod(0o755)
    assert (saved["files"], saved["bytes"], found) == (3, 5, marks)
    assert contents(bench, "back") == files
    assert (os.readlink(back / "up"), os.readlink(back / "lost")) == ("..", "./no//where")


@pytest.mark.case("R1.5", "R1.8")
def test_a_rewrite_with_the_old_time_is_seen_and_restores_are_copies(bench):
    path = bench.write("a/x", b"first")
    os.utime(path, (5000, 5000))
    do(bench, "save s a", "restore s@1 scratch")
    path.write_bytes(b"other")
    os.utime(path, (5000, 5000))
    (bench.files / "scratch/x").write_bytes(b"scrap")
    do(bench, "save s a", "restore s@1 one", "restore s@2 two")
    assert (contents(bench, "one"), contents(bench, "two")) == ({"x": b"first"}, {"x": b"other"})


@pytest.mark.case("R1.6", "F1")
def test_pipes_are_counted_and_left_out(bench):
    fill(bench, "a", {"sub/x": b"1"})
    for name in ("p", "sub/q"):
        os.mkfifo(bench.files / "a" / name)
    saved, _ = do(bench, "save s a", "restore s@1 back")
    assert (saved["files"], saved["skipped"]) == (1, 2)
    assert sorted(path.name for path in (bench.files / "back").rglob("*")) == ["sub", "x"]


@pytest.mark.case("R1.7", "F2")
def test_the_vault_does_not_save_itself(bench):
    fill(bench, "a", {"data/x": b"1"})
    _, saved, _ = do(bench, "save s a", "save s .", "restore s@2 back")
    assert (saved["files"], os.listdir(bench.files / "back")) == (1, ["a"])


@pytest.mark.case("R1.9", "R1.10")
def test_lists_and_latest_go_by_time_and_then_number(bench):
    fill(bench, "a", {"x": b"12"})
    do(bench, *["save web a"] * 10, "save web-2 a", "save db a")
    bench.clock.set("2030-01-06T23:00:00+01:00")
    _, every, one, none, restored = do(
        bench, "save web a", "list", "list web", "list we", "restore web@latest t"
    )
    assert names(every) == ["db@1", "web@11", *(f"web@{n}" for n in range(1, 11)), "web-2@1"]
    first = one["snapshots"][0]
    assert (first["taken"], first["files"], first["bytes"]) == ("2030-01-06T22:00:00Z", 1, 2)
    assert (len(names(one)), names(none), restored["snapshot"]) == (11, [], "web@10")


@pytest.mark.case("R1.11", "R1.12", capability="bounded-resources")
def test_contents_are_stored_once_under_any_name(bench):
    photo = noise(1, MIB)
    fill(bench, "a", {"one": photo, "sub/two": photo})
    fill(bench, "b", {"three": photo})
    do(bench, "save s a", "save t b")
    assert MIB <= vault_size(bench) < MIB + 550 * KIB


@pytest.mark.case("R2.6")
def test_a_path_restores_its_branch_and_no_lookalike(bench):
    fill(bench, "a", {"srv/db/x": b"1", "srv/db/deep/y": b"2", "srv/db2/z": b"3", "srv/db.txt": b"4"})
    assert errors(bench, "save s a", "restore s@1 back srv/db", "restore s@1 t srv/d") == [
        None,
        None,
        "no-path",
    ]
    assert contents(bench, "back") == {"srv/db/x": b"1", "srv/db/deep/y": b"2"}
    assert not (bench.files / "t").exists()


@pytest.mark.case("R2.7")
def test_a_diff_sees_kinds_modes_and_targets_but_not_times(bench):
    fill(bench, "a", {"same": b"1", "mode": b"2", "kind": b"3", "gone/x": b"4"})
    fill(bench, "b", {"same": b"1", "mode": b"2", "kind/y": b"3"})
    os.utime(bench.files / "b/same", (9, 9))
    (bench.files / "b/mode").chmod(0o711)
    for folder in "ab":
        (bench.files / folder / "link").symlink_to(folder)
    *_, diff, missing = attempt(bench, "save s a", "save t b", "diff s@1 t@latest", "diff s@1 s@2")
    assert (diff["added"], diff["removed"]) == (["kind/y"], ["gone", "gone/x"])
    assert (diff["changed"], missing["error"]) == (["kind", "link", "mode"], "no-snapshot")
