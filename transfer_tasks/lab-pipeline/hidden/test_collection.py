# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
import pytest
from hospital import Hospital
from signing import LEASE, stalls, wake
from support import as_lines, dose, fill, op, read, reports_in


def told_negative(bench):
    """The hospital believes that `a` is negative, and it is now positive."""
    hospital = Hospital(bench)
    hospital.admit("a")
    hospital.catches_up(a="negative")
    hospital.lab.measure(a=90)
    hospital.lab.run()
    return hospital


def killed(hospital, *arguments, only="after file", **options):
    """Yields once after a kill at each such point in turn."""
    wire = hospital.bench.tripwire()
    for point in hospital.rewinds():
        wire.kill_at(point, only)
        hospital.bench.run(*arguments, tripwire=wire, **options)
        if not wire.tripped:
            return
        yield


def stalled(hospital, *arguments, only, **options):
    """Yields the process and its gate, held at each such point in turn."""
    wire = hospital.bench.tripwire()
    for point in hospital.rewinds():
        gate = wire.hold_at(point, only)
        process = hospital.bench.start(*arguments, tripwire=wire, **options)
        if not stalls(process, gate):
            return
        yield process, gate


@pytest.mark.case("R13.1", "R13.2", "R13.3", "R13.5", "R13.6", "R13.7", capability="domain")
def test_only_what_was_taken_is_corrected_or_withdrawn(bench):
    hospital = Hospital(bench)
    hospital.admit(*"abcd")
    hospital.work()
    hospital.take("[ac]")
    hospital.lab.measure(a=90, b=90)
    hospital.lab.do("strike", ids=["c", "d"])
    hospital.audit(a="positive", b="positive", c=None, d=None, never=None)
    assert hospital.work() == ["a", "b", "c"]
    assert hospital.take() == {"a": "positive", "b": "positive", "c": None}
    assert hospital.work() == []
    hospital.audit(a="positive", b="positive", c=None, d=None)


@pytest.mark.case("R13.2", "R13.4", "R13.7", "R8.9", capability="graphs")
def test_a_change_that_is_undone_is_news_only_if_the_hospital_heard_of_it(bench):
    hospital = Hospital(bench)
    hospital.admit(*"abc")
    hospital.catches_up(a="negative")
    hospital.lab.record(*(dose(name, "mix", at=0) for name in "abc"))
    hospital.lab.ask(op("recall", id="n", lot="mix"))
    hospital.work()
    hospital.take("a")
    hospital.lab.do("lift", id="n")
    hospital.lab.measure(c=90)
    hospital.audit(a="negative", b="negative", c="positive")
    assert reports_in(bench) == {}
    assert hospital.work() == ["a", "c"]
    assert hospital.take() == {"a": "negative", "c": "positive"}


@pytest.mark.case("R13.2", "R13.4", "R8.10", capability="leases")
def test_a_correction_that_is_undone_at_the_signer_is_never_sent(bench):
    hospital = told_negative(bench)
    gate = hospital.slow_signer()
    worker = bench.start("work")
    assert stalls(worker, gate)
    hospital.audit(a="positive")
    hospital.lab.measure(a=1)
    hospital.audit(a="negative")
    assert wake(worker, gate) == []
    assert hospital.take() == {}


@pytest.mark.case("R13.4", "R13.5", "R8.8", "F12", capability="crash-safety")
def test_a_killed_workers_report_is_taken_before_anyone_has_seen_it(bench):
    hospital = told_negative(bench)
    for _ in killed(hospital, "work"):
        hospital.take()
        bench.clock.advance(seconds=LEASE)
        hospital.catches_up(a="positive")


@pytest.mark.case("R13.4", "R13.6", "R13.7", "R13.8", capability="crash-safety")
def test_the_desk_knows_what_a_killed_worker_got_across(bench):
    hospital = told_negative(bench)
    for _ in killed(hospital, "work"):
        hospital.take()
        hospital.lab.measure(a=1)
        hospital.audit(a="negative")


@pytest.mark.case("R13.4", "R13.5", "R13.8", "R8.12", capability="crash-safety")
def test_a_report_that_a_killed_desk_took_back_is_not_thought_taken(bench):
    hospital = told_negative(bench)
    hospital.work()
    for _ in killed(hospital, "desk", only="after", stdin=as_lines([op("strike", ids=["a"])])):
        hospital.take()
        hospital.lab.do("strike", ids=["a"])
        hospital.audit(a=None)
        hospital.catches_up(a=None)


@pytest.mark.case("R13.1", "R13.4", "R13.8", capability="leases")
def test_the_hospital_takes_a_report_just_as_the_desk_reaches_for_it(bench):
    hospital = told_negative(bench)
    hospital.work()
    change = as_lines([hospital.lab.export({"a": 1})])
    for desk, gate in stalled(hospital, "desk", only="before file", stdin=change):
        hospital.take()
        gate.open()
        assert desk.wait().code == 0
        hospital.audit(a="negative")
        hospital.catches_up(a="negative")


@pytest.mark.case("R13.4", "R13.8", "R8.13", "R8.14", "F12", capability="leases")
def test_a_stalled_worker_does_not_repeat_what_its_successor_said(bench):
    hospital = told_negative(bench)
    for worker, gate in stalled(hospital, "work", only="after file"):
        hospital.take()
        hospital.audit(a="positive")
        bench.clock.advance(seconds=LEASE)
        hospital.catches_up(a="positive")
        wake(worker, gate)
        assert hospital.take() == {}


@pytest.mark.case("R13.4", "R13.5", "R8.8", "F12", capability="crash-safety")
def test_a_successor_is_killed_while_it_shuts_a_stalled_worker_out(bench):
    hospital, wire = told_negative(bench), bench.tripwire()
    for worker, gate in stalled(hospital, "work", only="before file"):
        bench.clock.advance(seconds=LEASE)
        wire.kill_at(1, "after file")
        bench.run("work", tripwire=wire)
        hospital.take()
        wake(worker, gate)
        hospital.take()
        bench.clock.advance(seconds=LEASE)
        hospital.catches_up(a="positive")


@pytest.mark.case("R13.8", "R13.7", capability="bounded-resources")
def test_behind_is_no_dearer_for_reports_that_lie_or_were_taken(bench):
    hospital = Hospital(bench)
    lab = hospital.lab

    def spent():
        for _ in range(600):
            lab.expect(op("behind"), samples=[])
        result = lab.start().wait()
        lab.verify(result)
        return result.cpu_seconds

    hospital.admit("a")
    hospital.work()
    few = spent()
    lab.record(*(fill("b", f"s{n}", 1) for n in range(200)), read("pool", "b"))
    lab.run()
    hospital.work()
    hospital.take("s1*")
    assert spent() <= 4 * few + 0.3
