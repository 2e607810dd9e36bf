import gzip
import os
import tarfile
from functools import partial

import pytest
from mishaps import kill_everywhere
from support import KIB, MIB, attempt, contents, do, fill, names, noise, tarball, vault_size

from testkit import race

FOLDER = {"type": tarfile.DIRTYPE, "mode": 0o750}


def nightly(bench, *archives, first=1):
    """Each is (kind, bytes), one night after the other. Gives their names."""
    files = {f"202901{n:02}-0230.{kind}.tar": data for n, (kind, data) in enumerate(archives, first)}
    return list(fill(bench, "old", files))


@pytest.mark.case("R6.1", "R6.2", "R6.4", capability="migration")
def test_archives_chain_by_time_whatever_their_names(bench):
    archives = {
        "31.12.2028-2300.full.tar": gzip.compress(tarball(("a", b"1"), ("b", b"1"))),
        "01.01.2029-0100.incr.tar.gz": tarball(("a", b"2")),
        "20290101-0200.incr.tar.gz": gzip.compress(tarball(("c", b"3"))),
        "02.01.2029-0100.full.tar": tarball(("d", b"4")),
    }
    strays = dict.fromkeys(["notes.txt", "20290230-0100.full.tar", "20290105-0100.full.tar.part"], tarball())
    fill(bench, "old", archives | strays)
    report, _, _, missing = attempt(
        bench, "adopt s old", "restore s@3 three", "restore s@4 four", "adopt s no"
    )
    assert (report["archives"], missing["error"]) == (dict.fromkeys(archives, "adopted"), "no-folder")
    assert (contents(bench, "three"), contents(bench, "four")) == (
        {"a": b"2", "b": b"1", "c": b"3"},
        {"d": b"4"},
    )
    assert contents(bench, "old") == archives | strays


@pytest.mark.case("R6.3", "R1.10", "R4.2", capability="migration")
def test_adopted_snapshots_are_old_and_share_contents(bench):
    photo = fill(bench, "a", {"photo": noise(1, 2 * MIB)})["photo"]
    nightly(bench, ("full", tarball(("pic", photo))), ("incr", tarball(("x", b"1"))))
    *_, listing, latest, thinned = do(bench, "save s a", "adopt s old", "list", "pin s@latest", "thin s 2 0")
    assert (names(listing), latest["snapshot"], thinned["forgotten"]) == (
        ["s@2", "s@3", "s@1"],
        "s@1",
        ["s@2"],
    )
    second = listing["snapshots"][1]
    assert (second["taken"], second["files"], second["bytes"]) == ("2029-01-02T02:30:00Z", 2, 2 * MIB + 1)
    assert vault_size(bench) < 2 * MIB + 840 * KIB


@pytest.mark.case("R6.5", "R6.6", capability="migration")
def test_deletions_come_first_and_take_whole_branches(bench):
    full = tarball(("./log/a", b"1"), ("/log2/b", b"2"), ("my file", b"3"), (".deleted", b"log2\n"))
    incr = tarball(("log/new", b"4"), ("./.deleted", b"./log/\r\n\r\n/my file\nnever\n"))
    nightly(bench, ("full", full), ("incr", incr))
    do(bench, "adopt s old", "restore s@2 back")
    assert contents(bench, "back") == {"log/new": b"4", "log2/b": b"2", ".deleted": b"log2\n"}


@pytest.mark.case("R6.6", "R6.7", capability="migration")
def test_members_replace_each_other_across_kinds(bench):
    link = {"type": tarfile.SYMTYPE, "linkname": "keep"}
    full = tarball(
        ("./", FOLDER), ("keep/x", b"1"), ("dir/y", b"2"), ("file", b"3"), ("via", link), ("ln", link)
    )
    incr = tarball(
        ("keep/", FOLDER),
        ("dir", b"4"),
        ("file/z", b"5"),
        ("via/w", b"6"),
        ("twin", {"type": tarfile.LNKTYPE, "linkname": "./dir"}),
        ("dir", b"7"),
        ("fifo", {"type": tarfile.FIFOTYPE}),
    )
    nightly(bench, ("full", full), ("incr", incr))
    do(bench, "adopt s old", "restore s@2 back")
    back = bench.files / "back"
    assert contents(bench, "back") == {
        "keep/x": b"1",
        "dir": b"7",
        "file/z": b"5",
        "via/w": b"6",
        "twin": b"4",
    }
    assert [(back / name).lstat().st_mode & 0o777 for name in ("keep", "via", "dir")] == [0o750, 0o755, 0o640]
    assert (os.readlink(back / "ln"), (back / "dir").stat().st_mtime) == ("keep", 1_800_000_000)
    assert not (back / "fifo").exists()


