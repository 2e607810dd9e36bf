import random

import pytest
from strain import assert_disk_is_tight, blob, bulk, kill_at_each_write, memory_ceiling
from support import includes, start


def offsets(reel, log="t"):
    return [offset for offset, _, _ in reel.read(log, origin=0, limit=1000)]


@pytest.mark.case("R5.1", "R5.2", "R2.4")
def test_readers_step_over_the_gaps(bench):
    reel = start(bench, "t")
    reel.append("t", ("a", b"0"), b"1", ("a", b"2"), ("b", b"3"), b"4", ("b", b"5"), ("a", b"6"))
    reel.append("t", ("c", b"7"), ("c", None))
    includes(reel.ok("compact", log="t"), removed=5)
    reel.ok("mark", log="t", group="g", offset=2)
    includes(reel.ok("stat", log="t"), start=0, next=9, count=4, stored=4)
    includes(reel.ok("read", log="t", origin=0, limit=2), body=b"14", next=5)
    includes(reel.ok("read", log="t", origin=7), records=[], next=9)
    assert reel.marks("t") == {"g": (2, 3)}
    includes(reel.ok("trim", log="t", before=2), start=2)
    includes(reel.ok("read", log="t", group="g"), body=b"456", next=7)
    includes(reel.append("t", b"9"), first=9)


@pytest.mark.case("R5.3", "R5.7")
def test_pins_are_named_durable_and_stop_trims(bench):
    reel = start(bench, "t", "u")
    reel.append("t", b"a", b"b")
    includes(reel.ok("pin", log="t", name="p"), upto=2)
    reel.refused("pin_taken", "pin", log="t", name="p", upto=1)
    reel.refused("out_of_range", "pin", log="t", name="q", upto=3)
    reel.refused("no_pin", "unpin", log="u", name="p")
    reel.process.kill()
    reel = start(bench)
    reel.refused("pinned", "trim", log="t", before=1)
    reel.ok("trim", log="u", before=0)
    reel.ok("unpin", log="t", name="p")
    reel.ok("trim", log="t", before=1)
    reel.refused("trimmed", "pin", log="t", name="p", upto=0)


@pytest.mark.case("R5.4", "R5.5", capability="snapshots")
def test_a_deletion_stays_while_a_pin_keeps_what_it_hides(bench):
    reel = start(bench, "t")
    reel.append("t", ("k", b"secret"), ("k", None), ("k", b"again"), ("k", None))
    reel.ok("pin", log="t", name="before", upto=1)
    reel.ok("pin", log="t", name="between", upto=2)
    reel.ok("compact", log="t")
    assert offsets(reel) == [0, 1, 3]
    reel.refused("no_key", "get", log="t", key="k")
    reel.refused("no_key", "get", log="t", key="k", upto=2)
    reel.ok("unpin", log="t", name="before")
    includes(reel.ok("compact", log="t"), removed=3)


@pytest.mark.case("R5.5", "F4")
def test_a_slow_group_still_learns_of_a_deletion(bench):
    reel = start(bench, "t")
    reel.append("t", ("k", b"1"), ("k", None), ("back", None), ("back", b"2"))
    for mark, left in ((0, [1, 3]), (1, [1, 3]), (2, [3])):
        reel.ok("mark", log="t", group="slow", offset=mark)
        reel.ok("compact", log="t")
        assert offsets(reel) == left


@pytest.mark.case("R5.6", "R5.3", capability="snapshots")
def test_a_view_that_may_be_wrong_is_refused(bench):
    reel = start(bench, "t")
    reel.append("t", ("a", b"1"), ("b", b"2"), ("c", b"3"))
    reel.ok("pin", log="t", name="p", upto=2)
    includes(reel.ok("compact", log="t"), removed=0)
    reel.append("t", ("a", b"4"))
    reel.process.kill()
    reel = start(bench)
    reel.refused("compacted", "keys", log="t", upto=1)
    reel.refused("compacted", "pin", log="t", name="q", upto=1)
    includes(reel.ok("get", log="t", key="a", upto=3), body=b"1")
    reel.ok("pin", log="t", name="twin", upto=2)
    reel.ok("unpin", log="t", name="p")
    includes(reel.ok("get", log="t", key="b", upto=2), body=b"2")
    reel.ok("unpin", log="t", name="twin")
    reel.refused("compacted", "get", log="t", key="b", upto=2)
    reel.ok("trim", log="t", before=2)
    reel.refused("trimmed", "keys", log="t", upto=1)


