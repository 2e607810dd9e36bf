# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
import random
import shutil

import pytest
from hindsight import KickedAndRetold, Retold, audit_peaks, claimants
from raceday import EVERYTHING, Day, Volunteers, chipless, loan
from support import (
    Sign,
    boot_frame,
    course,
    frame,
    mark,
    mark_frame,
    protest,
    reads_frame,
    runner,
    seen,
    ticked,
)


def with_chip(bib, chip):
    return runner(bib) | {"chip": chip}


def paperwork(tent, dice):
    """A write from so few names that it often clashes with an earlier one, or depends on it."""
    pick, count = dice.choice, dice.choice([1, 1, 2])
    bibs, chips = dice.sample(range(1, 6), count), dice.sample(range(101, 107), count)
    ids, wave = dice.sample("abcdefg", count), pick(["red", "red", "blue"])
    op = pick(["wave", "regun", "lend", "unlend", *["enter", "protest", "rule"] * 3])
    if op == "wave":
        tent.attempt(op, id=wave, gun=dice.randrange(30), course=course("line", gap=pick([1, 40])))
    elif op == "regun":
        tent.attempt(op, wave=wave, gun=dice.randrange(60))
    elif op == "enter":
        owns = [pick([{}, {"chip": chip}]) for chip in chips]
        entries = [
            {"bib": b, "wave": wave, "group": pick("xy"), **own} for b, own in zip(bibs, owns, strict=True)
        ]
        tent.attempt(op, runners=entries)
    elif op == "protest":
        kinds = [{"kind": "behind", "other": other} for other in range(1, 6)] + [{"kind": "penalty", "ms": 7}]
        tent.attempt(op, protests=[{"id": id, "bib": dice.randint(1, 5), **pick(kinds)} for id in ids])
    elif op == "rule":
        tent.attempt(op, rulings=[{"id": id, "verdict": pick(["upheld", "dismissed"])} for id in ids])
    else:
        tent.attempt(op, loans=[loan(101 + chip % 3, 50 * (chip % 2), pick([None, *bibs])) for chip in chips])


@pytest.mark.case("R12.1", "R12.4", "R12.6", "R1.3", "R1.5", capability="idempotency")
def test_a_withdrawn_write_keeps_its_key_and_its_version(bench):
    tent = Retold(bench).sprint({1: 500})
    early = {"key": "early", "reads": [seen(1, 300)]}
    version = tent.write("reads", **early)
    assert tent.error("withdraw", versions=[version, version + 1]) == "unknown"
    assert tent.error("reinstate", versions=["4"]) == "invalid"
    assert tent.times(1) == [300]
    gone = tent.withdraw(version, version)
    tent.withdraw(version)
    tent.restart()
    assert (tent.ask("reads", **early)["version"], tent.times(1)) == (version, [500])
    assert tent.error("reads", key="early", reads=[]) == "conflict"
    for op in ("withdraw", "reinstate", "fates"):
        assert [tent.error(op, versions=[bad]) for bad in (0, gone, 99)] == ["unknown"] * 3
    tent.reinstate(version, 1)
    assert tent.times(1) == [300]


@pytest.mark.case("R12.2", "R3.11", "F6", capability="idempotency")
def test_reads_marks_and_bans_last_while_any_write_gives_them(bench):
    tent = Retold(bench).sprint({1: None})
    givers = [tent.write("reads", reads=[ticked(1, 9)] * copies) for copies in (1, 2)]
    bans = [tent.write("ban", marks=[mark(0, 1000)]) for _ in range(2)]
    synced = tent.write("sync", marks=[mark(0, 1000), mark(0, 2000)])
    fed = tent.feed(0, boot_frame(1) + mark_frame(0, 1000) + reads_frame((1, 9)))
    for version, time in zip([*bans, synced, *givers, fed], [2009, *[1009] * 4, None], strict=True):
        tent.withdraw(version)
        assert tent.times(1) == [time]
    tent.reinstate(bans[1], synced, givers[1])
    assert tent.times(1) == [2009]


@pytest.mark.case("R12.2", "R3.2", "R3.5", "R3.9", "R3.13", capability="parsing")
def test_withdrawn_pieces_uncover_older_bytes_and_holes(bench):
    day = Day(Retold(bench), 31).play(16, "feed")
    tent = day.tent
    tent.feed(5000, frame(9, reads_frame((1, 30)) + bytes(4))[:20])
    tent.withdraw(tent.feed(5020, frame(9, reads_frame((1, 30)) + bytes(4))[20:]))
    for _ in range(20):
        day.play(1, "feed")
        tent.waver(day.dice, after=3)
        for mat in day.cards:
            tent.audit_stream(mat)


