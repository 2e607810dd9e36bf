from functools import partial

import pytest
from strain import MIB, blob, kill_at_each_write
from support import frame, includes, start

from testkit import race


@pytest.mark.case("R1.1", "R1.5", "R1.7")
def test_any_bytes_survive_requests_sent_ahead(bench):
    reel = start(bench, "a")
    value = bytes(range(256)) + b'\n{"op": "stat"}\r\n'
    records = [{"size": len(value), "key": "é\n" * 100, "colour": "red"}, {"size": 0}]
    requests = frame("append", value, log="a", records=records, trace=7) + frame("read", log="a", origin=0)
    reel.link.socket.sendall(requests + frame("stat", log="a"))
    includes(reel.receive(), first=0, next=2)
    includes(reel.receive(), body=value, next=2)
    includes(reel.receive(), count=2)
    assert reel.read("a", origin=0) == [(0, "é\n" * 100, value), (1, None, b"")]


@pytest.mark.case("R1.2")
def test_a_broken_frame_ends_its_connection(bench):
    reel = start(bench, "a")
    for line in ("stat a", "[1]", '{"op": "stat", "log": "a", "bytes": -1}', '{"op": "stat", "bytes": true}'):
        client = reel.another()
        client.link.send_line(line)
        includes(client.receive(), ok=False, error="bad_frame")
        with pytest.raises(ConnectionError):
            client.receive()
    reel.ok("stat", log="a")


@pytest.mark.case("R1.3", "R1.5", "R1.6")
def test_a_refused_body_is_skipped_and_leaves_nothing(bench):
    reel = start(bench, "a")
    one, big = {"size": 1}, {"size": MIB + 1}
    for records in ([], [one], [one] * 3, [one, {"size": True}], [one, {**one, "key": "k" * 201}], [one, 1]):
        reel.refused("bad_request", "append", b"\n\n", log="a", records=records)
    reel.refused("bad_request", "append", b"x" * 1001, log="a", records=[one] * 1001)
    reel.refused("bad_request", "append", bytes(MIB + 1), log="a", records=[big])
    reel.refused("bad_request", "shout", b"abc", log="a")
    reel.refused("bad_request", "read", log="absent", origin=0, limit=0)
    reel.refused("no_log", "append", b"\n", log="absent", records=[one])
    includes(reel.refused("conflict", "append", b"\n", log="a", records=[one], expect=1), next=0)
    includes(reel.append("a", b"x", expect=0), first=0)
    includes(reel.refused("conflict", "append", b"\n", log="a", records=[one], expect=0), next=1)


@pytest.mark.case("R1.4", "R1.10")
def test_every_valid_name_is_a_log_of_its_own(bench):
    reel = start(bench)
    names = ["a", "A", ".", "..", "a.log", "x" * 64]
    for size, name in enumerate(names):
        includes(reel.ok("create", log=name), created=True)
        reel.append(name, bytes(size), b"!")
    for size, name in enumerate(names):
        includes(reel.ok("create", log=name), created=False)
        includes(reel.ok("stat", log=name), start=0, next=2, count=2, stored=size + 1)
    for name in ("", "a/b", "a\n", "é", "x" * 65, 3):
        reel.refused("bad_request", "create", log=name)


@pytest.mark.case("R1.7", "R1.8", "F1")
def test_reads_stop_at_the_limit_or_the_budget(bench):
    reel = start(bench, "a")
    reel.append("a", b"123", b"45", b"", b"6789012", *[b"."] * 120)
    includes(reel.ok("read", log="a", origin=4), next=104)
    includes(reel.ok("read", log="a", origin=0, limit=1), next=1, body=b"123")
    includes(reel.ok("read", log="a", origin=0, max_bytes=5), next=3, body=b"12345")
    includes(reel.ok("read", log="a", origin=0, max_bytes=4), next=1, body=b"123")
    includes(reel.ok("read", log="a", origin=3, max_bytes=2), next=4, body=b"6789012")
    includes(reel.ok("read", log="a", origin=124), next=124, records=[])
    reel.refused("out_of_range", "read", log="a", origin=125)


@pytest.mark.case("R1.9", "R4.1")
def test_times_never_decrease_even_after_a_full_trim_and_a_restart(bench):
    bench.clock.set("2030-01-01T00:00:10.250Z")
    reel = start(bench, "a", "b")
    reel.append("a", b"1", b"2")
    assert [r["at"] for r in reel.ok("read", log="a", origin=0)["records"]] == [1893456010250] * 2
    reel.ok("trim", log="a", before=2)
    reel.process.kill()
    bench.clock.set("2030-01-01T00:00:00Z")
    reel = start(bench)
    includes(reel.append("a", b"3"), first=2)
    reel.append("b", b"1")
    includes(reel.ok("read", log="a", origin=2)["records"][0], at=1893456010250)
    includes(reel.ok("read", log="b", origin=0)["records"][0], at=1893456000000)


@pytest.mark.case("R1.12")
def test_racing_batches_stay_whole(bench):
    reel = start(bench, "a")
    batches = [[b"%d:%d" % (writer, n) for n in range(40)] for writer in range(8)]
    answers = race(*(partial(reel.another().append, "a", *batch) for batch in batches))
    values = [value for _, _, value in reel.read("a", origin=0, limit=1000)]
    assert [values[answer["first"] : answer["next"]] for answer in answers] == batches


@pytest.mark.case("R1.12", capability="crash-safety")
def test_a_writer_that_stalls_and_dies_leaves_no_trace(bench):
    reel = start(bench, "a")
    stalled = reel.another()
    stalled.link.socket.sendall(frame("append", bytes(2 * MIB), log="a", records=[{"size": MIB}] * 2)[:-9])
    includes(reel.append("a", b"first"), first=0)
    stalled.link.close()
    includes(reel.append("a", b"second"), first=1)
    reel.process.kill()
    assert start(bench).read("a", origin=0) == [(0, None, b"first"), (1, None, b"second")]


@pytest.mark.case("R1.11", capability="crash-safety")
def test_a_killed_append_is_whole_or_absent_and_the_log_goes_on(bench):
    batch = [blob(n, 20_000) for n in range(3)]

    def prepare(reel, log):
        reel.ok("create", log=log)
        reel.append(log, b"before")

    def examine(reel, log, answered):
        reel.append(log, b"after")
        found = reel.read(log, origin=0)
        kept = batch if answered or len(found) > 2 else []
        assert found == [(n, None, value) for n, value in enumerate([b"before", *kept, b"after"])]
        includes(reel.ok("stat", log=log), count=len(found), stored=11 + 20_000 * len(kept))

    kill_at_each_write(bench, prepare, lambda reel, log: reel.append(log, *batch), examine)
