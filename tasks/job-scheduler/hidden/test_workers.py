from functools import partial

import pytest
from support import Scheduler, jan7, pairs

from testkit import race


def attempts(s, job):
    return [(a["worker"], a["started"], a["ended"], a["outcome"]) for a in s.runs(job, "attempts")[0]]


@pytest.mark.case("R2.1", "R2.2", "R2.4")
def test_oldest_first_and_one_at_a_time_for_each_job(s):
    s.define("z", "10,20 9 * * *")
    s.define("b", "30 9 * * *")
    s.define("a", "30 9 * * *")
    s.clock.set(jan7("09:45"))
    work = [s.claim() for _ in range(3)]
    assert pairs(work) == [("z", jan7("09:10")), ("a", jan7("09:30")), ("b", jan7("09:30"))]
    assert (work[0]["command"], s.claim()) == ("z.sh", None)
    assert s.runs("z", "state") == ["running", "waiting"]
    s.do("finish", ticket=work[0]["ticket"], exit=-9)
    assert s.claim()["due"] == jan7("09:20")
    assert s.runs("z", "state") == ["failed", "running"]


@pytest.mark.case("R2.3", "R2.5", "R2.6", "R2.10", capability="leases")
def test_a_ticket_dies_at_its_expiry_even_if_nobody_wants_the_run(s):
    s.define("a", patience=30)
    s.clock.set(jan7("10:00"))
    work = s.claim("one")
    assert work["expires"] == jan7("10:00:30")
    s.clock.advance(seconds=29)
    assert s.do("beat", ticket=work["ticket"])["expires"] == jan7("10:00:59")
    assert attempts(s, "a") == [("one", jan7("10:00"), None, None)]
    s.clock.advance(seconds=30)
    assert s.refusal("finish", ticket=work["ticket"], exit=0) == "void-ticket"
    assert s.refusal("beat", ticket=work["ticket"]) == s.refusal("beat", ticket="nope") == "void-ticket"
    assert attempts(s, "a") == [("one", jan7("10:00"), jan7("10:00:59"), "lost")]


@pytest.mark.case("R2.6", "R2.8", "F2", capability="leases")
def test_a_worker_that_comes_back_cannot_touch_its_own_next_attempt(s):
    s.define("a")
    s.clock.set(jan7("10:00"))
    old = s.take("a")
    s.clock.advance(hours=1)
    new = s.take("a")
    assert s.refusal("finish", ticket=old, exit=0) == "void-ticket"
    assert (s.runs("a", "state"), s.claim()) == (["running"], None)
    s.do("finish", ticket=new, exit=0)
    assert s.refusal("finish", ticket=old, exit=0) == "void-ticket"


@pytest.mark.case("R2.8", "F2", "R2.7", capability="leases")
def test_losses_are_counted_apart_from_tries(s):
    s.define("a", tries=2, pause=100)
    s.clock.set(jan7("10:00"))
    for _ in range(2):
        s.take("a")
        s.clock.advance(seconds=60)
    s.work("a", exit=1)
    s.clock.advance(seconds=100)
    s.take("a")
    s.clock.advance(seconds=60)
    assert (s.claim(), s.runs("a", "state")) == (None, ["failed"])


@pytest.mark.case("R2.3", "R2.5", "R2.7", capability="leases")
def test_beats_cannot_outlast_the_limit_and_the_pause_starts_there(s):
    s.define("a", limit=90, tries=2, pause=600)
    s.clock.set(jan7("10:00"))
    ticket = s.take("a")
    s.clock.advance(seconds=50)
    assert s.do("beat", ticket=ticket)["expires"] == jan7("10:01:30")
    s.clock.set(jan7("10:11:29"))
    assert s.claim() is None
    s.clock.advance(seconds=1)
    s.take("a")
    s.clock.advance(hours=1)
    assert [a[2:] for a in attempts(s, "a")] == [(jan7("10:01:30"), "timeout"), (jan7("10:12:30"), "lost")]


@pytest.mark.case("R2.7")
def test_pauses_double_and_let_later_runs_by(s):
    s.define("a", "10,20 9 * * *", tries=4, pause=10)
    s.clock.set(jan7("09:30"))
    s.work("a", exit=1)
    s.work("a")
    for pause in (10, 20, 40):
        assert s.runs("a", "state") == ["waiting", "done"]
        s.clock.advance(seconds=pause - 1)
        assert s.claim() is None
        s.clock.advance(seconds=1)
        s.work("a", exit=1)
    assert s.runs("a", "state") == ["failed", "done"]


@pytest.mark.case("R2.6", "R2.2", capability="leases")
def test_a_resent_finish_does_nothing_to_the_next_attempt(s):
    s.define("a", tries=2)
    s.clock.set(jan7("10:00"))
    first = s.take("a")
    s.do("finish", ticket=first, exit=3)
    s.take("a")
    s.do("finish", ticket=first, exit=3)
    assert s.refusal("finish", ticket=first, exit=0) == "void-ticket"
    assert (s.runs("a", "state"), s.claim()) == (["running"], None)


@pytest.mark.case("R2.9", "R2.3", capability="leases")
def test_an_attempt_keeps_the_terms_of_its_claim(s):
    s.define("a", patience=100, tries=2)
    s.clock.set(jan7("10:00"))
    ticket = s.take("a")
    s.define("a", patience=20, limit=5, pause=999, command="new.sh")
    s.clock.advance(seconds=20)
    assert s.do("beat", ticket=ticket)["expires"] == jan7("10:02")
    s.do("finish", ticket=ticket, exit=1)
    work = s.claim()
    assert (work["command"], work["expires"]) == ("new.sh", jan7("10:00:25"))


@pytest.mark.case("R2.11", "R2.2", "R2.1", capability="leases")
def test_daemons_never_hand_one_job_to_two_workers(bench):
    daemons = [Scheduler(bench) for _ in range(3)]
    for name, s in zip("abcde", daemons * 2, strict=False):
        s.define(name, "0 * * * *")
    bench.clock.set(jan7("11:00"))
    for _ in range(2):
        work = [w for w in race(*[partial(s.claim, "w") for s in daemons * 4]) if w]
        assert sorted(pairs(work)) == [(name, jan7("10:00")) for name in "abcde"]
        assert len({w["ticket"] for w in work}) == 5
        bench.clock.advance(seconds=60)
    assert len(daemons[0].runs("a", "due")) == 2


@pytest.mark.case("R2.11", "R1.12", capability="leases")
def test_a_ticket_outlives_its_daemon(bench, s):
    s.define("a")
    s.clock.set(jan7("10:00"))
    ticket = s.take("a")
    s.daemon.kill()
    s = Scheduler(bench)
    assert s.claim() is None
    s.do("finish", ticket=ticket, exit=0)
    assert s.runs("a", "state") == ["done"]
