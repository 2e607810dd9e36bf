import gzip
import json
import socket
import threading
from contextlib import closing
from http.client import IncompleteRead

import pytest
from support import reply

from plumbing import connect
from testkit import Gate, eventually

MIB = 2**20
BLOCK = bytes(range(256)) * 4096
BLOCKS = 128
CHUNKED = b"HTTP/1.1 200 OK\r\nX-Units: 3\r\nTransfer-Encoding: chunked\r\n\r\n"


def settled_memory(proxy):
    """After a little of everything, so that whatever loads late has loaded."""
    proxy.call()
    proxy.upload_log(gzip.compress(b"junk\n"), "warm-up")
    return proxy.process.peak_memory


def size_of(stream, limit):
    total = 0
    while total < limit and (piece := stream.read(min(MIB, limit - total))):
        total += len(piece)
    return total


def lingering(answer):
    """A step after which the API leaves the connection open."""
    return lambda connection, stream: (connection.sendall(answer), stream.read(1))


def line(time, rest="acme 200", day="07/Jan/2030"):
    return f"[{day}:{time}] {rest}\n"


@pytest.mark.case("R5.1", "R5.3", "R6.1", capability="bounded-resources")
def test_huge_downloads_pass_in_constant_memory(proxy, api):
    before = settled_memory(proxy)
    size = BLOCKS * MIB
    framings = [
        (b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n" % size, b""),
        (CHUNKED + b"%x\r\n" % size, b"\r\n0\r\n\r\n"),
    ]
    for start, end in framings:
        pieces = [start, *[BLOCK] * BLOCKS, end]
        api.script = [lambda connection, _, pieces=pieces: list(map(connection.sendall, pieces))]
        with closing(proxy.begin()) as client:
            assert size_of(client.getresponse(), 2 * size) == size
    assert proxy.process.peak_memory - before < 48 * MIB


@pytest.mark.case("R5.2", "R6.1", capability="bounded-resources")
def test_a_huge_upload_passes_in_constant_memory(proxy, api):
    before = settled_memory(proxy)
    api.script = [
        lambda connection, stream: connection.sendall(reply(body=b"%d" % size_of(stream, BLOCKS * MIB)))
    ]
    with closing(proxy.begin("POST", length=BLOCKS * MIB)) as client:
        for _ in range(BLOCKS):
            client.send(BLOCK)
        assert int(client.getresponse().read()) == BLOCKS * MIB
    assert proxy.process.peak_memory - before < 48 * MIB


@pytest.mark.case("R5.1", "R5.5", "R4.2", capability="bounded-resources")
def test_a_feed_is_passed_on_line_by_line_and_stays_in_flight(proxy, api):
    gate = Gate()

    def feed(connection, _):
        connection.sendall(CHUNKED + b"4\r\n10%\n\r\n")
        gate.hold()
        connection.sendall(b"5\r\n100%\n\r\n0\r\n\r\n")

    api.script = [feed]
    with closing(proxy.begin(headers=[("X-Max-Units", "10")])) as client:
        response = client.getresponse()
        assert (response.read(4), proxy.used("inflight"), proxy.used()) == (b"10%\n", 1, 3)
        gate.open()
        assert (response.read(), proxy.used("inflight")) == (b"100%\n", 0)


@pytest.mark.case("R5.3", "R5.9")
def test_every_way_of_ending_a_body(proxy, api):
    empty = b"Content-Length: 5\r\nSet-Cookie: b\r\nSet-Cookie: a\r\n\r\n"
    ways = [
        ("GET", lingering(CHUNKED + b"A;x=1\r\n0\r\n\r\n56789\r\n0\r\nX-Sum: 1\r\n\r\n"), b"0\r\n\r\n56789"),
        ("GET", b"HTTP/1.1 200 OK\r\n\r\nto the end", b"to the end"),
        ("GET", lingering(reply()), b"ok"),
        ("GET", lingering(b"HTTP/1.1 304 Not Modified\r\n" + empty), b""),
        ("HEAD", lingering(b"HTTP/1.1 200 OK\r\n" + empty), b""),
    ]
    for method, step, body in ways:
        api.script = [step]
        with closing(proxy.begin(method, headers=[("X-Via", "2"), ("X-Via", "1")])) as client:
            response = client.getresponse()
            assert (response.read(), proxy.used("inflight")) == (body, 0)
    assert (response.headers.get_all("Set-Cookie"), api.calls[0].headers.get_all("X-Via")) == (
        ["b", "a"],
        ["2", "1"],
    )


@pytest.mark.case("R5.4", capability="unreliable-peers")
def test_a_broken_body_does_not_look_whole(proxy, api):
    for broken in [reply(units=3, body=b"0123456789")[:-4], CHUNKED + b"4\r\nhalf\r\n"]:
        api.script = [broken]
        with (
            closing(proxy.begin(headers=[("X-Max-Units", "10")])) as client,
            pytest.raises((IncompleteRead, ConnectionError)),
        ):
            client.getresponse().read()
    assert (proxy.used(), len(api.calls)) == (6, 2)


@pytest.mark.case("R5.5", capability="bounded-resources")
def test_an_endless_answer_ends_when_its_caller_leaves(proxy, api):
    stopped = threading.Event()

    def endless(connection, _):
        try:
            connection.sendall(CHUNKED)
            for _ in range(300):
                connection.sendall(b"100000\r\n" + BLOCK + b"\r\n")
        except OSError:
            stopped.set()

    api.script = [endless]
    with closing(proxy.begin()) as client, client.getresponse() as response:
        response.read(10)
    eventually(stopped.is_set, "the proxy to hang up on the API")
    eventually(lambda: proxy.used("inflight") == 0, "the call to finish")
    assert proxy.used() == 1


@pytest.mark.case("R5.6", "R5.2", capability="unreliable-peers")
def test_abandoned_uploads_are_free_and_not_the_apis_fault(proxy, api):
    for _ in range(5):
        gate = Gate()
        api.script = [lambda _, stream, gate=gate: (stream.read(4), gate.hold(), stream.read())]
        with closing(proxy.begin("POST", length=1000)) as client:
            client.send(b"half")
            gate.wait()
        gate.open()
        eventually(lambda: proxy.used("inflight") == 0, "the call to finish")
    assert (proxy.used(), proxy.call()) == (0, 200)


@pytest.mark.case("R5.7", "R5.8", capability="bounded-resources")
def test_refusals_do_not_wait_for_the_rest(proxy, api):
    proxy.plan(day=0)
    with closing(proxy.begin("POST", length=10**10)) as client:
        assert client.getresponse().status == 429
    assert proxy.request("POST", "/v1/batch", BLOCK * 4, {"X-Customer": "acme"}).status == 429
    for filler in [b"X-Long: " + b"a" * 90_000, b"X-Many: %b\r\n" % (b"a" * 1500) * 60]:
        with connect(proxy.process.address, 60) as caller:
            caller.sendall(b"GET /v1 HTTP/1.1\r\n" + filler)
            assert caller.recv(12, socket.MSG_WAITALL).endswith(b" 431")


@pytest.mark.case("R6.1", "R6.2", "R6.4", "F1")
def test_log_lines_good_and_bad(proxy):
    good = [
        "ACME\t404\tunits=3\r",
        'acme 200 "GET /?units=9" units=9',
        "acme  200 units=- é",
        "acme 503 units=40",
    ]
    bad = ["acme 200 units=1O", "acme 200 units=", "acme 2000", "acme", "acme 200 " + "x" * 70_000]
    log = (
        "".join(line("08:59:59", rest) for rest in good + bad) + "\r\n" + line("08:00:00", day="30/Feb/2029")
    )
    log += "junk\n" * 6 + line("09:00:00").strip()
    assert proxy.upload_log(log.encode("latin-1")) == (5, 12, [5, 6, 7, 8, 9, 11, 12, 13, 14, 15])
    assert (proxy.used(), proxy.used("minute")) == (6, 0)
    assert [proxy.request("PUT", f"/_quota/imports/a{query}").status for query in ("", "?zone=Mars")] == [
        400,
        400,
    ]


@pytest.mark.case("R6.3", capability="time")
def test_the_repeated_hour_is_read_in_order(bench, proxy):
    bench.clock.set("2030-10-27T01:45:00Z")
    proxy.plan(zone="Atlantic/Cape_Verde")  # its midnight is when Berlin's clocks go back
    times = ["02:40:00", "02:35:00", "02:29:59", "02:28:00", "02:46:00", "02:45:00"]
    log = line("02:30:00", day="31/Mar/2030")
    log += "".join(line(time, f"acme 200 units={10**n}", "27/Oct/2030") for n, time in enumerate(times))
    assert proxy.upload_log(log, zone="Europe/Berlin") == (5, 2, [1, 6])
    assert proxy.days("2030-10-26", "2030-10-27") == [11, 101100]


@pytest.mark.case("R6.4", "R6.5", "F5")
def test_an_import_replaces_only_itself(proxy, api):
    log = line("01:00:00", "maps 200 units=10") + line("02:00:00", "gone 200 units=100")
    proxy.plan("maps", parent="acme", free_hours=[0, 6]).call()
    assert (proxy.upload_log(log), proxy.used()) == ((1, 1, [2]), 11)
    proxy.upload_log(line("01:00:00", "acme 200 units=1000"), "paris")
    proxy.plan("former").plan("maps", parent="former")
    assert proxy.upload_log(log) == (2, 0, [])
    assert [proxy.used("day", customer) for customer in ("acme", "maps", "former")] == [1001, 10, 110]


@pytest.mark.case("R6.5", "R6.8", capability="contention")
def test_calls_go_on_during_an_upload_that_is_then_cut_short(proxy, api):
    proxy.upload_log(line("01:00:00", "acme 200 units=10"))
    half = line("02:00:00", "acme 200 " + "x" * 1000).encode() * 1000
    with closing(proxy.begin("PUT", "/_quota/imports/berlin?zone=UTC", length=2 * len(half))) as client:
        client.send(half)
        assert (proxy.call(), proxy.used()) == (200, 11)
        client.sock.shutdown(socket.SHUT_WR)
        client.sock.recv(1)
    assert proxy.used() == 11


@pytest.mark.case("R6.6")
def test_compressed_logs_count_only_when_whole(proxy):
    members = gzip.compress(line("01:00:00").encode() * 3) + gzip.compress(line("02:00:00").encode() * 4)
    assert proxy.upload_log(members) == (7, 0, [])
    for damaged in [members[:-5], members[:-8] + bytes(8)]:
        assert proxy.request("PUT", "/_quota/imports/other?zone=UTC", damaged).status == 400
    assert proxy.used() == 7


@pytest.mark.case("R6.7", "R6.6", capability="bounded-resources")
def test_a_compressed_run_of_junk_is_never_held_whole(proxy, api):
    before = settled_memory(proxy)
    log = gzip.compress(bytes(MIB)) * BLOCKS + gzip.compress(b"\n" + line("01:00:00").encode())
    assert proxy.upload_log(log) == (1, 1, [1])
    assert proxy.process.peak_memory - before < 48 * MIB


@pytest.mark.case("R6.7", capability="bounded-resources")
def test_a_busy_log_leaves_little_behind(bench, proxy, api):
    def stored():
        return sum(path.stat().st_size for path in bench.data.rglob("*") if path.is_file())

    memory, disk = settled_memory(proxy), stored()
    padding = "x" * 1200
    hours = [
        "".join(line(f"{h:02}:{s // 60:02}:{s % 60:02}", f"acme 200 {padding}") for s in range(3600))
        for h in range(8)
    ]
    with closing(
        proxy.begin("PUT", "/_quota/imports/big?zone=UTC", length=2 * sum(map(len, hours)))
    ) as client:
        for hour in hours * 2:
            client.send(hour.encode())
        assert json.load(client.getresponse())["calls"] == 57_600
    assert (proxy.process.peak_memory - memory < 32 * MIB, stored() - disk < 400_000) == (True, True)