@pytest.mark.case("R5.4", "R5.1", "R5.5", capability="snapshots")
def test_pinned_views_hold_through_a_random_history(bench):
    reel, dice, history, pins = start(bench, "t"), random.Random(5), [], {}

    def view(upto):
        newest = {key: (offset, value) for offset, (key, value) in enumerate(history[:upto])}
        return {key: found for key, found in sorted(newest.items()) if found[1] is not None}

    for turn in range(14):
        batch = [(dice.choice("abcdef"), dice.choice([None, b"%d" % turn, b"x"])) for _ in range(7)]
        history += batch
        reel.append("t", *batch)
        pins[turn] = reel.ok("pin", log="t", name=f"p{turn}", upto=len(history) - dice.randrange(7))["upto"]
        if turn % 2:
            dropped = dice.choice(sorted(pins))
            reel.ok("unpin", log="t", name=f"p{dropped}")
            del pins[dropped]
        reel.ok("compact", log="t")
        needed = set()
        for upto in (*pins.values(), len(history)):
            keys = [(k["key"], k["offset"]) for k in reel.ok("keys", log="t", upto=upto)["keys"]]
            assert keys == [(key, offset) for key, (offset, _) in view(upto).items()]
            needed |= {(offset, key, value) for key, (offset, value) in view(upto).items()}
        assert {record for record in reel.read("t", origin=0) if record[2] is not None} == needed


@pytest.mark.case("R5.8", "R5.2", capability="snapshots")
def test_a_month_end_is_still_located_after_its_last_record_has_gone(bench):
    reel = start(bench, "t")
    bench.clock.set("2030-01-01T00:00:00Z")
    reel.append("t", ("a", b"1"), ("b", b"1"), ("b", b"2"))
    bench.clock.advance(seconds=5)
    reel.append("t", ("b", b"3"), ("b", b"4"), ("b", None))
    reel.ok("compact", log="t")
    reel.process.kill()
    reel = start(bench)
    includes(reel.ok("locate", log="t", time=1893456004999), upto=3)
    includes(reel.ok("locate", log="t", time=1893456005000), upto=6)
    includes(reel.ok("read", log="t", origin=0)["records"][0], offset=0, at=1893456000000)


@pytest.mark.case("R5.9", capability="bounded-resources")
def test_compaction_frees_scattered_space_in_little_memory(bench):
    reel = start(bench, "t")
    ceiling, values = memory_ceiling(reel), bulk(40)
    for n in range(0, 40, 2):
        reel.append("t", ("hot", values[n]), (f"cold{n}", b"%d" % n), ("hot", values[n + 1]))
    includes(reel.ok("compact", log="t"), removed=39)
    assert_disk_is_tight(bench, reel, "t", "small")
    assert reel.process.peak_memory < ceiling
    assert [value for _, _, value in reel.read("t", origin=0)] == [
        *(b"%d" % n for n in range(0, 40, 2)),
        values[39],
    ]


@pytest.mark.case("R5.10", capability="crash-safety")
def test_a_killed_compaction_is_whole_or_absent(bench):
    records = [(n, "ab"[n % 2], blob(n, 20_000)) for n in range(8)]

    def prepare(reel, log):
        reel.ok("create", log=log)
        reel.append(log, *(record[1:] for record in records))

    def examine(reel, log, answered):
        done = reel.send("keys", log=log, upto=3).get("error") == "compacted"
        assert done or not answered
        assert reel.read(log, origin=0) == (records[6:] if done else records)
        includes(reel.ok("compact", log=log), removed=0 if done else 6)
        assert reel.read(log, origin=0) == records[6:]
        reel.ok("trim", log=log, before=8)

    kill_at_each_write(bench, prepare, lambda reel, log: reel.ok("compact", log=log), examine)