@pytest.mark.case("R12.2", "R3.4", "R3.9", capability="parsing")
def test_a_withdrawn_piece_opens_a_frame_and_reboots_the_rest_of_the_card(bench):
    tent, outer = Retold(bench).sprint({1: None}), frame(9, boot_frame(2) + bytes(3))
    tent.write("sync", marks=[mark(0, 1000, boot=0), mark(0, 5000, boot=2)])
    tent.feed(0, outer[:14])
    tail = tent.feed(14, outer[14:])
    tent.feed(10**9, reads_frame((1, 4)))
    tent.withdraw(tail)
    assert (tent.times(1), tent.stream()) == ([5004], ([[4, 14]], [[0, 4]]))
    tent.feed(15, b"\xff")
    tent.reinstate(tail)
    assert (tent.times(1), tent.stream()) == ([5004], ([[4, 14]], [[0, 4], [14, 21]]))


@pytest.mark.case("R12.2", "R12.5", "R7.6", "R7.7", capability="ordering")
def test_a_withdrawn_chute_gives_way_to_the_one_before(bench):
    tent = Retold(bench).sprint({1: None, 2: None, 3: None})
    tent.write("sync", marks=[mark(0, 0, boot=0)])
    crew, taken = Volunteers(tent), []
    for bib in (1, 2):
        crew.type(f"time 00:0{bib}.0", f"bib {bib}")
        taken.append(crew.hand_in())
    tent.withdraw(taken[1])
    assert tent.times(1, 2) == [1000, None]
    crew.type("time 00:03.0", "bib 3")
    taken.append(crew.hand_in())
    assert tent.times(1, 2, 3) == [1000, 2000, 3000]
    shutil.rmtree(crew.folder)
    tent.restart()
    tent.withdraw(taken[0])
    tent.withdraw(taken[2])
    tent.reinstate(taken[1])
    assert tent.times(1, 2, 3) == [1000, 2000, None]


@pytest.mark.case("R12.2", "R12.3", "R10.4", "R1.3", capability="ordering")
def test_one_missing_entrant_lapses_whole_writes_and_what_rests_on_them(bench):
    tent = Retold(bench).sprint({1: 100, 2: 200})
    late = tent.write("enter", runners=[runner(3)])
    lent = tent.write("lend", loans=[loan(900, 0, 3), loan(101, 50, 2)])
    tent.write("lend", loans=[loan(102, 0)])
    unlent = tent.write("unlend", loans=[loan(900, 0), loan(102, 0)])
    ruled = tent.uphold(protest("a", 3, "disqualify"), protest("b", 2, "penalty", ms=5))
    tent.withdraw(late)
    assert (tent.fates(lent, unlent, ruled), tent.times(1, 2)) == (["lapsed"] * 3, [100, None])
    tent.write("enter", runners=[runner(3)])
    assert tent.error("rule", rulings=[{"id": "b", "verdict": "open"}]) == "unknown"
    tent.reinstate(late)
    assert tent.times(1, 2) == [None, 105]


@pytest.mark.case("R12.2", "R12.3", "R1.9", "R1.10", "R10.7", capability="ordering")
def test_a_reinstated_entry_takes_its_chip_back_and_frees_another(bench):
    tent = Retold(bench).sprint({})
    tent.write("reads", reads=[seen(bib, 100 * bib) for bib in (1, 2, 3)])
    first = tent.write("enter", runners=[runner(1)])
    tent.write("enter", runners=[chipless(1)])
    again = tent.write("enter", runners=[runner(1), runner(3)])
    tent.withdraw(first)
    assert (tent.fates(again), tent.times(1)) == (["lapsed"], [None])
    second = tent.write("enter", runners=[with_chip(2, 101), with_chip(4, 102)])
    tent.withdraw(second)
    third = tent.write("enter", runners=[with_chip(5, 102)])
    tent.reinstate(second)
    assert tent.fates(second, third) == ["counts", "lapsed"]
    tent.reinstate(first)
    assert (tent.fates(again, second, third), tent.times(1, 3, 5)) == (
        ["counts", "lapsed", "counts"],
        [100, 300, 200],
    )


