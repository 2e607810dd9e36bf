import hashlib
import itertools
import shutil

import pytest
from support import INIT, answers, audit, get, op, play, put, script, send


def aftermaths(bench, step, only="after"):
    """Kills the step at each point in turn, from the same files, and yields after each kill."""
    before = {file: file.read_bytes() for file in bench.files.rglob("*") if file.is_file()}
    wire = bench.tripwire()
    for point in itertools.count(1):
        wire.kill_at(point, only)
        result = bench.run(stdin=script(step), tripwire=wire)
        if not wire.tripped:
            assert "refused" not in answers(result)[0]
            return
        yield
        shutil.rmtree(bench.data)
        bench.data.mkdir()
        (bench.files / "master.key").unlink(missing_ok=True)
        for file, content in before.items():
            bench.write(str(file.relative_to(bench.files)), content)


def recover(bench, word, *probes):
    """How many lines the log has for that op, and the answers to the probes."""
    tailed = (bench.data / "audit.log").read_bytes().rpartition(b"\n")[0]
    verdict, *found = send(bench, op("verify"), *probes)
    assert verdict.get("intact") is True, verdict
    assert (bench.data / "audit.log").read_bytes().startswith(tailed)
    return sum(entry["op"] == word for entry in audit(bench)), found


@pytest.mark.case("R3.3", "R3.6", "R3.7", capability="crash-safety")
def test_a_killed_batch_agrees_with_the_log(bench):
    play(bench, INIT, put("user"), put("pass"))
    for _ in aftermaths(
        bench, op("put-all", items=[{"path": path, "value": "new"} for path in ("user", "pass")]), only=""
    ):
        logged, found = recover(bench, "put-all", get("user"), get("pass"))
        assert (logged, [got.get("value") for got in found]) in [(0, ["v", "v"]), (1, ["new", "new"])]


@pytest.mark.case("R3.8", capability="crash-safety")
def test_a_killed_init_leaves_a_way_forward(bench):
    for _ in aftermaths(bench, INIT):
        again, stored, verdict = send(bench, INIT, put("a"), op("verify"))
        assert again.get("refused") in (None, "exists")
        assert (stored.get("version"), verdict.get("entries")) == (1, 2)


@pytest.mark.case("R4.6", "R4.7", capability="crash-safety")
def test_a_killed_rekey_never_locks_us_out(bench):
    play(bench, INIT, put("a"))
    key = bench.files / "master.key"
    old = key.read_bytes()
    for _ in aftermaths(bench, op("rekey")):
        for stray in set(bench.files.iterdir()) - {key, bench.data}:
            shutil.rmtree(stray) if stray.is_dir() else stray.unlink()
        changed = key.read_bytes() != old
        logged, [got] = recover(bench, "rekey", get("a"))
        assert (logged, got.get("value")) == (changed, "v")


@pytest.mark.case("R5.11", capability="crash-safety")
def test_a_killed_adoption_is_whole_or_absent(bench):
    play(bench, INIT)
    bench.write(
        "dump", f"S\ta\t1\teA==\nU\tbob\ts${hashlib.sha256(b'spw').hexdigest()}\t*=r\nS\tb\t1\teA==\n"
    )
    for _ in aftermaths(bench, op("adopt", file="dump")):
        logged, [listed, got] = recover(bench, "adopt", op("list", folder=""), get("a", by="bob:pw"))
        assert (logged, listed["paths"], got.get("refused")) in [
            (0, [], "unauthenticated"),
            (1, ["a", "b"], None),
        ]
