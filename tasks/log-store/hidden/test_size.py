import json

import pytest
from strain import MIB, assert_disk_is_tight, blob, bulk, kill_at_each_write, memory_ceiling
from support import frame, includes, start


@pytest.mark.case("R4.1", "R4.2", "R2.1")
def test_trimmed_records_are_gone_for_every_command(bench):
    reel = start(bench, "t")
    reel.append("t", ("old", b"11"), ("k", b"222"), ("k", b"3"), b"4444")
    reel.refused("out_of_range", "trim", log="t", before=5)
    for before in (2, 1):
        includes(reel.ok("trim", log="t", before=before), start=2)
    includes(reel.ok("stat", log="t"), start=2, next=4, count=2, stored=5)
    includes(reel.refused("trimmed", "keys", log="t", upto=1), start=2)
    includes(reel.refused("trimmed", "mark", log="t", group="g", offset=1), start=2)
    reel.refused("no_key", "get", log="t", key="old")
    reel.refused("no_key", "get", log="t", key="k", upto=2)
    includes(reel.ok("read", log="t", group="new"), body=b"34444")
    reel.ok("mark", log="t", group="new", was=2, offset=3)


@pytest.mark.case("R4.3", "F3")
def test_a_trim_stops_at_the_slowest_group(bench):
    reel = start(bench, "t", "other")
    reel.append("t", *[b"x"] * 9)
    for log, group, offset in (("t", "stuck", 0), ("t", "slow", 3), ("t", "fast", 8), ("other", "idle", 0)):
        reel.ok("mark", log=log, group=group, offset=offset)
    for group, reached in (("stuck", 0), ("slow", 3), ("fast", 6)):
        includes(reel.ok("trim", log="t", before=6), start=reached)
        reel.ok("forget", log="t", group=group)


@pytest.mark.case("R4.4", capability="bounded-resources")
def test_a_trim_gives_the_disk_back(bench):
    reel = start(bench, "big", "kept")
    values = bulk(24)
    for n in range(0, 24, 2):
        reel.append("big", *values[n : n + 2])
        reel.append("kept", b"%d," % n)
    reel.ok("trim", log="big", before=23)
    assert_disk_is_tight(bench, reel, "big", "kept")
    assert reel.read("big", origin=23) == [(23, None, values[23])]
    includes(reel.ok("read", log="kept", origin=0), body=b"0,2,4,6,8,10,12,14,16,18,20,22,")


@pytest.mark.case("R4.5", capability="bounded-resources")
def test_a_huge_batch_goes_in_and_out_in_little_memory(bench):
    reel = start(bench, "media")
    ceiling, values = memory_ceiling(reel), bulk(48)
    reel.append("media", *values)
    assert reel.process.peak_memory < ceiling
    reel.process.kill()
    reel = start(bench)
    intact = reel.ok("read", log="media", origin=0)["body"] == b"".join(values)
    assert intact
    assert reel.process.peak_memory < ceiling


@pytest.mark.case("R4.6", "R5.9", capability="snapshots")
def test_a_stalled_reader_gets_the_answer_it_was_promised(bench):
    reel = start(bench, "t")
    values = bulk(6)
    reel.append("t", *(("k", value) for value in values))
    slow = reel.another()
    slow.link.socket.sendall(frame("read", log="t", origin=0))
    includes(json.loads(slow.link.read_line()), bytes=6 * MIB)
    includes(reel.ok("compact", log="t"), removed=5)
    includes(reel.ok("trim", log="t", before=6), start=6)
    reel.append("t", *[bytes(MIB)] * 6)
    intact = slow.link.read(6 * MIB) == b"".join(values)
    assert intact
    includes(slow.ok("stat", log="t"), start=6, next=12)


@pytest.mark.case("R4.7", capability="crash-safety")
def test_a_killed_trim_loses_nothing_that_it_should_keep(bench):
    values = [blob(n, 30_000) for n in range(6)]

    def prepare(reel, log):
        reel.ok("create", log=log)
        reel.append(log, *values)

    def examine(reel, log, answered):
        first = reel.ok("stat", log=log)["start"]
        assert first in ((4,) if answered else (0, 4))
        assert reel.read(log, origin=first) == [(n, None, values[n]) for n in range(first, 6)]
        reel.ok("trim", log=log, before=6)

    kill_at_each_write(bench, prepare, lambda reel, log: reel.ok("trim", log=log, before=4), examine)


@pytest.mark.case("R4.7", "R4.4", capability="bounded-resources")
def test_space_left_by_a_killed_append_comes_back(bench):
    wire, values = bench.tripwire(), bulk(12)
    reel = start(bench, "t", tripwire=wire)
    wire.kill_at(10**6)
    reel.append("t", *values)
    writes = len(wire.points)
    reel.ok("trim", log="t", before=12)
    wire.kill_at(max(1, writes - 1))
    try:
        reel.append("t", *values)
    except OSError:
        assert wire.tripped
    reel.process.kill()
    reel = start(bench)
    reel.ok("trim", log="t", before=reel.ok("stat", log="t")["next"])
    assert_disk_is_tight(bench, reel, "t")
