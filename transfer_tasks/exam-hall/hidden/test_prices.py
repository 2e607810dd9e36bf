# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
import pytest
from buyer import crowd, ladder, must_not_matter, type_all, upload_all, wish_all
from scanning import NINE, Operator
from support import click, content, heard, pick, sec


def doubt(centre, name, begin, end):
    centre.do("/doubts", {"id": name, "beacon": "wall", "from": sec(begin), "to": sec(end)})


@pytest.mark.case("R7.11", "R7.16", "R7.5", capability="snapshots")
def test_overtaking_everybody_and_reading_it_back(bench):
    def one_round(centre, n, turn):
        top = centre.type(pick("s00003", "C", "bonus"))
        centre.type(pick("s00003", "D", "bonus"))
        assert centre.see("s00003", "rank") == n
        for skip in (n // 3, n // 2, n - 5):
            assert centre.table("wide", revision=top, skip=skip, limit=1) == [
                (f"s{n - skip:05}", 10 * (n - skip), skip + 1)
            ]

    must_not_matter(bench, ladder, one_round)


@pytest.mark.case("R7.15", "R7.16", "R7.10", capability="snapshots")
def test_a_regrade_for_two_in_a_vast_tie(bench):
    def build(centre, n):
        crowd(centre, n)
        type_all(centre, [pick(f"s{it:05}", "A" if it > 1 else "B") for it in range(n)])

    def one_round(centre, n, turn):
        revision = centre.regrade("q1", {"A": 1, "B": 5 + turn, "H": turn})
        centre.regrade("q1", {"A": 1, "B": -5})
        assert centre.table(revision=revision, skip=n - 1) == [
            (f"s{n - 1:05}", 1, centre.see("s00009", "rank", revision=revision))
        ]

    must_not_matter(bench, build, one_round, 16, 1600)


@pytest.mark.case("R7.10", "R7.11", capability="time")
def test_a_stuck_key_in_a_pause_and_after_the_bell(bench):
    def build(centre, n):
        centre.equip()
        centre.seat("ada")
        centre.pause("alarm", 20, 40)
        stuck = [click(begin + it / 1000, "ada", "C") for begin in (20, 130) for it in range(n)]
        upload_all(centre, [click(5, "ada", "B"), *stuck])
        type_all(centre, [pick("ada", "A")] * n)

    def one_round(centre, n, turn):
        centre.extend(f"more{turn}", "ada", 30)
        assert centre.see("ada", "score") == 3
        centre.withdraw(f"more{turn}")
        centre.upload(heard(1 + turn / 1000, 1.5 + turn / 100))
        assert centre.see("ada", "score") == 2

    must_not_matter(bench, build, one_round, 40, 5000)


@pytest.mark.case("R7.12", capability="time")
def test_a_pause_spares_those_who_sat_earlier_later_or_had_left(bench):
    def build(centre, n):
        crowd(centre, n, "early", start=sec(-100))
        crowd(centre, n, "later", start=sec(60))
        for name in crowd(centre, n // 6, "gone"):
            centre.do("/moves", {"id": name, "sitting": name, "room": "attic", "at": sec(10)})
        centre.seat("ada")
        centre.seat("marathon", start=sec(-5000))
        centre.extend("days", "marathon", 10**6)

    def one_round(centre, n, turn):
        centre.pause(f"p{turn}", 10, 60)
        assert centre.see("ada", "deadline") == sec(150)
        centre.withdraw(f"p{turn}")

    must_not_matter(bench, build, one_round, 10, 1000)


@pytest.mark.case("R7.10", "R7.12", "R3.11", capability="time")
def test_a_rooms_long_record_of_pauses_and_its_invigilators(bench):
    def build(centre, n):
        sue = centre.appoint("sue")
        for it in range(n):
            begin = (it + 1) * (1000 if it % 2 else -1000)
            centre.pause(f"old{it}", begin, begin + 10, sue)
        bench.clock.advance(seconds=1)
        crowd(centre, 25, start=sec(0))

    def one_round(centre, n, turn):
        centre.do("/staff/sue/dismiss", {"since": int(bench.clock.now.timestamp()) * 1000})
        centre.pause(f"p{turn}", 10, 60)
        assert centre.see("s00007", "deadline") == sec(150)
        centre.withdraw(f"p{turn}")

    must_not_matter(bench, build, one_round, 4, 400)


@pytest.mark.case("R7.13", "R10.8", capability="ordering")
def test_a_shift_that_the_next_boot_absorbs(bench):
    def build(centre, n):
        centre.equip()
        centre.seat("ada")
        later = crowd(centre, n, start=sec(1000))
        events = [click(1, name, "A", boot=3 + it) for it, name in enumerate(later)]
        upload_all(centre, [click(50, "ada", "B"), heard(0, 1000, boot=2), *events])

    def one_round(centre, n, turn):
        centre.upload(heard(1 + turn, 2 + 2 * turn))
        centre.upload(click(1, "nobody", "A", boot=n + 10 + turn))
        assert (centre.placed(50), centre.placed(1, n + 2)) == (sec(51 + turn), sec(1000 + n))

    must_not_matter(bench, build, one_round)


@pytest.mark.case("R7.13", "R7.14", "R7.10", capability="ordering")
def test_doubting_the_best_of_thousands_of_stamps(bench):
    def build(centre, n):
        centre.equip()
        centre.seat("ada")
        upload_all(
            centre,
            [click(1, "ada", "A"), heard(2, 500), *(heard(it, it + 9) for it in range(1000, 1000 + n))],
        )

    def one_round(centre, n, turn):
        doubt(centre, f"d{turn}", 400, 600)
        centre.do("/beacons/wall/secrets", {"secret": "wall-secret", "from": sec(10**6 - turn)})
        assert (centre.placed(1), centre.see("ada", "score")) == (sec(10), 1)
        centre.withdraw(f"d{turn}")
        assert centre.see("ada", "score") == 0

    must_not_matter(bench, build, one_round, 30, 3000)


@pytest.mark.case("R7.13", "R7.14", capability="ordering")
def test_evidence_that_moves_nothing_on_a_shared_boot(bench):
    def build(centre, n):
        centre.equip()
        names = crowd(centre, n)
        upload_all(
            centre,
            [
                heard(0, 10),
                heard(90, 100),
                *(click(1 + it / 100, name, "A") for it, name in enumerate(names)),
            ],
        )

    def one_round(centre, n, turn):
        doubt(centre, f"d{turn}", 10, 11)
        centre.upload(heard(50 + turn, 55 + turn), click(80 + turn / 100, "s00001", "BC"[turn % 2]))
        centre.withdraw(f"d{turn}")
        assert centre.see("s00001", "score") == 2 + turn % 2

    must_not_matter(bench, build, one_round)


@pytest.mark.case("R8.9", capability="ordering")
def test_imports_cost_the_new_commands_even_when_undo_digs_deep(bench):
    def build(centre, n):
        centre.seat("ADA")
        operator = Operator(centre, folder=f"hall{n}")
        operator.append([f"S ADA {NINE} 9", *(f"S N{it} {NINE} 9,09,009" for it in range(n))])
        operator.append([f"F 1 1 {'BC'[it % 2]}" for it in range(30)] + ["X 2"] * n + ["U"] * n)

    def one_round(centre, n, turn):
        operator = Operator(centre, folder=f"hall{n}")
        operator.append(["U", "N 3 ZED", "U"])
        assert [operator.take_in()["sheets"] for _ in "12"] == [n + 1] * 2
        assert centre.see("ADA", "score") == 2 + turn % 2

    must_not_matter(bench, build, one_round, 30, 3000)


def staircase(centre, n):
    """Everyone holds a one-place course, and would rather have that of the sitting just above."""
    names = ladder(centre, n)
    centre.places("wide", **{f"c{it}": 1 for it in range(n)})
    wish_all(centre, {name: [f"c{it + 1}", f"c{it}"][it == n - 1 :] for it, name in enumerate(names)})


@pytest.mark.case("R9.11", "R9.12", capability="snapshots")
def test_the_best_gains_a_mark_and_two_swap_above_a_staircase(bench):
    def build(centre, n):
        staircase(centre, n)
        centre.wish(**{f"s{it:05}": [f"c{n - 1}", f"c{n - 2}"] for it in (n - 1, n - 2)})

    def one_round(centre, n, turn):
        best, second = f"s{n - 1:05}", f"s{n - 2:05}"
        centre.type(pick(best, "A-"[turn % 2], "bonus"))
        centre.type(pick(second, "B-"[turn % 2], "bonus"), pick(best, "A", "bonus"))
        assert centre.see(second, "offer") == f"c{n - 1 - turn % 2}"
        centre.wish(**{f"s{n - 3:05}": [f"c{n - 1 - turn % 2}", f"c{n - 3}"]})
        assert centre.see("s00000", "offer") == "c0"

    must_not_matter(bench, build, one_round, 10, 1000)


@pytest.mark.case("R9.11", "R9.12", "R9.4", capability="snapshots")
def test_a_vast_tie_waits_just_below_the_last_place(bench):
    def build(centre, n):
        centre.seat("ada", "bo")
        centre.type(pick("ada", "A"))
        centre.places(law=1, art=1)
        centre.wish(ada=["law"], bo=["law"])
        wish_all(centre, {name: ["law", "art"] for name in crowd(centre, n)})

    def one_round(centre, n, turn):
        winner, loser = ("bo", "ada") if turn % 2 == 0 else ("ada", "bo")
        centre.type(pick(loser, "-"), pick(winner, "A"))
        centre.regrade("q1", {"A": 2 + turn})
        centre.places(art=2 + turn)
        assert centre.see(winner, "offer") == "law"
        assert content(centre.get("/exams/maths/courses/art"))["taken"] == n

    must_not_matter(bench, build, one_round)


@pytest.mark.case("R9.11", "R9.13", capability="snapshots")
def test_a_freed_place_skips_those_who_have_better(bench):
    def build(centre, n):
        names = ladder(centre, n)
        centre.places("wide", law=n - 5, art=1)
        wish_all(centre, {name: ["law", "art"] for name in names})

    def one_round(centre, n, turn):
        banned = centre.do("/bans", {"id": f"b{turn}", "sitting": f"s{n - 1:05}"})
        restored = centre.withdraw(f"b{turn}")
        letters = content(centre.get("/exams/wide/letters", **{"from": banned, "to": restored}))["letters"]
        assert [it["now"] for it in letters] == [None, "art", "law"]
        assert content(centre.get("/exams/wide/courses/law", revision=banned))["lowest"] == 40
        assert centre.table("wide", course="law", revision=banned, skip=n - 6) == [("s00004", 40, n - 5)]

    must_not_matter(bench, build, one_round)


@pytest.mark.case("R10.6", "R7.16", capability="time")
def test_thousands_of_stamps_that_each_decide_a_tick(bench):
    def build(centre, n):
        centre.equip()
        centre.drift(100)
        centre.seat("ada", start=sec(10 * (n // 2) - 97))
        upload_all(centre, [heard(10 * it, 10 * it) for it in range(n)])
        centre.upload(click(10 * (n // 2) + 2, "ada", "A"))

    def one_round(centre, n, turn):
        middle = 10 * (n // 2)
        tick = middle + 3 + turn / 1000
        centre.upload(heard(tick, tick + 3))
        assert centre.see("ada", "score") == 0
        doubt(centre, f"d{turn}", tick + 3, tick + 3.001)
        assert (centre.placed(middle + 2), centre.see("ada", "score")) == (sec(middle + 1.8), 1)

    must_not_matter(bench, build, one_round, 30, 3000)


@pytest.mark.case("R10.7", "R10.6", capability="ordering")
def test_a_walk_in_desk_that_is_never_switched_off(bench):
    def build(centre, n):
        centre.equip()
        centre.drift(50)
        names = crowd(centre, n)
        upload_all(centre, [heard(100 * it, 100 * it) for it in range(n + 1)])
        upload_all(centre, [click(100 * it + 50, name, "A") for it, name in enumerate(names)])

    def one_round(centre, n, turn):
        middle = 100 * (n // 2) + 50
        tick = middle + 1 + turn / 100
        centre.upload(heard(tick, tick + 1))
        assert centre.placed(middle) > sec(middle)
        doubt(centre, f"d{turn}", tick + 1, tick + 1.001)
        assert centre.placed(middle) == sec(middle - 2.5)

    must_not_matter(bench, build, one_round, 10, 1000)


@pytest.mark.case("R10.5", "R10.8", "R10.7", capability="time")
def test_a_boot_whose_end_stays_put_spares_the_later_ones(bench):
    def build(centre, n):
        centre.equip("d1", "d2")
        centre.drift(200)
        names = crowd(centre, n, start=sec(1000))
        events = [click(0.01, name, "A", boot=2 + it) for it, name in enumerate(names)]
        upload_all(centre, [click(50, "x", "A"), heard(1000, 1000), *events])
        centre.upload(click(10, "x", "A"), desk="d2")

    def one_round(centre, n, turn):
        centre.upload(heard(10 + turn / 1000, 20 + turn))
        centre.drift(turn, "d2")
        assert centre.placed(10, desk="d2") == sec(10 - turn / 100)
        assert centre.placed(0.01, n + 1) == sec(1000) + 8 * n

    must_not_matter(bench, build, one_round, 10, 1000)


@pytest.mark.case("R11.6", "F1", capability="time")
def test_an_appeal_reads_no_further_than_it_must(bench):
    def build(centre, n):
        centre.equip()
        centre.seat("ada")
        noise = [click(begin + it / 1000, "ada", "AB"[it % 2]) for begin in (10, 200) for it in range(n)]
        upload_all(centre, [*noise, click(150, "ada", "A", "q3")])

    def one_round(centre, n, turn):
        centre.extend(f"e{turn}", "ada", 1)
        assert [centre.appeal("ada", score=it) for it in (50, 100)] == [49_001 - 1000 * turn] * 2

    must_not_matter(bench, build, one_round, 40, 5000)


@pytest.mark.case("R11.6", "R11.4", "F1", capability="time")
def test_an_appeal_that_would_send_everybody_downstairs(bench):
    def build(centre, n):
        names = ladder(centre, n)
        centre.places("wide", **{f"c{it}": 1 for it in range(n)})
        wish_all(centre, {name: [f"c{it}", f"c{it - 1}"] for it, name in enumerate(names) if it})
        centre.wish(s00000=[f"c{n - 1}", "c0"])
        centre.equip()
        centre.upload(click(110, "s00000", "B", "bonus"), click(150, "s00000", "C", "bonus"))

    def one_round(centre, n, turn):
        centre.extend(f"e{turn}", "s00000", 0.001)
        assert centre.appeal("s00000", course=f"c{n - 1}") == 50_000 - turn

    must_not_matter(bench, build, one_round, 10, 1000)


@pytest.mark.case("R11.7", "R11.8", capability="snapshots")
def test_striking_out_a_question_that_nearly_all_got_right(bench):
    def build(centre, n):
        names = crowd(centre, n)
        type_all(centre, [pick(name, "AB"[it % 2]) for it, name in enumerate(names) if it > 1])
        centre.regrade("q1", {"A": 4, "B": 5})
        centre.places(law=3)
        wish_all(centre, {name: ["law"] for name in names})

    def one_round(centre, n, turn):
        first = centre.regrade("q1", {"A": 5 + turn, "B": 6 + turn})
        centre.regrade("q2", {"-": -1 - turn})
        assert centre.see("s00003", "score", "offer") == (5, "law")
        assert content(centre.get("/exams/maths/courses/law", revision=first))["lowest"] == 6
        assert centre.table(revision=first, skip=n - 1)[0][:2] == ("s00001", -turn)

    must_not_matter(bench, build, one_round, 16, 1600)


@pytest.mark.case("R7.14", "R5.7", capability="authority")
def test_leaks_and_new_beacons_spare_old_receipts_and_stamps(bench):
    receipts = []

    def build(centre, n):
        centre.equip()
        centre.do("/seals", {"id": "seal0", "secret": "sealing-wax-0"})
        receipts[:] = [centre.upload(heard(it, it), heard(it + 0.5, it))["receipt"] for it in range(n)]

    def one_round(centre, n, turn):
        for it in range(5 * turn, 5 * turn + 5):
            centre.do("/seals", {"id": f"seal{it + 1}", "secret": f"sealing-wax-{it + 1}"})
            centre.do(f"/seals/seal{it}/leak", {})
        centre.do("/beacons", {"id": f"tower{turn}", "secret": "tower-secret"})
        judged = content(centre.post("/receipts/check", {"receipt": receipts[turn % n]}))
        assert (judged["verdict"], judged["receipt"]["seal"]) == ("replaced", f"seal{5 * turn + 5}")

    must_not_matter(bench, build, one_round, 9, 900)
