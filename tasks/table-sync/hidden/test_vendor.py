import pytest
from support import ORDERS, Source, Sync, act_and_drop, alter, bump, drop, event, patch, put

from testkit import Gate, Response, eventually

BROKEN = Response(503, {})


def pull_until_held(bench, source, kind):
    """A running pull whose request of that kind has been carried out, and not yet answered."""
    gate = Gate()
    source.mishaps[kind] = [lambda act: (act(), gate.hold())[0]]
    process = bench.start("pull")
    eventually(lambda: gate.reached or not process.running)
    assert gate.reached
    return process, gate


@pytest.mark.case("R3.1", "R3.2", capability="idempotency")
def test_pulls_go_on_where_they_stopped_and_overlap_with_files(bench, sync):
    source = Source(bench, [bump(2, 1, qty=1)], [], [put(1, 1, qty=0), bump(2, 1, qty=1)])
    sync.apply(put(1, 1, qty=0))
    assert sync("pull")["new"] == 1
    source.pages.append([bump(3, 1, qty=1), bump(2, 1, qty=1)])
    assert sync("pull")["new"] == 1
    assert (sync.rows(), len(source.slots)) == ([(1, 2, None)], 1)


@pytest.mark.case("R3.2", "R3.3", capability="unreliable-peers")
def test_a_slot_whose_answer_was_lost_is_found_among_other_peoples(bench, sync):
    source = Source(bench, [put(1, 1)])
    assert bench.run("pull", env={"DATA_DIR": str(bench.files / "another")}).code == 0
    source.mishaps["make"] = [drop, act_and_drop]
    sync("pull")
    assert (len(source.slots), source.acked, len(sync.rows())) == (2, {"s1": 1, "s2": 1}, 1)


@pytest.mark.case("R3.3", capability="unreliable-peers")
def test_a_kill_while_the_slot_is_being_made(bench, sync):
    source = Source(bench, [put(1, 1)])
    process, gate = pull_until_held(bench, source, "make")
    process.kill()
    gate.open()
    source.mishaps["list"] = [BROKEN] * 3
    assert bench.run("pull").code == 3
    sync("pull")
    assert (len(source.slots), len(sync.rows())) == (1, 1)


@pytest.mark.case("R3.4", "R3.5", capability="unreliable-peers")
def test_a_pull_killed_at_each_write_loses_nothing(bench, sync):
    source, wire = Source(bench, [put(1, 1, qty=0)]), bench.tripwire()
    sync("pull")
    for point in range(1, 40):
        source.pages.append([bump(point + 1, 1, qty=1)])
        wire.kill_at(point)
        bench.run("pull", tripwire=wire)
        if not wire.tripped:
            break
        sync("pull")
    assert (sync.rows(), source.acked) == ([(1, point, None)], {"s1": point + 1})


@pytest.mark.case("R3.5", "R3.6", capability="unreliable-peers")
def test_an_acknowledgement_that_never_got_through_is_made_up_for(bench, sync):
    source = Source(bench, [put(1, 1)])
    source.mishaps["ack"] = [drop, BROKEN, drop]
    assert (bench.run("pull").code, len(sync.rows())) == (3, 1)
    assert (sync("pull")["new"], source.acked) == (0, {"s1": 1})


@pytest.mark.case("R3.6", capability="unreliable-peers")
def test_two_failures_are_ridden_out_and_three_are_not(bench, sync):
    source = Source(bench, [put(1, 1)], [put(2, 2)], [put(3, 3)])
    cursorless = Response(200, {"events": [], "more": False})
    source.mishaps["feed"] = [
        drop,
        Response(200, '{"events": ['),
        None,
        cursorless,
        BROKEN,
        None,
        drop,
        BROKEN,
        drop,
    ]
    stopped = bench.run("pull")
    assert (stopped.code, bool(stopped.stderr), len(sync.rows())) == (3, True, 2)
    assert sync("pull")["new"] == 1


@pytest.mark.case("R3.7", "R5.6", capability="unreliable-peers")
def test_retry_after_is_remembered_between_runs(bench, sync):
    source = Source(bench, [put(1, 1)])
    source.mishaps["feed"] = [Response(429, {}, {"Retry-After": "90"})]
    assert (bench.run("pull").code, source.calls[-1]) == (3, "feed")
    source.calls.clear()
    bench.clock.advance(seconds=89)
    assert (bench.run("pull").code, bench.run("resync").code, source.calls) == (3, 3, [])
    bench.clock.advance(seconds=1)
    assert sync("pull")["new"] == 1


