import pytest
from strain import bulk, kill_at_each_write, memory_ceiling
from support import includes, start
from support import spool_entry as entry


def spool(bench, name, *entries):
    return bench.write(name, b"SPL1" + b"".join(entries))


def times(reel, origin):
    return [record["at"] for record in reel.ok("read", log="t", origin=origin)["records"]]


@pytest.mark.case("R6.1", "R6.2", "R6.3")
def test_an_adopted_log_keeps_its_numbers_and_works_like_any_other(bench):
    spool(bench, "s/9.spool", entry(2**40, "café".encode(), b"a", 50), entry(2**40 + 1, b"", b"", 40))
    spool(bench, "s/10.spool", entry(2**40 + 5, b"caf\xe9", b"b", 60), entry(2**40 + 6, b"x", None, 2**31))
    for junk in ("s/10.spool.bak", "s/copy of 9.spool", "none/notes.txt"):
        bench.write(junk, "not a spool")
    before = {file: file.read_bytes() for file in (bench.files / "s").iterdir()}
    reel, base = start(bench), 2**40
    for path in ("none", "absent", "s/9.spool"):
        reel.refused("no_spool", "adopt", log="t", path=path)
    includes(reel.ok("adopt", log="t", path="s"), start=base, next=base + 7, count=4, stored=2)
    includes(reel.ok("get", log="t", key="café"), body=b"b")
    includes(reel.ok("get", log="t", key="café", upto=base + 3), body=b"a")
    includes(reel.ok("locate", log="t", time=59_999), upto=base + 2)
    reel.append("t", b"new")
    assert times(reel, base) == [50_000, 50_000, 60_000, 2**31 * 1000, 2**31 * 1000]
    assert reel.read("t", origin=base + 6) == [(base + 6, "x", None), (base + 7, None, b"new")]
    reel.ok("compact", log="t")
    assert {file: file.read_bytes() for file in (bench.files / "s").iterdir()} == before


@pytest.mark.case("R6.2", "R6.3", "F5")
def test_a_rollback_erases_what_it_went_back_over(bench):
    spool(bench, "s/1.spool", *(entry(n, b"k%d" % n, b"old", 100 * n) for n in (1, 2, 3, 4, 5)))
    spool(
        bench, "s/2.spool", entry(3, b"k3", b"new", 150), entry(4, b"", b"x", 900), entry(4, b"", b"y", 250)
    )
    reel = start(bench)
    includes(reel.ok("adopt", log="t", path="s"), start=1, next=5, count=4, stored=10)
    includes(reel.ok("read", log="t", origin=1), body=b"oldoldnewy")
    assert times(reel, 1) == [100_000, 200_000, 200_000, 250_000]
    reel.refused("no_key", "get", log="t", key="k5")
    includes(reel.ok("locate", log="t", time=600_000), upto=5)


@pytest.mark.case("R6.4", "R6.2", capability="crash-safety")
def test_the_old_brokers_torn_ends_are_skipped_in_every_file(bench):
    torn = entry(99, b"key", b"value")
    for n, end in enumerate([torn[:5], torn[:20], torn[:-1], bytes(3), bytes(22), bytes(200_000), b""]):
        spool(bench, f"s/{2 * n}.spool", entry(n, b"", b"%d\0" % n), end)
        bench.write(f"s/{2 * n + 1}.spool", b"SPL1"[: n % 5])
    spool(bench, "empty/0.spool", torn[:9])
    reel = start(bench)
    reel.ok("adopt", log="t", path="s")
    assert reel.read("t", origin=0) == [(n, None, b"%d\0" % n) for n in range(7)]
    includes(reel.ok("adopt", log="e", path="empty"), start=0, next=0, count=0)


@pytest.mark.case("R6.5", "R6.7")
def test_damage_is_located_and_nothing_is_adopted(bench):
    good, last = entry(2, b"k", b"good"), entry(3, b"k", b"last")
    spool(bench, "s/1.spool", entry(1, b"k", b"first"))
    reel = start(bench)
    for content, position in (
        (b"SPL1" + good + last.replace(b"last", b"lost"), 4 + len(good)),
        (b"SPL1" + good + bytes(90_000) + last, 4 + len(good)),
        (b"SPL2" + good, 0),
    ):
        bench.write("s/2.spool", content)
        includes(reel.refused("corrupt", "adopt", log="t", path="s"), file="2.spool", position=position)
        reel.refused("no_log", "stat", log="t")
    spool(bench, "s/2.spool", good, last)
    includes(reel.ok("adopt", log="t", path="s"), count=3, stored=13)
    includes(reel.ok("read", log="t", origin=1), body=b"firstgoodlast")


@pytest.mark.case("R6.6")
def test_old_consumers_resume_after_what_they_finished(bench):
    spool(bench, "s/1.spool", *(entry(n, b"", b"v") for n in (10, 11, 14)))
    lines = (
        b"mail 14\r\n\n# who is where\n  mail\t10 \r\nmail oops\nold 2\nahead 99\ng\xe9 11\nneg -1\ngap 11"
    )
    bench.write("s/consumers.txt", lines)
    reel = start(bench)
    reel.ok("adopt", log="t", path="s")
    assert reel.marks("t") == {"mail": (11, 2), "old": (10, 3), "ahead": (15, 0), "gap": (12, 1)}


@pytest.mark.case("R6.7", capability="crash-safety")
def test_a_killed_adoption_can_be_sent_again(bench):
    for n in range(3):
        spool(bench, f"s/{n}.spool", entry(n, b"k", b"%d" % n))
    bench.write("s/consumers.txt", "g 0\n")

    def adopt(reel, log):
        reel.ok("adopt", log=log, path="s")

    def examine(reel, log, answered):
        if not answered and reel.send("stat", log=log).get("error") == "no_log":
            adopt(reel, log)
        includes(reel.ok("read", log=log, origin=0), body=b"012")
        assert reel.marks(log) == {"g": (1, 2)}

    kill_at_each_write(bench, lambda reel, log: reel.refused("no_log", "stat", log=log), adopt, examine)


@pytest.mark.case("R6.8", capability="bounded-resources")
def test_a_large_spool_file_is_streamed(bench):
    reel = start(bench)
    ceiling, values = memory_ceiling(reel), bulk(44)
    spool(bench, "s/1.spool", *(entry(n, b"", value) for n, value in enumerate(values)))
    includes(reel.ok("adopt", log="t", path="s"), count=44)
    assert reel.read("t", origin=43) == [(43, None, values[43])]
    assert reel.process.peak_memory < ceiling
