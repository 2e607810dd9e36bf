from functools import partial

import pytest
from strain import kill_at_each_write
from support import append_step, includes, mark_step, start

from testkit import race


@pytest.fixture
def reel(bench):
    reel = start(bench, "in", "out")
    reel.append("in", b"0", b"1", b"2", b"3", b"4")
    return reel


@pytest.mark.case("R2.1", "R2.4", "R2.5")
def test_marks_belong_to_one_log_and_outlive_the_daemon(bench, reel):
    includes(reel.ok("mark", log="in", group="g", offset=5), offset=5)
    reel.ok("mark", log="in", group="G", offset=0)
    reel.ok("mark", log="in", group="gone", offset=2)
    reel.refused("out_of_range", "mark", log="out", group="g", offset=1)
    reel.refused("no_group", "forget", log="out", group="g")
    reel.ok("forget", log="in", group="gone")
    reel.process.kill()
    reel = start(bench)
    assert (reel.marks("in"), reel.marks("out")) == ({"g": (5, 0), "G": (0, 5)}, {})


@pytest.mark.case("R2.2", "F2")
def test_only_a_mark_with_was_goes_backwards(reel):
    includes(reel.refused("conflict", "mark", log="in", group="g", was=1, offset=4), offset=0)
    reel.ok("mark", log="in", group="g", was=0, offset=4)
    includes(reel.ok("mark", log="in", group="g", offset=2), offset=4)
    includes(reel.refused("conflict", "mark", log="in", group="g", was=0, offset=5), offset=4)
    includes(reel.ok("mark", log="in", group="g", was=4, offset=1), offset=1)


@pytest.mark.case("R2.3")
def test_reading_as_a_group_moves_nothing(reel):
    reel.ok("mark", log="in", group="g", offset=3)
    for _ in range(2):
        includes(reel.ok("read", log="in", group="g"), body=b"34", next=5)
        includes(reel.ok("read", log="in", group="new", limit=2), body=b"01", next=2)
    assert reel.marks("in") == {"g": (3, 2)}
    reel.refused("bad_request", "read", log="in", group="g", origin=0)
    reel.refused("bad_request", "read", log="in")


@pytest.mark.case("R2.6", "R2.7")
def test_steps_see_the_steps_before_them(reel):
    first, moved, second = reel.atomic(
        append_step("out", b"ab", b"c"), mark_step("out", "g", 2), append_step("out", b"de", expect=2)
    )["results"]
    includes(first, first=0, next=2)
    includes(moved, offset=2)
    includes(second, first=2, next=3)
    assert reel.read("out", group="g") == [(2, None, b"de")]


@pytest.mark.case("R2.6", "R2.7", capability="crash-safety")
def test_a_refused_step_undoes_the_earlier_ones(bench, reel):
    good = [append_step("out", ("k", b"never")), mark_step("in", "g", 3)]
    includes(reel.atomic(*good, append_step("in", b"x", expect=4)), error="conflict", step=2, next=5)
    includes(reel.atomic(good[0], append_step("absent", b"x")), error="no_log", step=1)
    includes(reel.atomic(append_step("absent", b"x"), mark_step("in", "g", "3")), error="bad_request")
    includes(reel.atomic(*good, ({"op": "create", "log": "z"}, b"")), error="bad_request")
    includes(reel.atomic(*good * 11), error="bad_request")
    reel.append("out", b"real")
    reel.process.kill()
    reel = start(bench)
    assert (reel.read("out", origin=0), reel.marks("in")) == ([(0, None, b"real")], {})


@pytest.mark.case("R2.8")
def test_racing_workers_bill_each_order_once(reel):
    workers = [reel.another() for _ in range(6)]
    for n in range(5):
        steps = append_step("out", b"%d" % n), mark_step("in", "billing", n + 1, was=n)
        answers = race(*(partial(worker.atomic, *steps) for worker in workers))
        assert sum(answer["ok"] for answer in answers) == 1
    includes(reel.ok("read", log="out", origin=0), body=b"01234")


@pytest.mark.case("R2.9", capability="crash-safety")
def test_a_killed_atomic_touches_all_of_its_logs_or_none(bench):
    def prepare(reel, log):
        reel.ok("create", log=log)
        reel.ok("create", log=f"{log}.mail")

    def act(reel, log):
        steps = append_step(log, b"bill"), append_step(f"{log}.mail", b"mail"), mark_step(log, "g", 1)
        includes(reel.atomic(*steps), ok=True)

    def examine(reel, log, answered):
        state = (
            [reel.ok("read", log=name, origin=0)["body"] for name in (log, f"{log}.mail")],
            reel.marks(log),
        )
        assert state == ([b"bill", b"mail"], {"g": (1, 0)}) or (not answered and state == ([b"", b""], {}))

    kill_at_each_write(bench, prepare, act, examine)
