# engram-canary-2443f06c-e1f1-4ac8-8999-e6a7992c9fda
import pytest
from railway import Railway, cpu_of
from support import Box, branch, draw, guarded
from test_lines import sketch


def in_eights(guards):
    return {f"r{n}": guards[n : n + 8] for n in range(0, len(guards), 8)}


def grants_stay_linear(bench, guards_of, asked, word):
    limit = 20.0
    for size in (300, 2400):
        routes = in_eights(guards_of(size))
        draw(bench, guarded(**routes, new=asked(size)))
        box = Box(bench, DATA_DIR=str(bench.files / f"box{size}"))
        box.phases()

        def work(box=box, routes=routes):
            box.set(*routes)
            assert [box.attempt("new", dry=True) for _ in range(3)] == [word] * 3

        limit = 20 * cpu_of(box, work, limit) + 0.5


@pytest.mark.case("R4.14", "R4.2", capability="graphs")
def test_a_grant_down_a_deep_chain(bench):
    def chain(size):
        return [f"p{n}N|p{n + 1}R" for n in range(size)]

    grants_stay_linear(bench, chain, lambda size: ["p0R", f"p{size}N"], "conflict")


@pytest.mark.case("R4.14", "R4.2", capability="graphs")
def test_a_contradiction_behind_many_free_choices(bench):
    def choices(size):
        return [f"a{n}N hubN|b{n}R" for n in range(size)]

    grants_stay_linear(bench, choices, lambda size: ["yN|zN", "yN|zR", "yR|zN", "yR|zR"], "conflict")


@pytest.mark.case("R4.14", "R4.2", capability="graphs")
def test_many_options_into_one_long_dead_end(bench):
    def funnel(size):
        third = size // 3
        doors = [f"d{n}{'NR'[n % 2]}|p0R" for n in range(third)]
        doors += [f"d{n}{'RN'[n % 2]}|e{n}R" for n in range(third)]
        chain = [f"p{n}N|p{n + 1}R" for n in range(third)]
        return [*doors, *chain, f"p{third}N|zN", f"p{third}N|zR"]

    grants_stay_linear(bench, funnel, lambda size: ["d0N|d1R"], "ok")


def ticks_stay_linear(bench, guards_of, wanted, expect):
    limit = 20.0
    for size in (250, 2000):
        routes = in_eights(guards_of(size))
        bench.env["DATA_DIR"] = str(bench.files / f"box{size}")
        rail = Railway(bench, guarded(**routes, new=wanted))
        rail.box.set(*routes)
        rail.box.ticks()
        rail.box.set("new")
        limit = 20 * cpu_of(rail.box, lambda box=rail.box: box.ticks(3), limit) + 0.5
        expect(size, {point for point in rail.plan["points"] if rail.at[point] == "R"})
        assert all(rail.at[f"s-{name}"] == name for name in routes)
        rail.gateway.close()


@pytest.mark.case("R5.14", "R5.3", "R5.12", capability="graphs")
def test_a_swing_thousands_deep(bench):
    def expect(size, thrown):
        assert thrown <= {f"p{size - n}" for n in range(3)}

    ticks_stay_linear(bench, lambda size: [f"p{n}N|p{n + 1}R" for n in range(size)], ["p0R"], expect)


@pytest.mark.case("R5.14", "R5.12", capability="graphs")
def test_a_ring_at_the_end_of_a_ladder(bench):
    def ladder(size):
        rungs = [f"{side}{n}N|a{n + 1}R b{n + 1}R" for n in range(size // 2) for side in "ab"]
        return [*rungs, f"a{size // 2}N|a{size // 2 - 1}R"]

    def expect(size, thrown):
        assert thrown <= {"x", "y"}

    ticks_stay_linear(bench, ladder, ["a0R|xR yR"], expect)


@pytest.mark.case("R5.14", "R5.9", "R5.12", capability="graphs")
def test_a_point_that_thousands_lean_on(bench):
    def expect(size, thrown):
        assert "idle" not in thrown and ("hub" not in thrown or len(thrown) == size + 1)

    ticks_stay_linear(
        bench, lambda size: [f"hubN|q{n}R" for n in range(size)], ["hubR", "idleR|hubR"], expect
    )


def lines_stay_cheap(bench, text_of, word):
    limit = 10.0
    for length in (30, 120):
        shape, trains = sketch(text_of(length))
        draw(bench, branch(g=shape))
        box = Box(bench, DATA_DIR=str(bench.files / f"box{length}"))
        box.phases()

        def work(box=box, trains=trains):
            assert box.word("put", trains=trains) == word

        limit = 100 * cpu_of(box, work, limit) + 0.5


@pytest.mark.case("R6.15", "R6.11", capability="graphs")
def test_two_long_convoys_just_fit(bench):
    lines_stay_cheap(bench, lambda n: "> " * (n // 3) + ".. " * (n // 3) + "< " * (n // 3), "ok")


@pytest.mark.case("R6.15", "R6.11", capability="graphs")
def test_two_long_convoys_lack_one_loop(bench):
    lines_stay_cheap(
        bench, lambda n: "> " * (n // 3) + ". " + ".. " * (n // 3 - 1) + "< " * (n // 3), "deadlock"
    )
