# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
import pytest
from growth import Marathon, assert_flat, in_batches
from paper import Audited, Kicked
from raceday import Day, window
from support import Tent, boot_frame, course, mark, mark_frame, protest, reads_frame, runner, seen, ticked


def behind(back, front):
    return protest(f"b{back}-{front}", back, "behind", other=front)


@pytest.mark.case("R5.1", "R5.2", "R5.4", "R5.6", "R1.3", capability="domain")
def test_protests_that_are_refused(bench):
    tent, good = Tent(bench).sprint({1: 50}), protest("good", 1, "disqualify")
    tent.write("protest", protests=[protest("old", 1, "penalty", ms=5)])
    for word, bad in (
        ("invalid", good),
        ("invalid", protest("x", 1, "scold")),
        ("invalid", protest("x", 1, "penalty", ms=0)),
        ("invalid", protest("x", 1, "strike", **window(5, 4))),
        ("unknown", protest("x", 2, "disqualify")),
        ("unknown", behind(1, 2)),
        ("conflict", protest("old", 1, "penalty", ms=5)),
    ):
        assert tent.error("protest", protests=[good, bad]) == word
    uphold = {"id": "old", "verdict": "upheld"}
    assert tent.error("rule", rulings=[uphold, {**uphold, "id": "good"}]) == "unknown"
    assert tent.error("rule", rulings=[uphold, uphold]) == "invalid"
    assert tent.times(1) == [50]


@pytest.mark.case("R5.2", "R5.3", "R5.6", "R5.7", "F8", capability="idempotency")
def test_a_ruling_made_twice_counts_once_and_can_be_undone(bench):
    tent = Audited(bench).sprint({1: 50, 2: 60, 3: None})
    tent.uphold(protest("a", 1, "penalty", ms=7), protest("b", 1, "penalty", ms=8))
    tent.rule("upheld", "a")
    assert tent.times(1) == [65]
    tent.uphold(protest("c", 2, "disqualify"), protest("d", 2, "disqualify"), protest("e", 3, "disqualify"))
    tent.rule("dismissed", "c", "a")
    assert (tent.rows(), tent.column("status", 2, 3)) == ([(1, 58, 1)], ["disqualified"] * 2)
    tent.rule("open", "d")
    assert tent.times(2) == [60]


@pytest.mark.case("R5.4", "R5.3", capability="ordering")
def test_a_read_drifts_into_a_strike_and_out_again(bench):
    tent = Audited(bench).sprint({1: 900})
    tent.uphold(protest("a", 1, "strike", **window(150, 200)), protest("b", 1, "strike", **window(100, 160)))
    tent.write("reads", reads=[ticked(1, 0), seen(1, 120), seen(1, 180)])
    for at, time in ((201, 201), (200, 900), (100, 900), (99, 99)):
        tent.write("sync", marks=[mark(0, at)])
        assert tent.times(1) == [time]


@pytest.mark.case("R5.5", "R5.4", "R5.6", "F9", capability="domain")
def test_a_credit_completes_a_run_and_outlasts_a_strike(bench):
    tent = Audited(bench)
    tent.write("wave", id="red", gun=0, course=course("mid", "line", gap=100))
    tent.write("enter", runners=[runner(1)])
    tent.write("reads", reads=[seen(1, 100, "mid"), seen(1, 210), seen(1, 400)])
    tent.uphold(protest("s", 1, "strike", **window(0, 999, "mid")), protest("p", 1, "penalty", ms=50))
    tent.uphold(protest("c", 1, "credit", mat="mid", at=120))
    assert tent.times(1) == [450]


@pytest.mark.case("R5.8", "R5.9", "R5.10", "R5.12", capability="ordering")
def test_those_behind_follow_a_leader_up_down_and_out(bench):
    tent = Audited(bench).sprint({1: None, 2: 40, 3: 30, 4: 20})
    tent.uphold(behind(4, 3), behind(3, 2), behind(2, 1), protest("p", 3, "penalty", ms=15))
    since = tent.write("reads", reads=[seen(1, 500)])
    assert tent.times(2, 3, 4) == [501, 502, 503]
    tent.uphold(protest("out", 2, "disqualify"))
    assert (tent.times(3, 4), tent.ask("changes", since=since)["bibs"]) == ([45, 46], [2, 3, 4])
    tent.rule("dismissed", "out")
    tent.write("reads", reads=[seen(1, 60)])
    assert (tent.times(2, 3, 4), tent.times(4, version=since)) == ([61, 62, 63], [503])


@pytest.mark.case("R5.10", "R5.8", "R3.5", "R1.10", capability="ordering")
def test_garbled_bytes_and_a_corrected_wave_reach_those_behind(bench):
    tent = Audited(bench).sprint({1: None, 2: 40})
    tent.write("wave", id="blue", gun=300, course=course("line"))
    tent.uphold(behind(2, 1))
    tent.feed(0, boot_frame(1) + mark_frame(0, 1000) + reads_frame((1, 5)))
    tent.write("enter", runners=[runner(1, "blue")])
    assert tent.times(2) == [706]
    tent.feed(15, b"?")
    assert tent.times(2) == [40]


