# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
import pytest
from histories import SAMPLES, History
from signing import LEASE, Signer, stalls, wake
from strain import killed_desks, rewinds, wells
from support import dose, fill, full_lab, op, read, reports_in, wash

from testkit import Response, race

RECALL = op("recall", id="n", lot="mix-a")


def negatives(bench, names="a"):
    """A negative sample for each tube, and of the tube's name."""
    lab = full_lab(bench)
    for name in names:
        lab.record(fill(name, name), dose(name, f"mix-{name}"), read(name, name))
    lab.measure(**dict.fromkeys(names, 1))
    lab.run()
    return lab, Signer(bench)


def stalled_at_each_file_operation(bench):
    wire = bench.tripwire()
    for point in rewinds(bench, bench.data, bench.files / "reports"):
        gate = wire.hold_at(point, "file")
        worker = bench.start("work", tripwire=wire)
        if not stalls(worker, gate):
            assert worker.wait().code == 0 and point > 1
            return
        yield worker, gate


@pytest.mark.case("R8.1", "R8.2", "R8.3", capability="domain")
def test_each_due_sample_is_sealed_and_published_once(bench):
    lab, signer = negatives(bench, "ba")
    lab.record(fill("c", "unread"), read("second", "a", "rsv"))
    lab.run()
    assert signer.work() == ["a", "b"]
    assert signer.work() == []
    assert signer.published() == {"a": "negative", "b": "negative"}
    assert reports_in(bench)["a.json"]["calls"] == {"flu": "negative", "rsv": "pending"}
    assert sorted(signer.asked) == ["a", "b"]


@pytest.mark.case("R8.2", "R8.4", capability="leases")
def test_a_failed_sample_is_given_back_at_once(bench):
    _, signer = negatives(bench, "abcde")
    signer.mishaps = {
        "a": Response(503, {"seal": "x"}),
        "b": None,
        "d": Response(200, "fine"),
        "e": Response(200, {"seal": 5}),
    }
    result = bench.run("work")
    assert (result.code, result.json()["published"], result.json()["failed"]) == (1, ["c"], list("abde"))
    assert sorted(signer.asked) == list("abcde")
    signer.mishaps = {}
    assert signer.work() == list("abde")


@pytest.mark.case("R8.6", "R8.7", "R8.13", "F12", capability="leases")
def test_a_lease_is_taken_over_at_the_instant_it_ends(bench):
    _, signer = negatives(bench, "ab")
    worker, gate = signer.stalled_worker()
    (leased,) = signer.asked
    bench.clock.advance(seconds=LEASE - 1)
    assert signer.work() == sorted({"a", "b"} - {leased})
    bench.clock.advance(seconds=1)
    assert signer.work() == [leased]
    before = reports_in(bench)
    assert wake(worker, gate) == []
    assert reports_in(bench) == before


@pytest.mark.case("R8.7", "F12", capability="leases")
def test_the_first_worker_loses_while_the_second_is_still_at_the_signer(bench):
    _, signer = negatives(bench)
    first = signer.stalled_worker()
    bench.clock.advance(seconds=LEASE)
    second = signer.stalled_worker()
    assert wake(*first) == []
    assert signer.published() == {}
    assert wake(*second) == ["a"]
    assert reports_in(bench)["a.json"]["seal"] == "seal2"


@pytest.mark.case("R8.2", "R8.6", capability="leases")
def test_racing_workers_share_the_samples_out(bench):
    _, signer = negatives(bench, "abcdefgh")
    shares = race(signer.work, signer.work, signer.work)
    assert sorted(sample for share in shares for sample in share) == sorted(signer.asked) == list("abcdefgh")
    assert len(signer.published()) == 8


@pytest.mark.case("R8.5", "R8.8", "F12", capability="crash-safety")
def test_a_worker_is_killed_at_every_write(bench):
    _, signer = negatives(bench)
    wire = bench.tripwire()
    for point in rewinds(bench, bench.data, bench.files / "reports"):
        wire.kill_at(point)
        bench.run("work", tripwire=wire)
        assert signer.published() in ({}, {"a": "negative"})
        bench.clock.advance(seconds=LEASE)
        signer.work()
        assert signer.published() == {"a": "negative"}
        if not wire.tripped:
            break


@pytest.mark.case("R8.1", "R8.9", "R8.11", "R5.8", capability="graphs")
def test_reports_go_where_calls_change_and_nowhere_else(bench):
    lab, signer = negatives(bench, "abc")
    lab.record(fill("d", "a"), fill("d", "far"), read("pool", "d"), fill("e", "b"), read("twice", "e"))
    lab.measure(pool=90, twice=1)
    lab.run()
    signer.work()
    kept = reports_in(bench)["b.json"], (bench.files / "reports/b.json").stat().st_mtime_ns
    lab.expect(RECALL)
    lab.do("recall", id="n2", lot="mix-b")
    lab.do("strike", ids=["c"])
    lab.run()
    assert signer.published() == {"b": "negative"}
    assert signer.work() == ["a", "far"]
    assert (reports_in(bench)["b.json"], (bench.files / "reports/b.json").stat().st_mtime_ns) == kept


@pytest.mark.case("R8.11", "R1.2", capability="leases")
def test_a_request_that_ends_where_it_began_keeps_reports_and_leases(bench):
    lab, signer = negatives(bench, "ab")
    stalled = signer.stalled_worker()
    signer.work()
    before = reports_in(bench)
    lab.do("amend", entries=[read(name, vessel) for name in "ab" for vessel in ("h", name)])
    lab.refuse(op("strike", ids=["a", "b", "never"]), "unknown")
    lab.measure(a=2, b=2)
    lab.run()
    assert reports_in(bench) == before
    assert signer.work() == []
    assert wake(*stalled) == signer.asked[:1]
    assert len(signer.asked) == 2


