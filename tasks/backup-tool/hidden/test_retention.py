import shutil

import pytest
from mishaps import kill_everywhere
from support import KIB, MIB, attempt, contents, do, errors, fill, names, noise, vault_size


def save_at(bench, moment, times=1):
    bench.clock.set(f"2030-{moment}:00Z")
    do(bench, *["save s a"] * times)


@pytest.mark.case("R4.1")
def test_forgotten_numbers_are_not_given_out_again(bench):
    fill(bench, "a", {"x": b"1"})
    got = attempt(
        bench, "save s a", "save s a", "forget s@latest", "forget s@1", "forget s@1", "prune", "save s a"
    )
    assert (got[2]["snapshot"], got[4]["error"], got[6]["snapshot"]) == ("s@2", "no-snapshot", "s@3")


@pytest.mark.case("R4.2", "R4.3", "F3")
def test_thinning_counts_only_days_that_have_snapshots(bench):
    fill(bench, "a", {"x": b"1"})
    save_at(bench, "01-01T10:00")
    save_at(bench, "02-01T23:59", 2)
    bench.clock.set("2030-03-09T00:00:00Z")
    assert do(bench, *["save s a"] * 3, "save t a", "thin s 2 2")[-1]["forgotten"] == ["s@1", "s@2", "s@4"]


@pytest.mark.case("R4.2", "R4.4")
def test_pins_are_spared_and_take_no_other_place(bench):
    fill(bench, "a", {"x": b"1"})
    pins = ["pin s@1", "pin s@1", "pin s@5", "pin s@2", "unpin s@2", "unpin s@3"]
    *_, thinned, listing = do(bench, *["save s a"] * 5, *pins, "thin s 2 0", "list")
    assert thinned["forgotten"] == ["s@2", "s@3"]
    assert [entry["pinned"] for entry in listing["snapshots"]] == [True, False, True]
    got = errors(bench, "forget s@latest", "pin s@2", "thin s 0 1", "thin s 1 -1")
    assert got == ["pinned", "no-snapshot", "usage", "usage"]


@pytest.mark.case("R4.5", "R4.6", capability="bounded-resources")
def test_prune_frees_exactly_what_nobody_needs(bench):
    files = fill(bench, "a", {"shared": noise(1, 200 * KIB), "own": noise(2, MIB)})
    kept = fill(bench, "b", {"mine": files["shared"]})
    do(bench, "save s a", "save t b", "forget s@1", "prune", "restore t@1 back")
    assert vault_size(bench) < 460 * KIB
    do(bench, "save s a", "restore s@2 again")
    assert (contents(bench, "back"), contents(bench, "again")) == (kept, files)


@pytest.mark.case("R4.7", capability="crash-safety")
def test_prune_clears_what_killed_saves_left(bench):
    def next_save(n):
        bench.write(f"a{n}/x", noise(n, 300 * KIB))
        return [f"save s{n} a{n}"]

    attempts = kill_everywhere(bench, next_save, stride=12)
    assert errors(bench, *(f"forget s{n}@latest" for n in attempts), "prune")[-2:] == [None, None]
    assert vault_size(bench) <= 256 * KIB


@pytest.mark.case("R4.8", "R4.6", capability="crash-safety")
def test_thin_and_prune_killed_anywhere_harm_nothing(bench):
    for n in range(3):
        fill(bench, f"a{n}", {"shared": b"always", "own": noise(n, 900)})
    do(bench, "save s a0", "save s a1", "save s a2")
    shutil.copytree(bench.data, bench.files / "pristine")

    def inspect_and_start_again(n):
        if n > 1:
            commands = ["list", "save t a0", "prune", f"restore s@3 kept{n}", f"restore t@1 new{n}"]
            assert names(do(bench, *commands)[0]) in (["s@1", "s@2", "s@3"], ["s@3"])
            assert contents(bench, f"kept{n}") == contents(bench, "a2")
            assert contents(bench, f"new{n}") == contents(bench, "a0")
            shutil.rmtree(bench.data)
            shutil.copytree(bench.files / "pristine", bench.data)
        return ["thin s 1 0", "prune"]

    kill_everywhere(bench, inspect_and_start_again, stride=3)