@pytest.mark.case("R5.11", "R1.3", capability="domain")
def test_rings_are_judged_on_the_whole_write(bench):
    tent = Tent(bench).sprint({1: 10, 2: 20, 3: 30})
    assert tent.error("protest", protests=[behind(1, 1)]) == "conflict"
    assert tent.error("protest", protests=[behind(1, 2), behind(2, 3), behind(3, 1)]) == "conflict"
    tent.write("protest", protests=[behind(1, 2), behind(2, 3)])
    tent.rule("dismissed", "b1-2")
    tent.uphold(behind(3, 1))
    revive = {"id": "b1-2", "verdict": "upheld"}
    assert tent.error("rule", rulings=[{**revive, "verdict": "open"}]) == "conflict"
    tent.write("rule", rulings=[revive, {"id": "b3-1", "verdict": "dismissed"}])
    assert tent.times(1, 2, 3) == [21, 20, 30]


@pytest.mark.case("R5.9", "R5.10", "R5.11", capability="ordering")
def test_a_chain_of_twelve_hundred(bench):
    tent = Tent(bench).sprint(dict.fromkeys(range(1, 1201), 100))
    tent.uphold(*(behind(bib + 1, bib) for bib in sorted(range(1, 1200), key=lambda bib: bib & -bib)))
    assert tent.error("protest", protests=[behind(1, 1200)]) == "conflict"
    tent.uphold(protest("p", 1, "penalty", ms=5))
    assert tent.rows(offset=1199) == [(1200, 1304, 1200)]


@pytest.mark.case("R5.3", "R5.4", "R5.9", "R5.10", "R5.12", capability="snapshots")
def test_a_random_day_in_the_jury_room(bench):
    day = Day(Audited(bench), 7).play(8, "reads", "ticks")
    day.play(110, "lodge", "lodge", "rule", "rule", "sync", "feed", "enter", "ban")
    day.tent.audit_past(day.dice)


@pytest.mark.case("R5.10", "R5.12", "R1.5", "R1.7", capability="idempotency")
def test_a_ruling_and_a_mark_killed_at_every_point(bench):
    tent = Kicked(bench).sprint({1: None, 2: 40, 3: 50})
    tent.write("reads", reads=[ticked(1, 5)])
    tent.write("sync", marks=[mark(0, 100)])
    tent.write("protest", protests=[behind(2, 1), behind(3, 2)])
    tent.kicking = True
    tent.rule("upheld", "b2-1", "b3-2")
    tent.write("sync", marks=[mark(5, 300)])
    assert tent.times(3) == [302]


@pytest.mark.case("R5.13", capability="bounded-resources")
def test_cost_of_a_braid_is_in_step_with_its_length(bench):
    """One braid of 400 against ten of 40: the same runners and protests, but far more chains."""
    tent = Tent(bench).sprint(dict.fromkeys(range(1, 801), 100))
    braids = [range(start, start + 40) for start in range(1, 401, 40)] + [range(401, 801)]
    tent.uphold(*(behind(bib + hop, bib) for b in braids for hop in (7, 2, 1) for bib in b if bib + hop in b))
    tent.write("protest", protests=[protest(f"p{braid[0]}", braid[0], "penalty", ms=999) for braid in braids])
    heads = [[f"p{braid[0]}" for braid in braids[:10]]]
    step = lambda round: tent.rule(("upheld", "dismissed")[round % 2], *heads[-1])  # noqa: E731
    assert_flat(tent, step, lambda: heads.append(["p401"]), rounds=3)
    tent.rule("upheld", "p401")
    assert tent.times(800) == [1498]


@pytest.mark.case("R5.13", "R5.14", capability="bounded-resources")
def test_cost_among_other_peoples_protests(bench):
    tent = Marathon(bench)

    def litigate(low, high):
        lodged = [behind(bib, bib + 1) for bib in range(low, high, 2)]
        in_batches(tent, "protest", "protests", lodged)
        in_batches(tent, "rule", "rulings", ({"id": p["id"], "verdict": "upheld"} for p in lodged))

    def step(round):
        tent.uphold(protest(f"r{round}", round % 25 + 1, "behind", other=round % 25 + 26))
        tent.write("reads", reads=[seen(round % 25 + 26, 90_000 - round)])
        tent.rule("dismissed", f"r{round}")

    litigate(51, 150)
    assert_flat(tent, step, lambda: (tent.grow(4500), litigate(151, 4500)), rounds=50)


@pytest.mark.case("R5.14", "R4.10", capability="bounded-resources")
def test_cost_of_striking_out_a_bag(bench):
    tent = Tent(bench).sprint({1: 10**6})
    tent.write("protest", protests=[protest("bag", 1, "strike", **window(0, 999_999))])

    def lie_there(count):
        in_batches(tent, "reads", "reads", (seen(1, n + 1) for n in range(count)), 5000)

    def step(round):
        tent.rule(("upheld", "open")[round % 2], "bag")
        assert tent.times(1) == [(10**6, 1)[round % 2]]

    lie_there(500)
    assert_flat(tent, step, lambda: lie_there(20_000), rounds=200)