@pytest.mark.case("R8.2", "R8.3", "R8.9", capability="leases")
def test_calls_that_change_at_the_signer_are_sealed_afresh(bench):
    lab, signer = negatives(bench, "b")
    stalled = signer.stalled_worker()
    lab.measure(b=90)
    lab.record(fill("a", "a"), read("a", "a"))
    lab.run()
    assert wake(*stalled) == ["a", "b"]
    assert signer.published() == {"a": "pending", "b": "positive"}


@pytest.mark.case("R8.9", "R8.10", capability="leases")
def test_a_change_frees_the_sample_for_another_worker(bench):
    lab, signer = negatives(bench)
    stalled = signer.stalled_worker()
    lab.ask(RECALL)
    assert signer.work() == ["a"]
    assert wake(*stalled) == []
    assert signer.published() == {"a": "redo"}


@pytest.mark.case("R8.7", "R8.13", "R8.14", "F12", capability="leases")
def test_a_worker_stalled_at_any_file_is_overtaken(bench):
    _, signer = negatives(bench)
    for stalled in stalled_at_each_file_operation(bench):
        bench.clock.advance(seconds=LEASE)
        signer.work()
        before = reports_in(bench)
        assert signer.published() == {"a": "negative"}
        wake(*stalled)
        assert reports_in(bench) == before


@pytest.mark.case("R8.9", "R8.13", "R8.14", capability="leases")
def test_a_worker_stalled_at_any_file_cannot_publish_what_was_taken_back(bench):
    lab, signer = negatives(bench)
    for stalled in stalled_at_each_file_operation(bench):
        lab.ask(op("strike", ids=["a"]))
        assert signer.published() == {}
        wake(*stalled)
        assert signer.published() == {}


@pytest.mark.case("R8.10", "R8.13", "R8.14", capability="leases")
def test_a_worker_stalled_at_any_file_leaves_the_newer_report_alone(bench):
    lab, signer = negatives(bench)
    for stalled in stalled_at_each_file_operation(bench):
        lab.ask(RECALL)
        signer.work()
        before = reports_in(bench)
        assert signer.published() == {"a": "redo"}
        wake(*stalled)
        assert reports_in(bench) == before


@pytest.mark.case("R8.7", "R8.9", "R8.14", "F12", capability="leases")
def test_a_stalled_worker_stays_shut_out_when_its_successor_dies(bench):
    lab, signer = negatives(bench)
    wire = bench.tripwire()
    for stalled in stalled_at_each_file_operation(bench):
        bench.clock.advance(seconds=LEASE)
        wire.kill_at(1, "file")
        bench.run("work", tripwire=wire)
        lab.ask(op("strike", ids=["a"]))
        wake(*stalled)
        assert signer.published() == {}


@pytest.mark.case("R8.12", capability="crash-safety")
def test_a_desk_is_killed_while_taking_a_report_back(bench):
    lab, signer = negatives(bench, "ab")
    signer.work()
    for _ in killed_desks(lab, [RECALL]):
        call = lab.ask(op("calls", samples=["a"]))["calls"]["a"]["flu"]
        assert signer.published().get("a", call) == call
        signer.work()
        assert signer.published() == {"a": call, "b": "negative"}


@pytest.mark.case("R8.12", "R8.14", capability="crash-safety")
def test_a_worker_runs_before_any_desk_has_tidied_up_after_a_kill(bench):
    lab, signer = negatives(bench)
    signer.work()
    for _ in killed_desks(lab, [RECALL], only="after"):
        signer.work()
        call = lab.ask(op("calls", samples=["a"]))["calls"]["a"]["flu"]
        assert signer.published().get("a", call) == call
        signer.work()
        assert signer.published() == {"a": call}


@pytest.mark.case("R8.9", "R8.11", "F3", "F4", "F6", "F9", capability="graphs")
def test_seeded_changes_remove_exactly_the_reports_that_they_outdate(bench):
    history, signer = (
        History(bench, 8, stage=8, vessels=list("abcdefgh"), tips=0, spill=0, fill=9, dose=2),
        Signer(bench),
    )
    history.play(15)
    for _ in range(3):
        assert bench.run("work", env=history.lab.env).code == 0
        standing = {sample: calls for sample, calls in history.twin.replay().calls(SAMPLES).items() if calls}
        assert {report["sample"]: report["calls"] for report in reports_in(bench).values()} == standing
        for _ in range(3):
            history.lab.expect(history.change())
            calls = history.twin.replay().calls(SAMPLES)
            standing = {sample: old for sample, old in standing.items() if calls[sample] == old}
        history.lab.run()
        assert signer.published().keys() == standing.keys()


@pytest.mark.case("R8.15", capability="bounded-resources")
def test_published_reports_make_requests_no_dearer(bench):
    lab, signer = negatives(bench)

    def spent():
        for _ in range(150):
            lab.record(wash("h"))
            lab.do("recall", id="n", lot="unused")
        result = lab.start().wait()
        lab.verify(result)
        return result.cpu_seconds + bench.run("work").cpu_seconds

    signer.work()
    few = spent()
    (pool,) = wells(lab, 1)
    lab.record(*(fill(pool, f"s{n}", 1) for n in range(300)), read("pool", pool))
    lab.run()
    assert len(signer.work()) == 300
    assert spent() <= 4 * few + 0.3
