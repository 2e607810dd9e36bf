import os

import pytest
from mishaps import kill_everywhere, rot
from support import attempt, contents, do, errors, fill, names, noise


@pytest.mark.case("R3.1", "R3.2", capability="crash-safety")
def test_saves_killed_anywhere_are_whole_or_absent_and_poison_nothing(bench):
    def next_save(n):
        bench.write(f"a{n}/x", noise(n, 3000))
        return [f"save s{n} a{n}"]

    attempts = kill_everywhere(bench, next_save)
    restores = [f"restore s{n}@latest first{n}" for n in attempts]
    again = [command for n in attempts for command in (f"save s{n} a{n}", f"restore s{n}@latest again{n}")]
    *replies, checked = attempt(bench, *restores, *again, "check")
    first = [reply.get("error") for reply in replies[: len(attempts)]]
    assert set(first) <= {None, "no-snapshot"} and first[-1] is None
    assert checked["damaged"] == []
    for n, error in zip(attempts, first, strict=True):
        for folder in [f"again{n}"] + [f"first{n}"] * (error is None):
            assert contents(bench, folder) == {"x": noise(n, 3000)}


@pytest.mark.case("R3.3", capability="crash-safety")
def test_a_killed_restore_leaves_all_or_nothing_and_no_litter(bench):
    files = fill(bench, "a", {"x": b"1", "sub/y": b"2"})
    do(bench, "save s a")

    def next_restore(n):
        (bench.files / f"p{n}").mkdir()
        return [f"restore s@1 p{n}/back"]

    attempts = kill_everywhere(bench, next_restore, stride=2)
    missing = [n for n in attempts if not (bench.files / f"p{n}/back").exists()]
    do(bench, "list", *(f"restore s@1 p{n}/back" for n in missing))
    assert all(contents(bench, f"p{n}/back") == files for n in attempts)
    assert all(os.listdir(bench.files / f"p{n}") == ["back"] for n in missing)


@pytest.mark.case("R3.4", "R1.12")
def test_check_names_every_snapshot_that_shares_the_damage(bench):
    fill(bench, "a", {"x": noise(1, 3000)})
    fill(bench, "b", {"y": noise(2, 3000)})
    fill(bench, "c", {"y": noise(2, 3000), "renamed": noise(1, 3000)})
    do(bench, "save web a", "save web b", "save db c", "check")
    rot(bench, noise(1, 3000))
    assert do(bench, "check")[0]["damaged"] == ["db@1", "web@1"]


@pytest.mark.case("R3.5", "R3.6")
def test_a_restore_refuses_wrong_bytes_and_leaves_nothing(bench):
    fill(bench, "a", {"good": noise(1, 3000), "rotten": noise(2, 3000)})
    (bench.files / "p").mkdir()
    do(bench, "save s a")
    rot(bench, noise(2, 3000))
    assert errors(bench, "restore s@1 p/back", "restore s@1 part good") == ["damaged", None]
    assert os.listdir(bench.files / "p") == []
    assert contents(bench, "part") == {"good": noise(1, 3000)}


@pytest.mark.case("R3.7")
def test_saving_the_contents_again_mends_old_snapshots(bench):
    files = fill(bench, "a", {"x": noise(1, 3000)})
    do(bench, "save s a")
    rot(bench, files["x"])
    before, saved, after, _, listing = attempt(
        bench, "check", "save t a", "check", "restore s@1 back", "list"
    )
    assert (before["damaged"], saved["snapshot"], after["damaged"]) == (["s@1"], "t@1", [])
    assert (contents(bench, "back"), names(listing)) == (files, ["s@1", "t@1"])