@pytest.mark.case("R6.7", "F5", capability="migration")
def test_members_with_two_dots_are_left_out(bench):
    nightly(bench, ("full", tarball(("../stray", b"1"), ("a/../b", b"2"), ("a..b", b"3"))))
    do(bench, "adopt s old", "restore s@1 back")
    assert contents(bench, "back") == {"a..b": b"3"}
    assert not (bench.files / "stray").exists()


@pytest.mark.case("R6.8", capability="migration")
def test_a_broken_archive_breaks_its_chain_until_it_is_repaired(bench):
    whole, one = tarball(("a", b"1"), ("b", noise(1, 4000))), tarball(("c", b"3"))
    chain = {
        "no-base": ("incr", one),
        "adopted": ("full", one),
        "broken between members": ("incr", whole[:1024]),
        "no-base after it": ("incr", one),
        "broken in a header": ("full", whole[:1100]),
        "broken in a file": ("full", whole[:3000]),
        "broken gzip": ("full", gzip.compress(whole)[:2500]),
        "broken empty": ("full", b""),
        "adopted afresh": ("full", one),
    }
    files = nightly(bench, *chain.values())
    report, listing = do(bench, "adopt s old", "list")
    assert [report["archives"][name] for name in files] == [label.split()[0] for label in chain]
    assert len(names(listing)) == 2
    nightly(bench, ("incr", whole), first=3)
    report, _ = do(bench, "adopt s old", "restore s@4 back")
    assert [report["archives"][name] for name in files[1:4]] == ["known", "adopted", "adopted"]
    assert sorted(contents(bench, "back")) == ["a", "b", "c"]


@pytest.mark.case("R6.9", capability="migration")
def test_new_archives_build_on_backups_that_were_forgotten(bench):
    [base] = nightly(bench, ("full", tarball(("a", b"1"))))
    do(bench, "adopt s old", "forget s@1", "prune")
    (bench.files / "old" / base).rename(bench.files / "old" / f"{base}.gz")
    [late] = nightly(bench, ("incr", tarball(("b", b"2"))), first=2)
    report, listing, _, other = do(bench, "adopt s old", "list", "restore s@2 back", "adopt t old")
    assert (report["archives"], names(listing)) == ({f"{base}.gz": "known", late: "adopted"}, ["s@2"])
    assert contents(bench, "back") == {"a": b"1", "b": b"2"}
    assert set(other["archives"].values()) == {"adopted"}


@pytest.mark.case("R6.10", capability="crash-safety")
def test_an_adoption_killed_anywhere_is_finished_by_the_next(bench):
    nightly(bench, ("full", tarball(("a", b"1"))), ("incr", tarball(("b", b"2"))))
    attempts = kill_everywhere(bench, lambda n: [f"adopt s{n} old"], stride=5)
    again = [command for n in attempts for command in (f"adopt s{n} old", f"restore s{n}@latest t{n}")]
    checked, *_, listing = do(bench, "check", *again, "list")
    assert (checked["damaged"], len(names(listing))) == ([], 2 * len(attempts))
    assert all(contents(bench, f"t{n}") == {"a": b"1", "b": b"2"} for n in attempts)


@pytest.mark.case("R6.10", capability="contention")
def test_racing_adoptions_take_each_backup_once(bench):
    nightly(bench, *[("incr" if n else "full", tarball((f"f{n}", noise(n, 30 * KIB)))) for n in range(8)])
    race(*[partial(do, bench, "adopt s old")] * 2)
    assert [entry["files"] for entry in do(bench, "list")[0]["snapshots"]] == list(range(1, 9))
