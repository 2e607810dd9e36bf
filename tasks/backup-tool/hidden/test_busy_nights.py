import os
from functools import partial

import pytest
from support import KIB, MIB, Dump, attempt, contents, do, errors, fill, names, noise, vault_size

from testkit import race


@pytest.mark.case("R5.1", "R5.2")
def test_a_drain_is_taken_when_its_pipe_ends(bench):
    fill(bench, "a", {"x": b"1"})
    dump = Dump(bench, "db")
    dump.send(b"row\n" * 50_000)
    listing, *bad = attempt(bench, "list", "drain db x a/x", "drain db a/b pipe", "drain db .. pipe")
    assert (names(listing), [answer["error"] for answer in bad]) == ([], ["no-pipe", "usage", "usage"])
    bench.clock.advance(hours=3)
    assert dump.end()["files"] == 1
    assert do(bench, "restore db@1 back", "list")[1]["snapshots"][0]["taken"] == "2030-01-07T12:00:00Z"
    facts = (bench.files / "back/dump.sql").stat()
    assert (facts.st_mode & 0o777, facts.st_mtime) == (0o600, bench.clock.now.timestamp())


@pytest.mark.case("R5.3", "F4")
def test_an_empty_dump_is_no_snapshot(bench):
    assert Dump(bench, "db").end()["error"] == "empty"
    assert names(do(bench, "list")[0]) == []


@pytest.mark.case("R5.4", capability="contention")
def test_saves_racing_into_a_new_vault_each_get_a_number(bench):
    sources = [fill(bench, f"a{n}", {"shared": noise(0, 100 * KIB), "own": b"%d" % n}) for n in range(3)]
    chains = race(*(partial(do, bench, f"save s a{n}", "prune", f"save s a{n}") for n in range(3)))
    made = {chain[k]["snapshot"]: files for chain, files in zip(chains, sources, strict=True) for k in (0, 2)}
    assert len(made) == 6
    do(bench, *(f"restore {name} {name}" for name in made))
    assert {name: contents(bench, name) for name in made} == made


@pytest.mark.case("R5.5", "R5.6", "R5.7", capability="contention")
def test_a_prune_during_a_drain_spares_the_contents_that_it_reuses(bench):
    old, new = noise(1, MIB), noise(2, MIB // 2)
    fill(bench, "a", {"dump.sql": old, "unrelated": noise(3, 4 * MIB)})
    do(bench, "save db a")
    dump = Dump(bench, "db")
    dump.send(old + new)
    do(bench, "forget db@1", "prune")
    assert vault_size(bench) < 4 * MIB
    dump.send(b"done\n")
    do(bench, f"restore {dump.end()['snapshot']} back")
    assert contents(bench, "back") == {"dump.sql": old + new + b"done\n"}, "the restored dump differs"


@pytest.mark.case("R5.5", "R5.4", "R5.6", capability="contention")
def test_a_stalled_drain_is_overtaken_by_one_with_the_same_contents(bench):
    rows = noise(1, MIB)
    slow, quick = Dump(bench, "db", "slow"), Dump(bench, "db", "quick")
    slow.send(rows)
    quick.send(rows)
    first = quick.end()["snapshot"]
    bench.clock.advance(days=30)
    do(bench, f"restore {first} one", f"forget {first}", "prune")
    second = slow.end()["snapshot"]
    do(bench, f"restore {second} two")
    assert first != second
    assert contents(bench, "one") == contents(bench, "two") == {"dump.sql": rows}, "a restored dump differs"


@pytest.mark.case("R5.7", "R5.1", "R4.7", capability="crash-safety")
def test_a_killed_drain_holds_nothing(bench):
    dump = Dump(bench, "db")
    dump.send(noise(1, MIB))
    dump.process.kill()
    os.close(dump.handle)
    assert names(do(bench, "prune", "list")[1]) == []
    assert vault_size(bench) <= 256 * KIB


@pytest.mark.case("R5.8", capability="contention")
def test_pins_restores_and_forgets_race_as_if_in_turn(bench):
    rounds = range(1, 6)
    sources = {n: fill(bench, f"a{n}", {"x": noise(n, 50 * KIB), "y": b"%d" % n}) for n in rounds}
    do(bench, *(f"save p a{n}" for n in rounds))
    pinned, forgotten, one, two = race(
        partial(errors, bench, *(f"pin p@{n}" for n in rounds)),
        partial(errors, bench, *(command for n in rounds for command in (f"forget p@{n}", "prune"))),
        *[partial(errors, bench, *(f"restore p@{n} t{n}" for n in rounds))] * 2,
    )
    assert set(forgotten[1::2]) == {None}
    assert set(zip(pinned, forgotten[::2], strict=True)) <= {(None, "pinned"), ("no-snapshot", None)}
    for n, pair in zip(rounds, zip(one, two, strict=True), strict=True):
        assert set(pair) in ({None, "exists"}, {None, "no-snapshot"}, {"no-snapshot"})
        assert None not in pair or contents(bench, f"t{n}") == sources[n]
    survivors = [f"p@{n}" for n, error in zip(rounds, pinned, strict=True) if error is None]
    listing, checked = do(bench, "list p", "check")
    assert (names(listing), checked["damaged"]) == (survivors, [])