@pytest.mark.case("R3.8", "F4", capability="idempotency")
def test_spoiled_events_are_counted_once_each(bench, sync):
    source = Source(bench, [{"a": 1, "b": 2}, put(1, 1), put(1, 2)], [{"b": 2, "a": 1}, put(2, 2), 7])
    assert (sync("pull")["new"], source.acked) == (2, {"s1": 2})
    assert sync("status")["spoiled"] == 3


@pytest.mark.case("R3.9", "R3.2", capability="unreliable-peers")
def test_work_goes_on_while_the_vendor_is_slow(bench, sync):
    source = Source(bench, [put(1, 1)])
    first, gate = pull_until_held(bench, source, "make")
    second = bench.start("pull")
    sync.apply(put(2, 2))
    gate.open()
    assert (first.wait().code, second.wait().code in (0, 3)) == (0, True)
    assert (len(source.slots), len(sync.rows())) == (1, 2)


@pytest.mark.case("R5.1", "R5.2", "R5.4", capability="ordering")
def test_a_snapshot_takes_its_place_among_the_events(bench, sync):
    sync.apply(put(1, 1), bump(60, 2, qty=1), put(61, 4), event(62, "delete", 3))
    source = Source(bench)
    source.offer(50, [{"id": 2, "qty": 10}], [{"id": 3}])
    assert sync("resync")["rows"] == 2
    sync.apply(bump(50, 2, qty=100), put(49, 5), patch(51, 2, note="a"))
    assert (sync.rows(), source.slots) == ([(2, 11, "a"), (4, None, None)], [])


@pytest.mark.case("R5.2", "R5.4", capability="idempotency")
def test_a_repeated_or_older_snapshot_changes_nothing(bench, sync):
    sync.apply(bump(60, 2, qty=1))
    source = Source(bench)
    for lsn, row in [(50, {"id": 2, "qty": 10}), (50, {"id": 2, "qty": 10}), (40, {"id": 1})]:
        source.offer(lsn, [row])
        sync("resync")
        assert sync.rows() == [(2, 11, None)]


@pytest.mark.case("R5.3", "R5.8", "R4.6", capability="migration")
def test_a_snapshot_brings_the_alter_that_was_missed(bench, sync):
    sync.apply(bump(60, 1, cents=5) | {"schema": 2}, put(3, 9) | {"txn": "lost", "of": 2})
    alters = [alter(20, 2, "rename qty cents", "scale cents 100")]
    Source(bench).offer(50, [{"id": 1, "cents": 250}], schema=2, alters=alters)
    sync("resync")
    assert (sync.columns(), sync.rows(), sync.status()) == ("id cents note", [(1, 255, None)], (3, 0))


@pytest.mark.case("R5.5", "R5.6", capability="unreliable-peers")
def test_a_gap_is_not_passed_until_every_snapshot_is_in(bench):
    sync, source = (
        Sync(bench, "aa=a:int", ORDERS, "zz=a:int"),
        Source(bench, [put(1, 1)], [bump(60, 2, qty=1)]),
    )
    source.expired = 1
    for table in ("aa", "zz"):
        source.offer(50, [{"id": 1}], table=table)
    assert bench.run("pull").code == 3
    assert (sync.rows("aa"), sync.rows("zz"), source.acked["s1"]) == ([], [], 0)
    source.offer(50, [{"id": 2, "qty": 10}])
    sync("pull")
    assert (sync.rows("aa"), sync.rows(), source.acked["s1"]) == ([(1, None)], [(2, 11, None)], 2)


@pytest.mark.case("R5.7", capability="unreliable-peers")
def test_pages_of_different_snapshots_are_never_mixed(bench, sync):
    source = Source(bench)

    def start_over(act):
        lsn = source.snapshots["orders"][0]["lsn"] + 1
        source.offer(lsn, [{"id": lsn}], [{"id": 100 + lsn}])
        return act()

    source.offer(1, [{"id": 1}], [{"id": 101}])
    source.mishaps["snapshot"] = [None, start_over] * 5
    assert (bench.run("resync").code, sync.rows()) == (3, [])
    assert (sync("resync")["rows"], [row[0] for row in sync.rows()]) == (2, [6, 106])