@pytest.mark.case("R12.2", "R12.3", "R12.10", "R9.5", capability="snapshots")
def test_a_wave_set_up_twice_and_its_guns(bench):
    tent = Retold(bench).sprint({1: 100})
    moved = tent.write("regun", wave="red", gun=20)
    tent.withdraw(1)
    assert tent.error("regun", wave="red", gun=1) == "unknown"
    second = tent.write("wave", id="red", gun=5, course=course("line", gap=150))
    tent.write("enter", runners=[runner(2)])
    tent.write("reads", reads=[seen(2, 120), seen(2, 400)])
    assert tent.times(2) == [395]
    tent.reinstate(1)
    assert (tent.fates(moved, second), tent.times(1, 2)) == (["counts", "lapsed"], [80, 100])
    tent.withdraw(tent.write("regun", wave="red", gun=130), moved)
    tent.audit_past(random.Random(1))
    audit_peaks(tent)


@pytest.mark.case("R12.2", "R12.3", "R5.11", "R8.2", capability="ordering")
def test_a_ring_that_would_have_stood_only_for_a_while(bench):
    tent = Retold(bench).sprint({1: 100, 2: 200, 3: 300, 4: 50})
    tent.write("protest", protests=[protest("a", 1, "behind", other=2), protest("b", 2, "behind", other=3)])
    cleared = tent.rule("dismissed", "a")
    ruled = tent.uphold(protest("c", 3, "behind", other=1), protest("d", 4, "penalty", ms=9))
    tent.rule("dismissed", "b")
    tent.withdraw(cleared)
    assert (tent.fates(ruled - 1, ruled), tent.times(4)) == (["lapsed"] * 2, [50])
    tent.audit_prospects()
    reused = tent.write("protest", protests=[protest("d", 2, "disqualify")])
    tent.rule("dismissed", "d")
    raised = tent.rule("upheld", "a", "b", "d")
    tent.reinstate(cleared)
    assert tent.fates(ruled, reused, raised) == ["counts", "lapsed", "lapsed"]
    tent.withdraw(ruled - 1)
    assert tent.times(1, 2, 3, 4) == [100, None, 300, 50]


@pytest.mark.case("R12.6", "R12.7", "R4.3", "R4.4", "R6.6", capability="snapshots")
def test_a_winner_who_was_never_entered_stays_in_what_was_shown(bench):
    tent, sign = Retold(bench).sprint({1: 500}), Sign(bench, 5)
    tent.write("reads", reads=[seen(2, 100)])
    entered = tent.write("enter", runners=[runner(2), runner(3)])
    assert sign.run_board().code == 0
    gone = tent.withdraw(entered)
    assert [tent.ask("changes", since=since)["bibs"] for since in (entered - 1, entered)] == [[], [2, 3]]
    assert [tent.error(op, bib=2) for op in ("peak", "prospects")] == ["unknown"] * 2
    assert (claimants(tent, 1), tent.times(2, version=entered)) == ([1, 2], [100])
    assert (sign.run_board().code, sign.shown) == (0, [(1, 500)])
    tent.reinstate(entered)
    assert tent.error("results", bibs=[2], version=gone) == "unknown"
    assert tent.ask("changes", since=entered)["bibs"] == []
    audit_peaks(tent)


@pytest.mark.case("R12.2", "R12.3", "R12.4", "R12.7", capability="ordering")
def test_random_paperwork_taken_back_and_put_back(bench):
    tent, dice = Retold(bench).sprint({}), random.Random(32)
    tent.write("reads", reads=[seen(bib, dice.randrange(150)) for bib in [*range(1, 7)] * 3])
    for _ in range(60):
        for _ in range(3):
            paperwork(tent, dice)
        tent.waver(dice)
    tent.audit_past(dice)


@pytest.mark.case("R12.1", "R12.2", "R12.6", "R1.7", capability="idempotency")
def test_a_random_day_of_withdrawals_with_kills(bench):
    day = Day(KickedAndRetold(bench), 33).play(30, *EVERYTHING)
    tent = day.tent
    for _ in range(15):
        day.play(1, "reads", "sync", "feed", "chute", "regun", "lend", "enter")
        tent.waver(day.dice, after=3)
    tent.kicking = True
    tent.withdraw(*range(2, 30, 3))
    tent.kicking = False
    tent.reinstate(*tent.withdrawn)
    tent.audit_prospects()
    tent.audit_past(day.dice)
    audit_peaks(tent)
